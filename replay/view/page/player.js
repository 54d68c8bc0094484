// What the reader has chosen: the frame, the row to follow, the value to plot. Every part of the
// page shows this state, and changes it only through these methods.

import { eventRows } from "./events.js";
import { clamp } from "./numbers.js";

/** @import { FrameData } from "./frame_data.js" */

const FALLBACK_RATE = 60;
const FEWEST_FRAMES_IN_SIGHT = 10;
const LONGEST_TICK = 0.25;
const LEISURE_MILLISECONDS = 125;

export class Player {
  /** @type {(() => void)[]} */
  #listeners = [];
  #request = 0;

  moment = 0;
  playing = false;
  speed = 1;

  /** A frame that was asked for, but is not in the page.
   * @type {number | null} */
  missed = null;
  /** @type {RowAddress | null} */
  followed = null;
  /** @type {ValueAddress | null} */
  plotted = null;

  /** The channels that are open in the table of values, and the row that each shows. */
  open = /** @type {Set<string>} */ (new Set());
  chosenKeys = /** @type {Map<string, string>} */ (new Map());
  /** A channel that the table is to scroll to. It clears this.
   * @type {string | null} */
  revealed = null;

  /** The channels whose event the reader has jumped to, until the frame changes.
   * @type {string[]} */
  event = [];
  /** @type {string[]} */
  #openedForEvent = [];

  /** The channels that the reader has turned off in the scene. */
  hidden = /** @type {Set<string>} */ (new Set());

  /** @param {FrameData} frameData */
  constructor(frameData) {
    this.frameData = frameData;
    this.rate = frameData.data.frames_per_second || FALLBACK_RATE;
    /** The frames across the timeline; `end` is one past the last. */
    this.sight = { start: 0, end: frameData.lastFrame + 1 };
  }

  get frame() {
    return this.frameData.entries[this.moment].frame;
  }

  /**
   * Returns a function that ends the listening.
   * @param {() => void} listener
   */
  listen(listener) {
    this.#listeners.push(listener);
    return () => (this.#listeners = this.#listeners.filter((other) => other !== listener));
  }

  /**
   * For what is costly and cannot be read at speed: during play it hears of only a few frames.
   * @param {() => void} listener
   */
  listenAtLeisure(listener) {
    let heard = -Infinity;
    let frame = NaN;
    let timer = 0;
    const tell = () => {
      heard = performance.now();
      listener();
    };
    this.listen(() => {
      const hasMovedOn = this.playing && this.frame !== frame;
      const wait = heard + LEISURE_MILLISECONDS - performance.now();
      frame = this.frame;
      clearTimeout(timer);
      if (hasMovedOn && wait > 0) timer = setTimeout(tell, LEISURE_MILLISECONDS);
      else tell();
    });
  }

  changed() {
    for (const listener of this.#listeners) listener();
  }

  /**
   * Makes several changes, and tells no listener of them.
   * @param {() => void} changes
   */
  quietly(changes) {
    const listeners = this.#listeners;
    this.#listeners = [];
    changes();
    this.#listeners = listeners;
  }

  /** Stops for good. */
  close() {
    cancelAnimationFrame(this.#request);
    this.#listeners = [];
  }

  /** @param {number} moment */
  #show(moment) {
    this.event = [];
    this.moment = clamp(moment, 0, this.frameData.entries.length - 1);
    const { start, end } = this.sight;
    if (this.frame < start - this.frameData.data.stride || this.frame >= end) {
      this.setSight(this.frame - (end - start) / 2, end - start);
    }
    this.changed();
  }

  /** @param {number} frame */
  seek(frame) {
    const moment = this.frameData.momentAt(frame);
    const isHeld = this.frameData.entries[moment].frame === frame;
    this.missed = isHeld || frame < 0 || frame > this.frameData.lastFrame ? null : frame;
    this.#stop();
    this.#show(moment);
  }

  /**
   * Goes to the nearest frame that the page has.
   * @param {number} frame
   */
  scrub(frame) {
    this.seek(this.frameData.entries[this.frameData.momentAt(frame)].frame);
  }

  /**
   * Goes to a frame, and shows the rows that these channels have in it.
   * @param {number} frame
   * @param {string[]} names
   */
  showEvent(frame, names) {
    this.seek(frame);
    if (this.missed !== null) return;

    for (const name of this.#openedForEvent) this.open.delete(name);
    this.#openedForEvent = names.filter((name) => !this.open.has(name));
    for (const name of names) {
      const [first] = eventRows(this.frameData, name, this.moment);
      if (first) this.chosenKeys.set(name, first.table.key(first.row));
      this.open.add(name);
    }
    this.event = names;
    this.revealed = names[0] ?? null;
    this.changed();
  }

  /** @param {number} moments */
  step(moments) {
    this.missed = null;
    this.#stop();
    this.#show(this.moment + moments);
  }

  /** @param {number} speed */
  setSpeed(speed) {
    this.speed = speed;
  }

  #stop() {
    cancelAnimationFrame(this.#request);
    this.playing = false;
  }

  togglePlaying() {
    if (this.playing) this.step(0);
    else this.play(Infinity);
  }

  /** @param {number} lastFrame */
  play(lastFrame) {
    const last = this.frameData.momentAt(lastFrame);
    let frame = this.moment === last ? 0 : this.frame;
    let before = performance.now();
    const tick = () => {
      const now = performance.now();
      frame += Math.min((now - before) / 1000, LONGEST_TICK) * this.rate * this.speed;
      before = now;

      const moment = Math.min(this.frameData.momentAt(frame), last);
      this.playing = moment < last;
      if (this.playing) this.#request = requestAnimationFrame(tick);
      if (moment !== this.moment || !this.playing) this.#show(moment);
    };
    this.missed = null;
    this.playing = true;
    this.#request = requestAnimationFrame(tick);
    this.changed();
  }

  /**
   * @param {number} start
   * @param {number} length
   */
  setSight(start, length) {
    const all = this.frameData.lastFrame + 1;
    const kept = Math.min(Math.max(length, FEWEST_FRAMES_IN_SIGHT), all);
    const from = clamp(start, 0, all - kept);
    this.sight = { start: from, end: from + kept };
  }

  /**
   * Widens the timeline by a factor. The frame stays where it is on the screen.
   * @param {number} factor
   */
  zoom(factor, frame = this.frame) {
    const { start, end } = this.sight;
    const length = Math.max((end - start) * factor, FEWEST_FRAMES_IN_SIGHT);
    this.setSight(frame - ((frame - start) * length) / (end - start), length);
    this.changed();
  }

  /**
   * Shows a row in the table of values.
   * @param {RowAddress} address
   */
  choose({ channel, key }) {
    this.open.add(channel);
    this.chosenKeys.set(channel, key);
    this.revealed = channel;
    this.changed();
  }

  /** @param {RowAddress | null} address */
  follow(address) {
    this.followed = address && { channel: address.channel, key: address.key };
    this.changed();
  }

  /** @param {ValueAddress | null} address */
  plot(address) {
    this.plotted = address;
    this.changed();
  }
}
