// The keys of a page, and the sheet that lists them.

import { button, element } from "./dom.js";

/**
 * A button, and the dialog that it opens.
 * @param {string[][]} effects keys, and what they do
 */
export function makeKeySheet(effects) {
  const lines = effects.flatMap(([keys, effect]) => [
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
