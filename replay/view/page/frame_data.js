// The frames that the page holds, of one run or two. frame_data.h describes the bytes.
// A "moment" is the place of a frame among those that are held.

import { Channel, Table } from "./channel.js";

const NO_TABLE = 0xffffffff;
const FRAME_SIZE = Float64Array.BYTES_PER_ELEMENT;
const SLOT_SIZE = Uint32Array.BYTES_PER_ELEMENT;

/** @param {string} base64 */
function decode(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new DataView(bytes.buffer);
}

/** @typedef {{ label: string, lean: boolean, frameCount: number, channels: Map<string, Channel> }} Run */

export class FrameData {
  /** The table last made for each channel, since most of them last.
   * @type {Map<Channel, Table>} */
  #recent = new Map();

  /** @param {ReplayData} data */
  constructor(data) {
    this.data = data;
    this.index = decode(data.index);
    this.tables = decode(data.tables);

    let slots = 0;
    /** @type {Run[]} */
    this.runs = data.runs.map(({ label, lean, frame_count, channels }) => ({
      label,
      lean,
      frameCount: frame_count,
      channels: new Map(channels.map((channel) => [channel.name, new Channel(channel, slots++)])),
    }));
    this.firstMarksSlot = slots;
    if (data.compared) slots += this.runs[0].channels.size;

    const size = FRAME_SIZE + slots * SLOT_SIZE;
    this.entries = Array.from({ length: this.index.byteLength / size }, (_, place) => ({
      frame: this.index.getFloat64(place * size, true),
      slots: place * size + FRAME_SIZE,
    })).sort((a, b) => a.frame - b.frame);

    this.lastFrame = Math.max(...this.runs.map((run) => run.frameCount)) - 1;
    this.names = [...new Set(this.runs.flatMap((run) => [...run.channels.keys()]))];

    /** The run that is drawn solid, and the one that is a ghost beside it. */
    this.main = this.runs.filter((run) => !run.lean).at(-1) ?? this.runs[this.runs.length - 1];
    this.ghost = this.runs.find((run) => run !== this.main && !run.lean);
  }

  /**
   * As the main run has it, or else the other.
   * @param {string} name
   */
  channel(name) {
    return (
      this.main.channels.get(name) ?? this.runs.find((run) => run !== this.main)?.channels.get(name)
    );
  }

  /**
   * The last moment at or before a frame, or else the first.
   * @param {number} frame
   */
  momentAt(frame) {
    let low = 0;
    let high = this.entries.length - 1;
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (this.entries[middle].frame <= frame) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  /**
   * @param {Channel} channel
   * @param {number} moment
   * @param {number} slot
   */
  #read(channel, moment, slot) {
    const offset = this.index.getUint32(this.entries[moment].slots + slot * SLOT_SIZE, true);
    if (offset === NO_TABLE) return null;
    const recent = this.#recent.get(channel);
    return recent?.offset === offset ? recent : new Table(channel, this.tables, offset);
  }

  /**
   * Null if the run does not have the channel, or not in that frame.
   * @param {Run | undefined} run
   * @param {string} name
   * @param {number} moment
   */
  table(run, name, moment) {
    const channel = run?.channels.get(name);
    const table = channel ? this.#read(channel, moment, channel.slot) : null;
    if (table) this.#recent.set(table.channel, table);
    return table;
  }

  /**
   * Says whether a bit of a channel's marks is set. Null if it does not differ in that frame.
   * @param {string} name
   * @param {number} moment
   */
  marks(name, moment) {
    const channel = this.data.compared ? this.runs[0].channels.get(name) : undefined;
    const marks = channel && this.#read(channel, moment, this.firstMarksSlot + channel.slot);
    if (!marks) return null;
    return (/** @type {number} */ bit) =>
      Boolean((this.tables.getUint8(marks.start + (bit >> 3)) >> (bit & 7)) & 1);
  }

  /**
   * Where a channel differs, over all frames.
   * @param {string} name
   */
  differences(name) {
    const data = this.runs[0].channels.get(name)?.data;
    return data?.differences.frames ? data : null;
  }
}
