// The page of one replay: it puts the parts together, and keeps its state in the address.

import { parsePath, rowPath, valuePath } from "./address.js";
import { isNumeric } from "./channel.js";
import { Comparison } from "./comparison.js";
import { element } from "./dom.js";
import { chooseSubject, drawnChannels } from "./framing.js";
import { notesOf, reportOf, traceBar } from "./heading.js";
import { keyListener, makeKeySheet } from "./keyboard.js";
import { Player } from "./player.js";
import { FrameData } from "./frame_data.js";
import { Scene } from "./scene.js";
import { Timeline } from "./timeline.js";
import { makeTransport } from "./transport.js";
import { Values } from "./values.js";

const LONG_STEP = 10;
const ADDRESS_DELAY = 250;
const LINES_THAT_FIT = 24;
const MOST_OPEN = 8;

/**
 * Something that moves, of the followed row if there is one.
 * @param {Player} player
 * @returns {ValueAddress | null}
 */
function chooseValue({ frameData, followed, moment }) {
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

export class Replay {
  #closing = new AbortController();
  #resizing = new ResizeObserver(() => this.player.changed());
  #addressTimer = 0;

  /**
   * @param {TraceData} trace
   * @param {ReplayData} data
   * @param {VerdictsData} verdicts
   */
  constructor(trace, data, verdicts) {
    this.trace = trace;
    this.inSuite = verdicts.traces.length > 1;
    this.frameData = new FrameData(data);
    this.player = new Player(this.frameData);
    this.differing = parsePath(this.frameData, trace.first?.field);
    this.#chooseOpening();

    const { player } = this;
    const drawn = drawnChannels(this.frameData);
    const scene = drawn.length ? new Scene(player, drawn) : null;
    const timeline = new Timeline(player);
    const sheet = makeKeySheet();
    const goToFirst = trace.first ? () => this.#goToFirstDifference() : null;
    const ended = element("p", { class: "ended", role: "status" });
    this.root = element(
      "main",
      { class: scene ? "replay" : "replay sceneless" },
      element(
        "div",
        { class: "top" },
        traceBar(trace, this.inSuite, ...sheet.parts),
        reportOf(trace),
        ...notesOf([verdicts.message, ...data.notes]),
      ),
      scene?.root,
      new Values(player).root,
      element(
        "div",
        { class: "bottom" },
        ended,
        makeTransport(player, timeline, () => this.#writeAddress(), goToFirst),
        timeline.root,
      ),
    );

    const { signal } = this.#closing;
    const keys = { ...scene?.keys, ...this.#keys(timeline), "?": sheet.show };
    addEventListener("keydown", keyListener(keys), { signal });
    const recolor = () => {
      scene?.fillLegend();
      player.changed();
    };
    document.addEventListener("themechange", recolor, { signal });
    this.#resizing.observe(scene?.root ?? timeline.root);
    player.listen(() => {
      ended.textContent = this.#gapsText();
      clearTimeout(this.#addressTimer);
      this.#addressTimer = setTimeout(() => this.#writeAddress(), ADDRESS_DELAY);
    });
  }

  /** @param {Timeline} timeline */
  #keys(timeline) {
    const { player } = this;
    const stride = (/** @type {KeyboardEvent} */ event) => (event.shiftKey ? LONG_STEP : 1);
    return {
      " ": () => player.togglePlaying(),
      ArrowLeft: (/** @type {KeyboardEvent} */ event) => player.step(-stride(event)),
      ArrowRight: (/** @type {KeyboardEvent} */ event) => player.step(stride(event)),
      Home: () => player.step(-Infinity),
      End: () => player.step(Infinity),
      "[": () => timeline.goToEvent(-1),
      "]": () => timeline.goToEvent(1),
      1: () => this.#goToFirstDifference(),
    };
  }

  /** What the frame lacks, which would otherwise look like nothing being there. */
  #gapsText() {
    const { frameData, frame, moment } = this.player;
    const over = frameData.runs.filter((run) => frame >= run.frameCount);
    const cut = frameData.names.filter((name) => {
      const table = frameData.table(frameData.main, name, moment);
      return table && table.count < table.total;
    });
    return [
      ...over.map(
        (run) => `The run "${run.label}" goes only as far as frame ${run.frameCount - 1}.`,
      ),
      ...cut.map((name) => `The page has no room for all the rows of ${name}.`),
    ].join(" ");
  }

  #chooseOpening() {
    const { frameData, player, differing } = this;
    const { focus, first_frame, last_frame } = frameData.data;
    player.moment = frameData.momentAt(
      focus >= first_frame && focus <= last_frame ? focus : first_frame,
    );
    player.followed = chooseSubject(player, differing);

    const field = differing && frameData.channel(differing.channel)?.field(differing.field);
    const isRecorded =
      differing && new Comparison(frameData, differing.channel, player.moment).tables.some(Boolean);
    player.plotted = field && isRecorded && isNumeric(field) ? differing : chooseValue(player);

    const lead = differing ?? player.followed;
    if (lead) player.choose(lead);
    const lines = frameData.names.reduce(
      (sum, name) => sum + 1 + (frameData.channel(name)?.valueCount ?? 0),
      0,
    );
    const others =
      lead && lines > LINES_THAT_FIT
        ? frameData.names.filter((name) => new Comparison(frameData, name, player.moment).differs)
        : frameData.names.filter((name) => frameData.channel(name)?.data.kind !== "override");
    for (const name of others.slice(0, MOST_OPEN)) player.open.add(name);
  }

  #goToFirstDifference() {
    if (!this.trace.first) return;
    this.player.seek(this.frameData.data.focus);
    if (this.differing) this.player.choose(this.differing);
  }

  /**
   * Shows what a link asks for.
   * @param {URLSearchParams} link
   */
  go(link) {
    const { frameData, player } = this;
    const plotted = parsePath(frameData, link.get("plot"));
    if (plotted?.field) player.plotted = plotted;
    if (link.has("follow")) player.followed = parsePath(frameData, link.get("follow"));

    const frame = link.get("frame") ?? "";
    if (/^\d+$/.test(frame)) player.seek(Number(frame));
    else player.changed();
  }

  #writeAddress() {
    const { frameData, frame, missed, followed, plotted } = this.player;
    const link = new URLSearchParams();
    if (this.inSuite) link.set("trace", String(this.trace.place));
    link.set("frame", String(missed ?? frame));
    if (followed) link.set("follow", rowPath(frameData, followed));
    if (plotted) link.set("plot", valuePath(frameData, plotted));

    history.replaceState(
      null,
      "",
      `#${String(link).replaceAll("%5B", "[").replaceAll("%5D", "]")}`,
    );
    return location.href;
  }

  close() {
    clearTimeout(this.#addressTimer);
    this.#closing.abort();
    this.#resizing.disconnect();
    this.player.close();
  }
}
