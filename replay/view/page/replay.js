// The page of one replay: it puts the parts together, and keeps its state in the address.

import { parsePath } from "./address.js";
import { isNumeric } from "./channel.js";
import { clipButton } from "./clip.js";
import { Comparison } from "./comparison.js";
import { button, element } from "./dom.js";
import { chooseSubject, drawnChannels } from "./framing.js";
import { findParting, gapList } from "./gaps.js";
import { notesOf, reportOf, traceBar } from "./heading.js";
import { keyListener, makeKeySheet } from "./keyboard.js";
import { AddressWriter, linkOf, readLink } from "./link.js";
import { makeNotice } from "./notice.js";
import { Player } from "./player.js";
import { chooseValue } from "./plots.js";
import { Scene } from "./scene.js";
import { Timeline } from "./timeline.js";
import { makeTransport } from "./transport.js";
import { Values } from "./values.js";

/** @import { FrameData } from "./frame_data.js" */

const LONG_STEP = 10;
const VISIBLE_SHARE = 0.03; // of the scene
const LINES_THAT_FIT = 24;
const MOST_OPEN = 8;
const MOST_VIOLATIONS = 3;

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

export class Replay {
  #closing = new AbortController();
  #resizing = new ResizeObserver(() => this.player.changed());
  #address = new AddressWriter(() => [
    ...(this.inSuite ? [["trace", String(this.trace.place)]] : []),
    ...linkOf(this.player, this.scene?.camera),
  ]);
  /** @type {ReturnType<typeof findParting>} */
  #parting = null;

  /**
   * @param {TraceData} trace
   * @param {FrameData} frameData
   * @param {VerdictsData} verdicts
   */
  constructor(trace, frameData, verdicts) {
    this.trace = trace;
    this.inSuite = verdicts.traces.length > 1;
    this.frameData = frameData;
    this.player = new Player(this.frameData);
    this.differing = parsePath(this.frameData, trace.first?.field);
    this.#chooseOpening();

    const { player } = this;
    const drawn = drawnChannels(this.frameData);
    const scene = drawn.length ? new Scene(player, drawn) : null;
    this.scene = scene;
    this.#parting = scene && findParting(frameData, scene.openingSpan() * VISIBLE_SHARE);
    const timeline = new Timeline(player);
    const sheet = makeKeySheet(SHEET);
    const clip = scene && clipButton(player, scene.canvas, trace);
    this.root = element(
      "main",
      { class: scene ? "replay" : "replay sceneless" },
      element(
        "div",
        { class: "top" },
        traceBar(trace, this.inSuite, ...sheet.parts),
        reportOf(trace),
        gapList(player),
        ...notesOf([...verdicts.notes, ...frameData.data.notes]),
      ),
      scene?.root,
      new Values(player).root,
      element(
        "div",
        { class: "bottom" },
        makeNotice(player),
        makeTransport(player, timeline, () => this.#address.write(), this.#jumps(), clip),
        timeline.root,
      ),
    );

    const { signal } = this.#closing;
    const keys = { ...scene?.keys, ...this.#keys(timeline), "?": sheet.show };
    addEventListener("keydown", keyListener(keys), { signal });
    document.addEventListener("themechange", () => player.changed(), { signal });
    this.#resizing.observe(scene?.canvas ?? timeline.root);
    player.listen(() => this.#address.schedule());
    scene?.root.addEventListener("cameramove", () => this.#address.schedule());
  }

  #jumps() {
    const parting = this.#parting;
    const { violations = [], first } = this.trace;
    return [
      ...violations
        .slice(0, MOST_VIOLATIONS)
        .map(({ rule, frame }) =>
          typeof frame !== "number"
            ? null
            : button(`✕ ${rule} at ${frame}`, "Go to where this rule is broken", () =>
                this.player.seek(frame),
              ),
        ),
      first &&
        (first.field || !violations.length) &&
        button("First difference", "Go to the first difference (1)", () =>
          this.#goToFirstDifference(),
        ),
      parting &&
        button(`Runs part at ${parting.frame}`, "Go to where the runs visibly part (2)", () =>
          this.#goToParting(),
        ),
    ];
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
      2: () => this.#goToParting(),
    };
  }

  #chooseOpening() {
    const { frameData, player, differing } = this;
    const { opening, first_frame, last_frame } = frameData.data;
    player.moment = frameData.momentAt(
      opening >= first_frame && opening <= last_frame ? opening : first_frame,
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

  #goToParting() {
    if (!this.#parting) return;
    const { frame, address } = this.#parting;
    this.player.seek(frame);
    this.scene?.bringIntoSight(address);
    this.player.choose(address);
  }

  /**
   * Shows what a link asks for.
   * @param {URLSearchParams} link
   */
  go(link) {
    this.#address.adopt();
    this.player.quietly(() => readLink(link, this.player));
    this.scene?.go(link);
    this.player.changed();
  }

  close() {
    this.#address.cancel();
    this.#closing.abort();
    this.#resizing.disconnect();
    this.player.close();
  }
}
