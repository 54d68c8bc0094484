// The frames that the page holds, of one run or two. frame_data.h says what the slots are.
// A "moment" is the place of a frame among those that are held.

import { BlockReader, unpackBlock } from "./block.js";
import { Channel, Table } from "./channel.js";

/** @import { Entry } from "./block.js" */

/** @typedef {{ label: string, lean: boolean, frameCount: number, channels: Map<string, Channel> }} Run */

const NO_FRAMES = { frames: 0, bridged: 0, ends: [] };

/** @type {ChannelData} */
const MARKS = {
  name: "",
  kind: "output",
  held: false,
  max_rows: Infinity,
  fields: [{ name: "bits", type: "u8", count: 1 }],
  widths: [1],
  state: false,
  events: NO_FRAMES,
  differences: NO_FRAMES,
  by_digest: false,
};

export class FrameData {
  /** The table last made for each channel, since most of them last.
   * @type {Map<Channel, Table>} */
  #recent = new Map();

  /** In order of their frames.
   * @type {Entry[]} */
  entries = [];

  /** Counts the changes to the entries, of which a page that is not live has none. */
  revision = 0;
  isLive = false;

  /** @param {ReplayData} data */
  static async unpack(data) {
    const frameData = new FrameData(data);
    const blocks = [];
    for (const block of data.blocks) blocks.push(frameData.reader.read(await unpackBlock(block)));
    frameData.entries = blocks.flat().sort((a, b) => a.frame - b.frame);
    return frameData;
  }

  /** @param {ReplayData} data */
  constructor(data) {
    this.data = data;

    let slot = 0;
    /** @type {Run[]} */
    this.runs = data.runs.map(({ label, lean, frame_count, channels }) => ({
      label,
      lean,
      frameCount: frame_count,
      channels: new Map(channels.map((channel) => [channel.name, new Channel(channel, slot++)])),
    }));
    this.firstMarksSlot = slot;

    const recorded = this.runs[0].channels;
    this.reader = new BlockReader([
      ...this.runs
        .flatMap((run) => [...run.channels.values()])
        .map((channel) => ({ channel, twin: recorded.get(channel.name)?.slot })),
      ...(data.compared ? [...recorded].map(() => ({ channel: new Channel(MARKS, slot++) })) : []),
    ]);
    this.names = [...new Set(this.runs.flatMap((run) => [...run.channels.keys()]))];

    /** The run that is drawn solid, and the one that is a ghost beside it. */
    this.main = this.runs.filter((run) => !run.lean).at(-1) ?? this.runs[this.runs.length - 1];
    this.ghost = this.runs.find((run) => run !== this.main && !run.lean);
  }

  get lastFrame() {
    return Math.max(this.runs[0].frameCount, this.runs[this.runs.length - 1].frameCount) - 1;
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
   * Null if the run does not have the channel, or not in that frame.
   * @param {Run | undefined} run
   * @param {string} name
   * @param {number} moment
   */
  table(run, name, moment) {
    const channel = run?.channels.get(name);
    const content = channel && this.entries[moment].contents[channel.slot];
    if (!channel || !content) return null;

    let table = this.#recent.get(channel);
    if (table?.content !== content)
      this.#recent.set(channel, (table = new Table(channel, content)));
    return table;
  }

  /**
   * What stands still stays, from the other run or the frame before, where the run itself has ended.
   * @param {string} name
   * @param {number} moment
   */
  lasting(name, moment) {
    return (
      this.table(this.main, name, moment) ??
      this.table(this.ghost, name, moment) ??
      this.table(this.main, name, Math.max(moment - 1, 0))
    );
  }

  /**
   * Says whether a bit of a channel's marks is set. Null if it does not differ in that frame.
   * @param {string} name
   * @param {number} moment
   */
  marks(name, moment) {
    const channel = this.data.compared ? this.runs[0].channels.get(name) : undefined;
    const marks = channel && this.entries[moment].contents[this.firstMarksSlot + channel.slot];
    if (!marks) return null;

    const { view, start } = marks.rows();
    return (/** @type {number} */ bit) =>
      Boolean((view.getUint8(start + (bit >> 3)) >> (bit & 7)) & 1);
  }

  /**
   * Orders channels by the frames in which they first differ.
   * @param {string} a
   * @param {string} b
   */
  compareOnsets(a, b) {
    const [first, second] = [a, b].map((n) => this.differences(n)?.differences.ends[0] ?? Infinity);
    return first === second ? 0 : first - second;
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
