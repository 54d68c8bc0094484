// The timeline's part of the page: ruler, lanes and plot under one cursor. Any of them scrubs.

import { button, element, pointerAt, wheelFactor } from "./dom.js";
import {
  describeLane,
  drawLane,
  drawRuler,
  frameToPixel,
  laneNames,
  rangesOf,
  strip,
} from "./lanes.js";
import { clamp } from "./numbers.js";
import { Plots } from "./plots.js";
import { color } from "./theme.js";

/** @import { Player } from "./player.js" */

const SNAP_PIXELS = 5;

export class Timeline {
  #ruler = element("canvas", {
    id: "scrubber",
    role: "slider",
    tabindex: 0,
    "aria-label": "Frame",
    "aria-valuemin": 0,
  });
  #cursor = element("div", { class: "cursor" });
  #drawn = "";
  #ruled = { left: 0, width: 0 };

  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    const { frameData } = player;
    this.lanes = (frameData.isLive ? [] : laneNames(frameData)).map((name) => ({
      name,
      canvas: element("canvas", {
        role: "img",
        title: describeLane(frameData, name),
        "data-lane": name,
      }),
    }));

    this.plots = new Plots(player);
    const zoom = element(
      "span",
      { class: "zoom" },
      "frames",
      button("−", "Show more frames", () => player.zoom(2)),
      button("+", "Show fewer frames", () => player.zoom(1 / 2)),
    );
    this.root = element(
      "section",
      { class: "timeline" },
      strip("ruler", zoom, this.#ruler),
      element("div", { class: "lanes" }, ...this.lanes.map((lane) => this.#laneStrip(lane))),
      ...this.plots.strips,
      this.#cursor,
    );

    this.#scrubWith(this.#ruler, []);
    for (const canvas of this.plots.canvases) this.#scrubWith(canvas, []);
    for (const { name, canvas } of this.lanes) this.#scrubWith(canvas, [name]);
    player.listenAtLeisure(() => this.#render());
    player.listen(() => this.#placeCursor());
  }

  /** @param {{ name: string, canvas: HTMLCanvasElement }} lane */
  #laneStrip({ name, canvas }) {
    const { player } = this;
    const label = button(name, `Go to the next event or difference of ${name}`, () => {
      player.open.add(name);
      this.#goToNext([name], 1);
    });
    const differs = player.frameData.differences(name) !== null;
    if (differs) label.append(element("b", { class: "mark" }, "≠"));
    return strip(differs ? "lane differing" : "lane", label, canvas);
  }

  /**
   * The frames in which an event of a channel, or a difference, begins.
   * @param {string} name
   */
  #onsets(name) {
    const { frameData } = this.player;
    return [frameData.differences(name)?.differences, frameData.channel(name)?.data.events]
      .flatMap((ranges) => rangesOf(ranges))
      .map(([first]) => first);
  }

  /**
   * Shows which of these channels have an event in the frame.
   * @param {number} frame
   * @param {string[]} names
   */
  #goTo(frame, names) {
    this.player.showEvent(
      frame,
      names.filter((name) => this.#onsets(name).includes(frame)),
    );
  }

  /**
   * @param {string[]} names
   * @param {number} way 1 or -1
   */
  #goToNext(names, way) {
    const frames = names.flatMap((name) => this.#onsets(name));
    const now = this.player.missed ?? this.player.frame;
    const ahead = frames.filter((frame) => (frame - now) * way > 0);
    if (ahead.length)
      this.#goTo(
        ahead.reduce((a, b) => ((a - b) * way < 0 ? a : b)),
        names,
      );
    else this.player.changed();
  }

  /** @param {number} way 1 or -1 */
  goToEvent(way) {
    this.#goToNext(
      this.lanes.map(({ name }) => name),
      way,
    );
  }

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {string[]} names of the channels whose events a click beside them is meant for
   */
  #scrubWith(canvas, names) {
    const { player } = this;
    const frameAt = (/** @type {MouseEvent} */ event) => {
      const { start, end } = player.sight;
      const share = pointerAt(event, canvas)[0] / canvas.clientWidth;
      return clamp(
        Math.floor(start + share * (end - start)),
        Math.floor(start),
        Math.ceil(end) - 1,
      );
    };
    const scrub = (/** @type {MouseEvent} */ event) => player.scrub(frameAt(event));

    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      const x = frameToPixel(player, canvas.clientWidth);
      const apart = (/** @type {number} */ frame) =>
        Math.abs(x(frame) - pointerAt(event, canvas)[0]);
      const [nearest] = names
        .flatMap((name) => this.#onsets(name))
        .filter((f) => apart(f) < SNAP_PIXELS)
        .sort((a, b) => apart(a) - apart(b));
      if (nearest === undefined) scrub(event);
      else this.#goTo(nearest, names);
    });
    canvas.addEventListener("pointermove", (event) => {
      if (canvas.hasPointerCapture(event.pointerId)) scrub(event);
      this.plots.readAt(frameAt(event));
    });
    canvas.addEventListener("pointerleave", () => this.plots.readAt(null));
    canvas.addEventListener(
      "wheel",
      (event) => {
        // Over the lanes, the wheel is needed to scroll them.
        if (canvas.dataset.lane && !event.ctrlKey) return;
        event.preventDefault();
        player.zoom(wheelFactor(event), frameAt(event));
      },
      { passive: false },
    );
  }

  #render() {
    const { player } = this;
    const width = this.#ruler.clientWidth;
    const picture = [
      player.sight.start,
      player.sight.end,
      width,
      color("paper"),
      player.frameData.lastFrame,
    ].join();
    if (picture !== this.#drawn) {
      this.#drawn = picture;
      drawRuler(this.#ruler, player);
      for (const { name, canvas } of this.lanes) drawLane(canvas, player, name);
    }
    this.plots.draw(picture);
    this.#ruled = { left: this.#ruler.offsetLeft, width };
  }

  #placeCursor() {
    const { player } = this;
    const { left, width } = this.#ruled;
    const x = frameToPixel(player, width)(player.frame + 0.5);
    this.#cursor.hidden = x < 0 || x > width;
    this.#cursor.style.left = `${left + x}px`;
    this.#ruler.ariaValueMax = String(player.frameData.lastFrame);
    this.#ruler.ariaValueNow = String(player.frame);
  }
}
