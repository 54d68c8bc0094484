// A run of frames, as block.h describes it. A slot's rows are decoded when they are first wanted.

import { decodeColumns } from "./columns.js";

/** @import { Channel } from "./channel.js" */

const [ABSENT, REPEATED, OF_TWIN, EMPTY] = [0, 1, 2, 3];
const CONTENT_BITS = 3;
const WORD = Uint32Array.BYTES_PER_ELEMENT;
const NUMBER = Float64Array.BYTES_PER_ELEMENT;
const NO_ROWS = { view: new DataView(new ArrayBuffer(0)), start: 0, count: 0, blob: 0 };

/** The rows that a block stores for one slot. */
class Series {
  /** @type {ReturnType<typeof decodeColumns> | undefined} */
  #decoded;
  length = 0;

  /**
   * @param {Uint8Array} encoded
   * @param {Channel} channel
   */
  constructor(encoded, channel) {
    this.encoded = encoded;
    this.channel = channel;
  }

  /** @param {number} place */
  entry(place) {
    this.#decoded ??= decodeColumns(this.encoded, this.channel, this.length);
    return { view: this.#decoded.view, ...this.#decoded.entries[place] };
  }
}

/** A slot's rows in a frame. Frames that repeat them, and their twin, have this same object. */
export class Content {
  /**
   * @param {Series | null} series
   * @param {number} place
   * @param {number} leftOut
   */
  constructor(series, place, leftOut) {
    this.series = series;
    this.place = place;
    this.leftOut = leftOut;
  }

  rows() {
    return this.series?.entry(this.place) ?? NO_ROWS;
  }
}

/** @typedef {{ frame: number, contents: (Content | null)[] }} Entry */

/** Reads blocks in the order in which they were written. */
export class BlockReader {
  /** @type {(Content | null)[]} */
  #latest = [];

  /** @param {{ channel: Channel, twin?: number }[]} slots */
  constructor(slots) {
    this.slots = slots;
  }

  /**
   * @param {Uint8Array} bytes
   * @returns {Entry[]}
   */
  read(bytes) {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const length = view.getUint32(0, true);
    const words = WORD + length * NUMBER;

    let end = words + this.slots.length * length * WORD;
    const series = this.slots.map(({ channel }) => {
      const start = end + WORD;
      end = start + view.getUint32(end, true);
      return new Series(bytes.subarray(start, end), channel);
    });

    return Array.from({ length }, (_, place) => {
      const contents = [...this.#latest];
      this.slots.forEach(({ twin = NaN }, slot) => {
        const word = view.getUint32(words + (slot * length + place) * WORD, true);
        const [kind, leftOut] = [word % 2 ** CONTENT_BITS, word >>> CONTENT_BITS];
        if (kind === ABSENT) contents[slot] = null;
        else if (kind === REPEATED) contents[slot] ??= null;
        else if (kind === OF_TWIN) contents[slot] = contents[twin];
        else if (kind === EMPTY) contents[slot] = new Content(null, 0, leftOut);
        else contents[slot] = new Content(series[slot], series[slot].length++, leftOut);
      });
      this.#latest = contents;
      return { frame: view.getFloat64(WORD + place * NUMBER, true), contents };
    });
  }
}

/**
 * A block as a page embeds it.
 * @param {string} base64
 */
export async function unpackBlock(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);

  const stream = new Response(bytes).body?.pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}
