// The scene's legend: a switch for each channel, and the inks in which its rows are drawn.

import { button, element } from "./dom.js";
import { segmentInk } from "./scenery.js";
import { mannerOf, meshOf, shapesOf } from "./shapes.js";
import { color } from "./theme.js";

/** @import { Ink } from "./brush.js" */
/** @import { Channel } from "./channel.js" */
/** @import { Painter } from "./painter.js" */

/**
 * @param {string} manner
 * @param {Ink} ink
 */
function swatch(manner, { color: tint, dash }) {
  const made = element("i", { class: `swatch ${manner}${dash?.length ? " dashed" : ""}` });
  made.style.color = tint;
  return made;
}

/** @param {Channel} channel */
function isOfSegments(channel) {
  return channel.role("vertices")?.count === 6;
}

export class Legend {
  root = element("div", { class: "layers", role: "group", "aria-label": "Layers" });
  #signature = "";
  /** Of each channel, the kinds that have been drawn so far, so that the list holds still.
   * @type {Map<Channel, Set<number>>} */
  #kinds = new Map();
  /** @type {WeakSet<object>} */
  #counted = new WeakSet();

  /** @param {Painter} painter */
  constructor(painter) {
    this.painter = painter;
    this.player = painter.player;
  }

  /** @param {Channel} channel */
  #kindsOf(channel) {
    const kinds = this.#kinds.get(channel) ?? new Set();
    this.#kinds.set(channel, kinds);

    const table = this.painter.table(this.player.frameData.main, channel);
    const varies = isOfSegments(channel) || this.painter.isColoredByKind(channel);
    if (table && varies && channel.kindField && !this.#counted.has(table)) {
      this.#counted.add(table);
      for (const kind of meshOf(table)?.kinds ?? shapesOf(table).map((shape) => shape.kind)) {
        kinds.add(kind);
      }
    }
    return [...kinds].sort((a, b) => a - b);
  }

  /**
   * @param {Channel} channel
   * @param {number} kind
   */
  #swatch(channel, kind) {
    if (isOfSegments(channel)) return swatch("segment", segmentInk(kind));
    return swatch(mannerOf(channel) ?? "", { color: this.painter.tint(channel, kind) });
  }

  /** @param {Channel} channel */
  #layer(channel) {
    const { player } = this;
    const kinds = this.#kindsOf(channel);
    const toggle = button(null, `Show or hide ${channel.name}`, () => {
      if (!player.hidden.delete(channel.name)) player.hidden.add(channel.name);
      player.changed();
    });
    toggle.dataset.layer = channel.name;
    if (kinds.length < 2) {
      toggle.append(this.#swatch(channel, kinds[0] ?? 0), channel.name);
      return [toggle];
    }

    const name = (/** @type {number} */ kind) => channel.kindField?.labels?.[kind] ?? String(kind);
    toggle.append(`${channel.name}:`);
    return [
      toggle,
      ...kinds.map((kind) =>
        element("span", { class: "kind" }, this.#swatch(channel, kind), name(kind)),
      ),
    ];
  }

  update() {
    const { frameData, followed, frame, hidden } = this.player;
    const { channels } = this.painter;
    const ghost = frameData.ghost && frame < frameData.ghost.frameCount ? frameData.ghost : null;
    const inks = channels.map((c) => [mannerOf(c), this.painter.tint(c), this.#kindsOf(c)]);
    const signature = [inks, ghost?.label, followed !== null, color("ghost")].join();

    if (signature !== this.#signature) {
      this.#signature = signature;
      const keys = [
        ghost && ["ghost", `ghost: ${ghost.label}`, color("ghost")],
        followed && ["followed", "followed", color("accent")],
      ].flatMap((key) =>
        key
          ? element("span", { class: `${key[0]}-key` }, swatch(key[0], { color: key[2] }), key[1])
          : [],
      );
      this.root.replaceChildren(...keys, ...channels.flatMap((c) => this.#layer(c)));
    }
    for (const toggle of this.root.querySelectorAll("button")) {
      toggle.setAttribute("aria-pressed", String(!hidden.has(toggle.dataset.layer ?? "")));
    }
  }
}
