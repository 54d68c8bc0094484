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
export const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 16];

/** @param {Player} player */
function coverageText({ frameData, frame, missed }) {
  const { first_frame: first, last_frame: last, stride, window_cut } = frameData.data;
  if (missed !== null) return `Frame ${missed} is not in this page; this is ${frame}.`;
  if (first === 0 && last === frameData.lastFrame) return "";

  const held = `Every frame from ${first} to ${last}${window_cut ? ", which is all that fits" : ""}`;
  if (!stride) return `${held}, and no others.`;
  return `${held}; elsewhere events, and one in ${stride}.`;
}

/**
 * The command that writes a page with the missing frame, if there is one.
 * @param {Player} player
 */
function makeAdvice(player) {
  const REACH = 300;
  const command = element("code");
  const advice = element(
    "p",
    { id: "advice" },
    "To see it, run this where the page was made: ",
    command,
  );
  player.listen(() => {
    const { missed, frameData } = player;
    advice.hidden = missed === null;
    if (missed === null) return;

    const frames = `${Math.max(missed - REACH, 0)}..${missed + REACH}`;
    const text = `${frameData.data.command} frame-${missed}.html --frames ${frames}`;
    if (command.textContent !== text) command.textContent = text;
  });
  return advice;
}

/**
 * The box with the frame's number, and a word on what was wrong with one that was typed.
 * @param {Player} player
 */
function frameInput(player) {
  const input = element("input", {
    id: "frame",
    inputmode: "numeric",
    autocomplete: "off",
    "aria-label": "Frame",
    "aria-describedby": "complaint",
  });
  const complaint = element("span", { id: "complaint", role: "alert" });
  const reset = () => {
    input.size = String(player.frameData.lastFrame).length + 1;
    input.value = String(player.frame);
    complaint.textContent = "";
  };

  input.addEventListener("focus", () => {
    if (player.playing) player.togglePlaying();
    input.select();
  });
  input.addEventListener("blur", reset);
  input.addEventListener("keydown", ({ key }) => {
    const { lastFrame } = player.frameData;
    const frame = /^\s*\d+\s*$/.test(input.value) ? Number(input.value) : NaN;
    if (key === "Enter" && frame <= lastFrame) {
      player.seek(frame);
      input.blur();
    } else if (key === "Enter") {
      complaint.textContent = `A frame is a whole number from 0 to ${lastFrame}.`;
      input.select();
    } else if (key === "Escape") {
      input.blur();
    }
  });
  player.listen(() => document.activeElement === input || reset());
  return [input, complaint];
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
    player.setSpeed(Number(menu.value));
    if (byPointer) menu.blur();
  });
  player.listen(() => (menu.value = String(player.speed)));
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
 * Back, play and forward; the frame and its time; and the speed.
 * @param {Player} player
 * @param {string[]} keys that step back, play and step forward
 */
export function playingControls(player, [back, toggle, forward]) {
  const play = iconButton(ICONS.play, `Play or pause (${toggle})`, () => player.togglePlaying());
  play.id = "play";
  const time = element("span", { class: "time" });
  player.listen(() => {
    const { frameData, frame, playing } = player;
    const seconds = frameData.data.frames_per_second
      ? ` · ${(frame / player.rate).toFixed(2)} s`
      : "";
    play.querySelector("path")?.setAttribute("d", playing ? ICONS.pause : ICONS.play);
    play.setAttribute("aria-pressed", String(playing));
    time.textContent = `of ${frameData.lastFrame}${seconds}`;
  });

  const [input, complaint] = frameInput(player);
  return {
    buttons: [
      iconButton(ICONS.back, `Step back (${back})`, () => player.step(-1)),
      play,
      iconButton(ICONS.forward, `Step forward (${forward})`, () => player.step(1)),
    ],
    readouts: [input, time, complaint, speedMenu(player)],
  };
}

/**
 * @param {Player} player
 * @param {Timeline} timeline
 * @param {() => string} address puts the link into the address bar, and returns it
 * @param {Child[]} jumps
 * @param {Child} clip
 */
export function makeTransport(player, timeline, address, jumps, clip) {
  const { buttons, readouts } = playingControls(player, ["←", "Space", "→"]);
  const coverage = element("span", { id: "coverage", role: "status" });
  player.listen(() => {
    if (coverage.textContent !== coverageText(player)) coverage.textContent = coverageText(player);
    coverage.className = player.missed === null ? "" : "missed";
  });

  return element(
    "div",
    { class: "transport" },
    iconButton(ICONS.earlier, "Previous event ([)", () => timeline.goToEvent(-1)),
    ...buttons,
    iconButton(ICONS.later, "Next event (])", () => timeline.goToEvent(1)),
    ...readouts,
    ...jumps,
    coverage,
    clip,
    linkButton(address),
    makeAdvice(player),
  );
}
