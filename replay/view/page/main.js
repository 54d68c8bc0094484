// Reads the data of the page, and shows what its address asks for: the suite, or one replay.

import { Replay } from "./replay.js";
import { suitePage } from "./suite.js";
import { followSystemTheme } from "./theme.js";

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

function route() {
  const link = new URLSearchParams(location.hash.slice(1));
  const place = verdicts.traces.length === 1 ? 0 : Number(link.get("trace") ?? NaN);
  const trace = verdicts.traces.find((listed) => listed.place === place && hasReplay(place));

  if (!trace || trace !== replay?.trace) {
    replay?.close();
    replay = trace ? new Replay(trace, embedded("replay", place), verdicts) : null;
    document.querySelector("main")?.remove();
    document.body.append(
      replay?.root ?? suitePage(verdicts, hasReplay, (at) => embedded("excuse", at)),
    );
    document.title = `${trace?.path ?? "Verdicts"} · retick`;
  }
  replay?.go(link);
}

followSystemTheme();
addEventListener("hashchange", route);
route();
