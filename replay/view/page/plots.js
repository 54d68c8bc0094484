// The timeline's last strips: the plotted value in each run, and the difference between the runs.
// Both are read out at the cursor, or at the pointer while it is over the timeline.

import { valuePath } from "./address.js";
import { isNumeric } from "./channel.js";
import { button, element } from "./dom.js";
import { frameToPixel, strip } from "./lanes.js";
import { gapText, roughText } from "./numbers.js";
import { drawPlot, seriesOf } from "./plot.js";

/** @import { Run } from "./frame_data.js" */
/** @import { Player } from "./player.js" */

const READOUT_OFFSET = 8;
const AXIS_WIDTH = 60;

/**
 * The place of the value that is furthest from zero; -1 if none is.
 * @param {Float64Array} values
 */
function furthestOf(values) {
  let [furthest, size] = [-1, 0];
  values.forEach((value, place) => {
    if (Math.abs(value) > size) [furthest, size] = [place, Math.abs(value)];
  });
  return furthest;
}

/**
 * Something that moves, of the followed row if there is one.
 * @param {Player} player
 * @returns {ValueAddress | null}
 */
export function chooseValue({ frameData, followed, moment }) {
  const states = frameData.names.filter((name) => frameData.channel(name)?.data.state);
  const outputs = states.filter((name) => frameData.channel(name)?.data.kind === "output");
  for (const channel of followed ? [followed.channel] : [...outputs, ...states]) {
    const table = frameData.table(frameData.main, channel, moment);
    const fields =
      frameData.channel(channel)?.fields.filter((f) => isNumeric(f) && f.role !== "key") ?? [];
    const field =
      fields.find((f) => f.count === 1 && /\/s$/.test(f.unit ?? "")) ??
      fields.find((f) => f.role === "position") ??
      fields[0];
    const key = followed?.key ?? (table?.count ? table.key(0) : "0");
    if (field) return { channel, key, field: field.name, index: 0 };
  }
  return null;
}

export class Plots {
  #plot = element("canvas", { id: "plot", role: "img" });
  #difference = element("canvas", { id: "difference", role: "img", "aria-label": "Difference" });
  #labels = [element("div", { class: "plotted" }), element("div", { class: "plotted" })];
  #readouts = [0, 1].map(() => element("div", { class: "readout" }));

  canvases = [this.#plot, this.#difference];
  strips = ["plot", "plot difference"].map((name, place) =>
    strip(name, this.#labels[place], this.canvases[place], this.#readouts[place]),
  );

  /** @type {string | null} */
  #taken = null;
  #drawn = "";
  /** Of the runs that have the value at all.
   * @type {{ run: Run, values: Float64Array, ink: string }[]} */
  #series = [];
  #gaps = new Float64Array();
  /** @type {number | null} */
  #pointedFrame = null;

  /** @param {Player} player */
  constructor(player) {
    this.player = player;
  }

  /**
   * @param {ValueAddress} address
   * @param {Field} field
   */
  #take(address, field) {
    const { frameData } = this.player;
    this.#series = frameData.runs
      .map((run) => ({
        run,
        values: seriesOf(frameData, run, address),
        ink: run === frameData.main ? "accent" : "ghost",
      }))
      .filter(({ values }) => values.some(Number.isFinite));

    const [before, after] = this.#series.map(({ values }) => values);
    const isAmount = after && !field.labels && field.type !== "bool";
    this.#gaps = isAmount ? after.map((value, at) => value - before[at]) : new Float64Array();
  }

  /**
   * @param {string} path
   * @param {Field | undefined} field
   */
  #label(path, field) {
    const { player } = this;
    const isComparison = player.frameData.runs.length > 1;
    this.#plot.setAttribute("aria-label", `${path} over time`);
    this.#labels[0].replaceChildren(
      element("b", {}, ...path.split(/(?=\.)/).flatMap((part) => [part, element("wbr")])),
      element("span", { class: "unit" }, field ? field.unit : "Click a field's name to plot it."),
      ...(isComparison ? this.#series : []).map(({ run, ink }) =>
        element("span", { class: `key ${ink}` }, run.label),
      ),
    );

    const widest = furthestOf(this.#gaps);
    this.strips[1].hidden = widest < 0;
    if (widest < 0) return;

    const { frame } = player.frameData.entries[widest];
    const [before, after] = this.#series.map(({ run }) => run.label);
    const text = `${gapText(Math.abs(this.#gaps[widest]), field?.unit)} at ${frame}`;
    this.#labels[1].replaceChildren(
      element("span", { class: "key differs" }, `${after} − ${before}`),
      button(`widest ${text}`, `Go to frame ${frame}`, () => player.seek(frame)),
    );
  }

  /** @param {string} signature changes whenever the frames in sight or the colors do */
  draw(signature) {
    const { player } = this;
    const { frameData, plotted } = player;
    const field = plotted ? frameData.channel(plotted.channel)?.field(plotted.field) : undefined;
    const path = plotted && field ? valuePath(frameData, plotted) : "";
    const subject = `${path} ${frameData.revision}`;
    if (subject !== this.#taken) {
      this.#taken = subject;
      if (plotted && field) this.#take(plotted, field);
      this.#label(path, field);
    }

    if (field && signature + subject !== this.#drawn) {
      this.#drawn = signature + subject;
      drawPlot(this.#plot, player, field, this.#series);
      const gaps = [{ values: this.#gaps, ink: "differs" }];
      if (!this.strips[1].hidden) drawPlot(this.#difference, player, field, gaps);
    }
    this.readAt(this.#pointedFrame);
  }

  /**
   * As the table has it.
   * @param {Run} run
   * @param {number} moment
   */
  #valueText(run, moment) {
    const { frameData, plotted } = this.player;
    const table = plotted && frameData.table(run, plotted.channel, moment);
    const field = plotted && table?.channel.field(plotted.field);
    const row = plotted && table ? table.find(plotted.key) : -1;
    return plotted && table && field && row >= 0 ? table.text(row, field, plotted.index) : "–";
  }

  /** @param {number | null} pointedFrame null for the cursor's */
  readAt(pointedFrame) {
    const { player } = this;
    this.#pointedFrame = pointedFrame;
    const moment = pointedFrame === null ? player.moment : player.frameData.momentAt(pointedFrame);
    const { frame } = player.frameData.entries[moment];
    const values = this.#series.map(({ run }) => {
      const text = this.#valueText(run, moment);
      return player.frameData.runs.length > 1 ? `${run.label} ${text}` : text;
    });
    const gap = this.#gaps[moment];
    const texts = [
      [...(pointedFrame === null ? [] : [`frame ${frame}`]), ...values].join("\n"),
      Number.isFinite(gap) ? roughText(gap) : "",
    ];

    const { clientWidth: width, offsetLeft: left } = this.#plot;
    const x = frameToPixel(player, width)(frame + 0.5);
    this.#readouts.forEach((readout, place) => {
      const isLeftward = x > width / 2;
      readout.hidden = !texts[place] || x < 0 || x > width;
      readout.textContent = texts[place];
      const edge = isLeftward ? x - READOUT_OFFSET : Math.max(x + READOUT_OFFSET, AXIS_WIDTH);
      readout.style.left = `${left + edge}px`;
      readout.style.translate = isLeftward ? "-100%" : "";
    });
  }
}
