// The game's controls: the keyboard, a gamepad, and a list of them that can be pressed too.

import { element } from "./dom.js";
import { roughText } from "./numbers.js";

/** @import { FrameData } from "./frame_data.js" */

const ARROWS = { Left: "←", Right: "→", Up: "↑", Down: "↓" };
const DEAD_ZONE = 0.15;
const STICK_STEPS = 64;

/** By the standard layout of the Gamepad API. What the arrows do not take goes to the buttons. */
const DIRECTIONS = {
  Left: { axis: 0, sign: -1, buttons: [14] },
  Right: { axis: 0, sign: 1, buttons: [15] },
  Up: { axis: 1, sign: -1, buttons: [12, 7] },
  Down: { axis: 1, sign: 1, buttons: [13, 6] },
};
const BUTTONS = { 0: "A", 1: "B", 2: "X", 3: "Y", 4: "LB", 5: "RB", 8: "Back", 10: "LS", 11: "RS" };
const START_BUTTON = 9;

/**
 * As a field names it. Letters are those on the caps, and digits those of the top row or the pad.
 * @param {KeyboardEvent} event
 */
function keyName({ key, code }) {
  if (/^[a-z]$/i.test(key)) return key.toUpperCase();
  if (/^(Digit|Numpad)\d$/.test(code)) return code.slice(-1);
  if (/^Key/.test(code) && key.charCodeAt(0) > 127) return code.slice(-1); // in another script
  return key === " " ? "Space" : key.replace(/^Arrow/, "");
}

/**
 * "steer 1", "recover", "fire".
 * @param {FrameData} frameData
 * @param {Binding} binding
 * @param {Binding[]} all
 */
function meaningOf(frameData, binding, all) {
  const { channel, index, value } = binding;
  const field = frameData.channel(channel)?.field(binding.field);
  const isKin = (/** @type {Binding} */ other) => other.field === binding.field;
  const prefix = all.some((other) => isKin(other) && other.channel !== channel)
    ? `${channel}.`
    : "";
  const name = `${prefix}${binding.field}${(field?.count ?? 1) > 1 ? `[${index}]` : ""}`;
  const isCommand = !frameData.channel(channel)?.data.held && !prefix;
  if (field?.labels) return `${isCommand ? "" : `${name} `}${field.labels[value]}`;
  const hasOthers = all.some((other) => isKin(other) && other.value !== value);
  return hasOthers ? `${name} ${roughText(value)}` : name;
}

export class Pad {
  /** For each binding, how far each source has it down.
   * @type {Map<string, number>[]} */
  #sources;
  /** By `code`, since a key's name can change while it is down.
   * @type {Map<string, string>} */
  #keysDown = new Map();
  #startWasDown = false;

  /**
   * @param {FrameData} frameData
   * @param {Binding[]} bindings
   * @param {(place: number, amount: number) => void} tell
   * @param {AbortSignal} signal
   */
  constructor(frameData, bindings, tell, signal) {
    this.bindings = bindings;
    this.tell = tell;
    this.#sources = bindings.map(() => new Map());

    // Keys that do the same share an entry, and a button.
    const meanings = bindings.map((binding) => meaningOf(frameData, binding, bindings));
    const distinct = [...new Set(meanings)];
    const isSteered = (/** @type {string} */ meaning) =>
      bindings.some(({ key }, place) => meanings[place] === meaning && key && key in ARROWS);
    /** For each of BUTTONS, the place of its binding. */
    this.buttoned = distinct.filter((m) => !isSteered(m)).map((m) => meanings.indexOf(m));
    this.entries = distinct.map((meaning) => this.#entry(meaning, meanings));
    this.root = element(
      "div",
      { class: "pad", "aria-label": "Controls" },
      ...this.entries.map(({ root }) => root),
    );

    addEventListener("keydown", (event) => this.#onKey(event), { signal, capture: true });
    addEventListener("keyup", (event) => this.#onKey(event), { signal, capture: true });
    addEventListener("blur", () => this.#releaseAll(), { signal });
  }

  /**
   * @param {string} meaning
   * @param {string[]} meanings of all bindings
   */
  #entry(meaning, meanings) {
    const places = meanings.flatMap((other, place) => (other === meaning ? [place] : []));
    const keys = places.flatMap((place) => this.bindings[place].key ?? []);
    const padButton = Object.values(BUTTONS)[this.buttoned.indexOf(places[0])];
    const root = element(
      "span",
      { class: "control" },
      ...keys.map((key) =>
        element("kbd", {}, /** @type {Record<string, string>} */ (ARROWS)[key] ?? key),
      ),
      padButton && element("kbd", { class: "gamepad" }, padButton),
      meaning,
    );
    root.addEventListener("pointerdown", (event) => {
      root.setPointerCapture(event.pointerId);
      this.#set(places[0], "pointer", 1);
    });
    root.addEventListener("lostpointercapture", () => this.#set(places[0], "pointer", 0));
    return { root, places };
  }

  /** @param {number} place */
  #amount(place) {
    return Math.max(0, ...this.#sources[place].values());
  }

  /**
   * @param {number} place
   * @param {string} source
   * @param {number} amount
   */
  #set(place, source, amount) {
    const before = this.#amount(place);
    this.#sources[place].set(source, amount);
    if (this.#amount(place) === before) return;

    this.tell(place, this.#amount(place));
    for (const { root, places } of this.entries) {
      root.classList.toggle(
        "down",
        places.some((own) => this.#amount(own) > 0),
      );
    }
  }

  #releaseAll() {
    this.#keysDown.clear();
    this.#sources.forEach((sources, place) => {
      for (const source of sources.keys()) this.#set(place, source, 0);
    });
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const { target, code, metaKey, altKey, ctrlKey } = event;
    const isDown = event.type === "keydown";
    const usesControl = this.bindings.some(({ key }) => key === "Control");
    const isShortcut = metaKey || altKey || (ctrlKey && !usesControl);
    if (isDown && (isShortcut || (target instanceof Element && target.closest("input, select"))))
      return;

    const name = this.#keysDown.get(code) ?? keyName(event);
    if (isDown) this.#keysDown.set(code, name);
    else this.#keysDown.delete(code);
    this.bindings.forEach(({ key }, place) => {
      if (key !== name) return;
      event.preventDefault();
      event.stopPropagation();
      this.#set(place, code, Number(isDown));
    });
  }

  /** A gamepad has no events. Returns whether Start has just been pressed. */
  poll() {
    const gamepad = navigator.getGamepads?.().find(Boolean);
    const pressed = (/** @type {number} */ button) => gamepad?.buttons[button]?.value ?? 0;
    const amounts = this.bindings.map(() => 0);
    for (const [name, { axis, sign, buttons }] of Object.entries(DIRECTIONS)) {
      const lean = ((gamepad?.axes[axis] ?? 0) * sign - DEAD_ZONE) / (1 - DEAD_ZONE);
      const amount = Math.min(Math.max(lean, ...buttons.map(pressed)), 1);
      this.bindings.forEach(({ key }, place) => key === name && (amounts[place] = amount));
    }
    Object.keys(BUTTONS).forEach((button, order) => {
      if (order < this.buttoned.length) amounts[this.buttoned[order]] = pressed(Number(button));
    });
    amounts.forEach((amount, place) => {
      this.#set(place, "gamepad", Math.round(amount * STICK_STEPS) / STICK_STEPS);
    });
    this.root.classList.toggle("has-gamepad", Boolean(gamepad));

    const wasDown = this.#startWasDown;
    this.#startWasDown = pressed(START_BUTTON) > 0;
    return this.#startWasDown && !wasDown;
  }
}
