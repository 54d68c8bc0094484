// The timeline's part of the page: ruler, lanes and plot under one cursor. Any of them scrubs.

import { valuePath } from "./address.js";
import { button, element, pointerAt, wheelFactor } from "./dom.js";
import { describeLane, drawLane, drawRuler, frameToPixel, laneNames, rangesOf } from "./lanes.js";
import { clamp } from "./numbers.js";
import { drawPlot, seriesOf } from "./plot.js";
import { color } from "./theme.js";

/** @import { Player } from "./player.js" */

const SNAP_PIXELS = 5;

/**
 * @param {string} className
 * @param {Child} label
 * @param {HTMLCanvasElement} canvas
 */
function strip(className, label, canvas) {
  return element(
    "div",
    { class: `strip ${className}` },
    element("div", { class: "label" }, label),
    canvas,
  );
}

export class Timeline {
  #ruler = element("canvas", {
    id: "scrubber",
    role: "slider",
    tabindex: 0,
    "aria-label": "Frame",
    "aria-valuemin": 0,
  });
  #plot = element("canvas", { id: "plot", role: "img" });
  #plotLabel = element("div", { class: "plotted" });
  #cursor = element("div", { class: "cursor" });
  #drawn = "";
  /** @type {{ path: string, series: Float64Array[] }} */
  #plotted = { path: "", series: [] };

  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    const { frameData } = player;
    this.lanes = laneNames(frameData).map((name) => ({
      name,
      canvas: element("canvas", {
        role: "img",
        title: describeLane(frameData, name),
        "data-lane": name,
      }),
    }));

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
      strip("plot", this.#plotLabel, this.#plot),
      this.#cursor,
    );

    this.#ruler.ariaValueMax = String(frameData.lastFrame);
    this.#scrubWith(this.#ruler, []);
    this.#scrubWith(this.#plot, []);
    for (const { name, canvas } of this.lanes) this.#scrubWith(canvas, this.#onsets(name));
    player.listen(() => this.#render());
  }

  /** @param {{ name: string, canvas: HTMLCanvasElement }} lane */
  #laneStrip({ name, canvas }) {
    const { player } = this;
    const label = button(name, `Go to the next event or difference of ${name}`, () => {
      player.open.add(name);
      this.#goToNext(this.#onsets(name), 1);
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
   * @param {number[]} frames
   * @param {number} way 1 or -1
   */
  #goToNext(frames, way) {
    const now = this.player.missed ?? this.player.frame;
    const ahead = frames.filter((frame) => (frame - now) * way > 0);
    if (ahead.length) this.player.seek(ahead.reduce((a, b) => ((a - b) * way < 0 ? a : b)));
    else this.player.changed();
  }

  /** @param {number} way 1 or -1 */
  goToEvent(way) {
    this.#goToNext(
      this.lanes.flatMap(({ name }) => this.#onsets(name)),
      way,
    );
  }

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {number[]} magnets frames that a click beside them is meant for
   */
  #scrubWith(canvas, magnets) {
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
    const scrub = (/** @type {MouseEvent} */ event) =>
      player.seek(player.frameData.entries[player.frameData.momentAt(frameAt(event))].frame);

    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      const x = frameToPixel(player, canvas.clientWidth);
      const apart = (/** @type {number} */ frame) =>
        Math.abs(x(frame) - pointerAt(event, canvas)[0]);
      const [nearest] = magnets
        .filter((f) => apart(f) < SNAP_PIXELS)
        .sort((a, b) => apart(a) - apart(b));
      if (nearest === undefined) scrub(event);
      else player.seek(nearest);
    });
    canvas.addEventListener("pointermove", (event) => {
      if (canvas.hasPointerCapture(event.pointerId)) scrub(event);
    });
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

  /** Works out the series when another value is chosen. Returns its field. */
  #takePlotted() {
    const { frameData, plotted } = this.player;
    const field = plotted && frameData.channel(plotted.channel)?.field(plotted.field);
    const path = plotted && field ? valuePath(frameData, plotted) : "";
    if (path !== this.#plotted.path || !this.#plotLabel.hasChildNodes()) {
      this.#plotted = {
        path,
        series: plotted ? frameData.runs.map((run) => seriesOf(frameData, run, plotted)) : [],
      };
      this.#plot.ariaLabel = `${path} over time`;
      this.#plotLabel.replaceChildren(
        element("b", {}, ...path.split(/(?=\.)/).flatMap((part) => [part, element("wbr")])),
        element("span", { class: "unit" }, field ? field.unit : "Click a field's name to plot it."),
        ...(field && frameData.ghost ? frameData.runs : []).map((run) =>
          element("span", { class: run === frameData.main ? "key" : "key ghost" }, run.label),
        ),
      );
    }
    return field;
  }

  #render() {
    const { player } = this;
    const width = this.#ruler.clientWidth;
    const field = this.#takePlotted();
    const picture = [
      player.sight.start,
      player.sight.end,
      width,
      color("paper"),
      this.#plotted.path,
    ].join();
    if (picture !== this.#drawn) {
      this.#drawn = picture;
      drawRuler(this.#ruler, player);
      for (const { name, canvas } of this.lanes) drawLane(canvas, player, name);
      if (field) drawPlot(this.#plot, player, field, this.#plotted.series);
    }

    const x = frameToPixel(player, width)(player.frame + 0.5);
    this.#cursor.hidden = x < 0 || x > width;
    this.#cursor.style.left = `${this.#ruler.offsetLeft + x}px`;
    this.#ruler.ariaValueNow = String(player.frame);
  }
}
