// A player whose frames are the server's to choose: it asks, and shows what comes.

import { Player } from "./player.js";

/** @import { LiveFrames } from "./live_frames.js" */

const SECONDS_IN_TIMELINE = 20;

export class LivePlayer extends Player {
  /** The frame last asked for, until it is shown. Steps count from there.
   * @type {number | null} */
  #wanted = null;
  #isZoomed = false;

  /**
   * @param {LiveFrames} frameData
   * @param {LiveStatus} status
   * @param {(...request: (string | number)[]) => void} ask see request.h
   */
  constructor(frameData, status, ask) {
    super(frameData);
    this.status = status;
    this.ask = ask;
  }

  /**
   * @param {number} moment
   * @param {LiveStatus} status
   */
  receive(moment, status) {
    Object.assign(this, { moment, status, playing: status.playing, speed: status.speed });
    if (this.frame === this.#wanted || status.playing) this.#wanted = null;

    // The timeline grows by leaps, so that its ruler can be read.
    const least = Math.max(status.last_frame + 1, SECONDS_IN_TIMELINE * this.rate);
    this.#isZoomed &&= !status.playing;
    if (!this.#isZoomed && (this.sight.start > 0 || this.sight.end < least)) {
      this.sight = { start: 0, end: status.last_frame < least / 2 ? least : least * 1.5 };
    }
  }

  /**
   * @override
   * @param {number} factor
   */
  zoom(factor, frame = this.frame) {
    this.#isZoomed = true;
    super.zoom(factor, frame);
  }

  /**
   * @override
   * @param {number} frame
   */
  seek(frame) {
    const wanted = Math.min(Math.max(frame, 0), this.status.last_frame);
    if (wanted !== this.#wanted || this.playing) this.ask("seek", wanted);
    this.#wanted = wanted;
  }

  /**
   * @override
   * @param {number} frame
   */
  scrub(frame) {
    this.seek(frame);
  }

  /**
   * @override
   * @param {number} frames
   */
  step(frames) {
    if (frames !== 1) {
      this.seek((this.#wanted ?? this.frame) + frames);
      return;
    }
    this.#wanted = null;
    this.ask("step");
  }

  /** @override */
  togglePlaying() {
    this.#wanted = null;
    this.ask(this.playing ? "pause" : "run");
  }

  /**
   * @override
   * @param {number} speed
   */
  setSpeed(speed) {
    this.ask("speed", speed);
  }
}
