// The keys of a replay, and the sheet that lists them.

import { button, element } from "./dom.js";

const SHEET = [
  ["Space", "Play or pause"],
  ["← →", "One frame; with Shift, ten"],
  ["Home End", "The first or the last frame"],
  ["[ ]", "The previous or the next event"],
  ["1", "The first difference"],
  ["2", "Where the runs visibly part"],
  ["F", "Follow the row, or let it go"],
  ["0", "Show the whole scene"],
  ["+ −", "Zoom; so does the wheel, on the scene, the ruler or the plot"],
  ["W A S D", "Pan, or in 3D orbit; so does dragging. Drag with Shift to pan in 3D"],
  ["Click", "A row in the scene, to follow it; a field's name, to plot it"],
];

/** A button, and the dialog that it opens. */
export function makeKeySheet() {
  const lines = SHEET.flatMap(([keys, effect]) => [
    element("dt", {}, ...keys.split(" ").map((key) => element("kbd", {}, key))),
    element("dd", {}, effect),
  ]);
  const sheet = element("dialog", { "aria-label": "Keys" }, element("dl", {}, ...lines));
  sheet.append(button("Close", "Close (Esc)", () => sheet.close()));

  const show = () => sheet.open || sheet.showModal();
  return { show, parts: [button("Keys", "List the keys (?)", show), sheet] };
}

/**
 * Returns a listener for keydown. A key is named as in the event, with letters in lower case.
 * @param {Record<string, (event: KeyboardEvent) => unknown>} actions
 */
export function keyListener(actions) {
  return (/** @type {KeyboardEvent} */ event) => {
    const { target } = event;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const controls = `input, select, dialog${key === " " ? ", button, summary" : ""}`;
    const isForControl = target instanceof Element && target.closest(controls);
    const isShortcut =
      (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
    if (isForControl || isShortcut || !Object.hasOwn(actions, key)) return;

    event.preventDefault();
    actions[key](event);
  };
}
