// Play, pause, steps, the frame's number, and a word on which frames the page holds.

import { button, element, iconButton } from "./dom.js";

/** @import { Player } from "./player.js" */
/** @import { Timeline } from "./timeline.js" */

const ICONS = {
  play: "M4.5 2.5v11l9-5.5z",
  pause: "M4 3h3v10H4zm5 0h3v10H9z",
  back: "M10.5 3 5.5 8l5 5 1.1-1.1L7.7 8l3.9-3.9z",
  forward: "M5.5 3l5 5-5 5-1.1-1.1L8.3 8 4.4 4.1z",
  earlier: "M3.5 3.5H5v9H3.5zm9 0v9L6 8z",
  later: "M11 3.5h1.5v9H11zm-7.5 0v9L10 8z",
};
const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 16];

/** @param {Player} player */
function coverageText({ frameData, frame, missed }) {
  const { first_frame: first, last_frame: last, stride, window_cut } = frameData.data;
  if (missed !== null) {
    const REACH = 300;
    const wanted = `${Math.max(missed - REACH, 0)}..${missed + REACH}`;
    return `Frame ${missed} is not in this page; this is ${frame}. To see it: retick view --frames ${wanted}`;
  }
  if (first === 0 && last === frameData.lastFrame) return "";

  const held = `Every frame from ${first} to ${last}${window_cut ? ", which is all that fits" : ""}`;
  return stride ? `${held}; elsewhere an overview of one in ${stride}.` : `${held}, and no others.`;
}

/** @param {Player} player */
function frameInput(player) {
  const input = element("input", {
    id: "frame",
    inputmode: "numeric",
    autocomplete: "off",
    "aria-label": "Frame",
  });
  input.size = String(player.frameData.lastFrame).length + 1;
  input.addEventListener("focus", () => {
    if (player.playing) player.togglePlaying();
    input.select();
  });
  input.addEventListener("change", () => {
    if (/^\s*\d+\s*$/.test(input.value)) player.seek(Number(input.value));
    else player.changed();
    input.blur();
  });
  player.listen(() => (input.value = String(player.frame)));
  return input;
}

/** @param {Player} player */
function speedMenu(player) {
  const options = SPEEDS.map((speed) =>
    element("option", { value: speed, selected: speed === 1 }, `${speed}×`),
  );
  const menu = element("select", { "aria-label": "Speed", title: "Speed" }, ...options);

  // After a choice by mouse, the keys go back to the replay.
  let byPointer = false;
  menu.addEventListener("pointerdown", () => (byPointer = true));
  menu.addEventListener("keydown", () => (byPointer = false));
  menu.addEventListener("change", () => {
    player.speed = Number(menu.value);
    if (byPointer) menu.blur();
  });
  return menu;
}

/** @param {() => string} address */
function linkButton(address) {
  const LABEL = "Copy link";
  const SHOWN_MILLISECONDS = 2000;
  const made = button(LABEL, "Copy a link to this frame", async () => {
    const link = address();
    try {
      await navigator.clipboard.writeText(link);
      made.textContent = "Copied";
    } catch {
      made.textContent = "It is in the address bar";
    }
    setTimeout(() => (made.textContent = LABEL), SHOWN_MILLISECONDS);
  });
  return made;
}

/**
 * @param {Player} player
 * @param {Timeline} timeline
 * @param {() => string} address puts the link into the address bar, and returns it
 * @param {(() => void) | null} goToFirstDifference
 */
export function makeTransport(player, timeline, address, goToFirstDifference) {
  const play = iconButton(ICONS.play, "Play or pause (Space)", () => player.togglePlaying());
  play.id = "play";
  const time = element("span", { class: "time" });
  const coverage = element("span", { id: "coverage", role: "status" });

  player.listen(() => {
    const { frameData, frame, playing } = player;
    const seconds = frameData.data.frames_per_second
      ? ` · ${(frame / player.rate).toFixed(2)} s`
      : "";
    play.querySelector("path")?.setAttribute("d", playing ? ICONS.pause : ICONS.play);
    play.ariaPressed = String(playing);
    time.textContent = `of ${frameData.lastFrame}${seconds}`;
    if (coverage.textContent !== coverageText(player)) coverage.textContent = coverageText(player);
    coverage.className = player.missed === null ? "" : "missed";
  });

  return element(
    "div",
    { class: "transport" },
    iconButton(ICONS.earlier, "Previous event ([)", () => timeline.goToEvent(-1)),
    iconButton(ICONS.back, "Step back (←)", () => player.step(-1)),
    play,
    iconButton(ICONS.forward, "Step forward (→)", () => player.step(1)),
    iconButton(ICONS.later, "Next event (])", () => timeline.goToEvent(1)),
    frameInput(player),
    time,
    speedMenu(player),
    goToFirstDifference &&
      button("First difference", "Go to the first difference (1)", goToFirstDifference),
    coverage,
    linkButton(address),
  );
}
