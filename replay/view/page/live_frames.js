// The frames of a live run: the latest of those that the server has sent pictures of.

import { BlockReader } from "./block.js";
import { FrameData } from "./frame_data.js";

/** @import { Entry } from "./block.js" */

const MOST_ENTRIES = 1800;
const MOST_BYTES = 64e6;
const MOST_RANGES = 64;

/** A held channel that has changed in so few frames has only been set up. */
const SETTING_UP = 4;

export class LiveFrames extends FrameData {
  isLive = true;
  #seen = 0;
  /** For each slot, in how many pictures it had new rows.
   * @type {number[]} */
  #fresh = [];
  #bytes = 0;
  /** Each entry's size, in the order in which they came.
   * @type {Map<Entry, number>} */
  #sizes = new Map();

  /** @param {LiveRun} run */
  constructor({ frames_per_second, channels }) {
    const noFrames = () => ({ frames: 0, bridged: 0, ends: [] });
    const lane = () => ({
      state: false,
      events: noFrames(),
      differences: noFrames(),
      by_digest: false,
    });
    super({
      frames_per_second,
      compared: false,
      notes: [],
      runs: [
        {
          label: "live",
          lean: false,
          frame_count: 0,
          channels: channels.map((channel) => ({ ...channel, ...lane() })),
        },
      ],
      focus: 0,
      opening: 0,
      first_frame: 0,
      last_frame: 0,
      window_cut: false,
      stride: 0,
      command: "",
      gaps: [],
      blocks: [],
    });
  }

  /** For a new take, whose pictures do not build on those before. */
  restart() {
    this.reader = new BlockReader(this.reader.slots);
  }

  /** @param {Entry} entry */
  #drop(entry) {
    this.#bytes -= this.#sizes.get(entry) ?? 0;
    this.#sizes.delete(entry);
    this.entries.splice(this.entries.indexOf(entry), 1);
  }

  /**
   * How a channel is drawn depends on how often it has rows, which timeline.c counts for a trace.
   * @param {Entry} entry
   * @param {Entry | undefined} before
   */
  #tally({ contents }, before) {
    this.#seen++;
    for (const { data, slot } of this.main.channels.values()) {
      const { events, held } = data;
      const isFresh =
        contents[slot]?.series && !(held && contents[slot] === before?.contents[slot]);
      if (isFresh && (held || !before?.contents[slot]?.series)) events.ends.push(0, 0);
      if (isFresh) events.frames++;
      if (events.ends.length > 2 * MOST_RANGES) {
        events.frames *= MOST_RANGES / events.ends.length;
        events.ends.length = MOST_RANGES;
      }
      this.#fresh[slot] = (this.#fresh[slot] ?? 0) + Number(Boolean(isFresh));
      data.state = this.#fresh[slot] > Math.max(this.#seen / 2, held ? SETTING_UP : 0);
    }
  }

  /**
   * Returns the moment of the picture's frame.
   * @param {Uint8Array} block
   * @param {number} lastFrame of the run
   */
  add(block, lastFrame) {
    const [entry] = this.reader.read(block);
    const { entries } = this;
    while (entries.length && entries[entries.length - 1].frame > lastFrame) {
      this.#drop(entries[entries.length - 1]);
    }
    const before = entries[this.momentAt(entry.frame)];
    if (before?.frame === entry.frame) this.#drop(before);
    else this.#tally(entry, before);

    for (const oldest of this.#sizes.keys()) {
      if (entries.length < MOST_ENTRIES && this.#bytes < MOST_BYTES) break;
      this.#drop(oldest);
    }
    const moment = entries[0]?.frame < entry.frame ? this.momentAt(entry.frame) + 1 : 0;
    entries.splice(moment, 0, entry);
    this.#sizes.set(entry, block.length);
    this.#bytes += block.length;

    this.main.frameCount = lastFrame + 1;
    this.data.last_frame = lastFrame;
    this.revision++;
    return moment;
  }
}
