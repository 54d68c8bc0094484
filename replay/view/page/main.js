// Reads the data of the page, and shows what its address asks for: the suite, or one replay.

import { FrameData } from "./frame_data.js";
import { Replay } from "./replay.js";
import { suitePage } from "./suite.js";
import { restoreTheme } from "./theme.js";

/**
 * What page.c put under that name, or null.
 * @param {string} kind
 * @param {number} place
 */
function embedded(kind, place) {
  return JSON.parse(document.getElementById(`${kind}-${place}`)?.textContent ?? "null");
}

/** @param {number} place */
function hasReplay(place) {
  return document.getElementById(`replay-${place}`) !== null;
}

/** @type {VerdictsData} */
const verdicts = embedded("verdicts", 0);
/** @type {Replay | null} */
let replay = null;

/** It is made once, so that what is open, focused and scrolled to is there again after a replay.
 * @type {{ root: HTMLElement, scroll: number, focused: Element | null } | null} */
let suite = null;

/** @param {HTMLElement} root */
function show(root) {
  if (suite?.root.isConnected) {
    Object.assign(suite, { scroll: scrollY, focused: document.activeElement });
  }
  replay?.close();
  replay = null;
  document.querySelector("main")?.remove();
  document.body.append(root);
}

function showSuite() {
  const excuse = (/** @type {number} */ place) => embedded("excuse", place);
  suite ??= { root: suitePage(verdicts, hasReplay, excuse), scroll: 0, focused: null };
  show(suite.root);
  if (suite.focused instanceof HTMLElement) suite.focused.focus({ preventScroll: true });
  scrollTo(0, suite.scroll);
}

async function route() {
  const { hash } = location;
  const link = new URLSearchParams(hash.slice(1));
  const place = verdicts.traces.length === 1 ? 0 : Number(link.get("trace") ?? NaN);
  const trace = verdicts.traces.find((listed) => listed.place === place && hasReplay(place));
  document.title = `${trace?.path ?? "Verdicts"} · retick`;

  if (!trace) {
    showSuite();
  } else if (trace !== replay?.trace) {
    const frameData = await FrameData.unpack(embedded("replay", place));
    if (hash !== location.hash) return; // the reader has gone on meanwhile

    const made = new Replay(trace, frameData, verdicts);
    show(made.root);
    scrollTo(0, 0);
    replay = made;
  }
  replay?.go(link);
}

history.scrollRestoration = "manual";
restoreTheme();
addEventListener("hashchange", route);
route();
