// Decodes a channel's rows over a run of frames. "Columns" in docs/trace-format.md is the format.

/** @import { Channel } from "./channel.js" */

const PLANE_COUNT = 0b1111;
const SECOND_ORDER = 16;
const MOST_PLANES = 8;
const WORD = 4;
const CARRY = 2 ** 32;

/** @typedef {{ offset: number, width: number }} Column */

/** An entry is a frame, a count of rows and the size of a blob. */
const ENTRY = { size: 16, count: 8, blobSize: 12 };
const ENTRY_COLUMNS = [
  { offset: 0, width: 8 },
  { offset: ENTRY.count, width: 4 },
  { offset: ENTRY.blobSize, width: 4 },
];

class Stream {
  #at = 0;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.bytes = bytes;
  }

  /** @param {number} size */
  take(size) {
    this.#at += size;
    return this.bytes.subarray(this.#at - size, this.#at);
  }
}

/**
 * Four planes as one word for each row.
 * @param {Uint8Array[]} planes
 * @param {number} count
 */
function joined(planes, count) {
  const words = new Uint32Array(count);
  planes.forEach((plane, place) => {
    for (let row = 0; row < count; row++) words[row] |= plane[row] << (8 * place);
  });
  return words;
}

/**
 * Sums a column's residuals into its rows. It counts in two words, since BigInt is slow.
 * @param {Uint8Array} rows
 * @param {Uint32Array} starts of the rows, in the order of the residuals
 * @param {Column & { first: Uint8Array, planes: Uint8Array[], isSecondOrder: boolean }} column
 */
function fillColumn(rows, starts, { offset, width, first, planes, isSecondOrder }) {
  const lows = joined(planes.slice(0, WORD), starts.length);
  const highs = joined(planes.slice(WORD), starts.length);
  const start = new Uint32Array(2);
  new Uint8Array(start.buffer).set(first);

  let [low, high] = start;
  let [stepLow, stepHigh] = [0, 0];
  for (let row = 0; row < starts.length; row++) {
    if (!isSecondOrder) stepLow = stepHigh = 0;
    const sign = -(lows[row] & 1);
    stepLow += (((lows[row] >>> 1) | (highs[row] << 31)) ^ sign) >>> 0;
    stepHigh = (stepHigh + ((highs[row] >>> 1) ^ sign) + Number(stepLow >= CARRY)) | 0;
    stepLow >>>= 0;
    low += stepLow;
    high = (high + stepHigh + Number(low >= CARRY)) | 0;
    low >>>= 0;

    const at = starts[row] + offset;
    for (let byte = 0; byte < width; byte++) {
      rows[at + byte] = (byte < WORD ? low : high) >>> (8 * (byte % WORD));
    }
  }
}

/**
 * @param {Stream} stream
 * @param {Uint8Array} rows
 * @param {Uint32Array} starts
 * @param {Column[]} columns
 */
function readMatrix(stream, rows, starts, columns) {
  if (starts.length === 0) return;

  const descriptors = stream.take(columns.length);
  const parts = columns.map(({ offset, width }, place) => ({
    offset,
    width,
    first: stream.take(width),
    planes: /** @type {Uint8Array[]} */ ([]),
    isSecondOrder: Boolean(descriptors[place] & SECOND_ORDER),
  }));
  for (let plane = 0; plane < MOST_PLANES; plane++) {
    parts.forEach(({ planes }, place) => {
      if (plane < (descriptors[place] & PLANE_COUNT)) planes.push(stream.take(starts.length));
    });
  }
  for (const part of parts) fillColumn(rows, starts, part);
}

/** @param {Field[]} fields */
function columnsOf(fields) {
  return fields.flatMap((field) => {
    const width = field.type === "text" ? 1 : field.type === "bytes" ? WORD : field.width;
    const length = (field.count * field.width) / width;
    return Array.from({ length }, (_, place) => ({ offset: field.offset + place * width, width }));
  });
}

/**
 * Where each row begins, with every row after that of the same identity in the entry before.
 * @param {SeriesEntry[]} entries
 * @param {number} rowSize
 * @param {(start: number, place: number) => string | number} identify
 */
function inTrackOrder(entries, rowSize, identify) {
  /** @type {number[][]} */
  const tracks = [];
  /** @type {Map<string | number, number[]>} */
  let previous = new Map();
  for (const { start, count } of entries) {
    const current = new Map();
    for (let place = 0; place < count; place++) {
      const identity = identify(start + place * rowSize, place);
      let track = previous.get(identity);
      if (!track) tracks.push((track = []));
      track.push(start + place * rowSize);
      current.set(identity, track);
    }
    previous = current;
  }
  return Uint32Array.from(tracks.flat());
}

/**
 * @param {Stream} stream
 * @param {number} length
 * @param {number} rowSize
 */
function readEntries(stream, length, rowSize) {
  const bytes = new Uint8Array(length * ENTRY.size);
  const starts = Uint32Array.from({ length }, (_, place) => place * ENTRY.size);
  readMatrix(stream, bytes, starts, ENTRY_COLUMNS);

  const view = new DataView(bytes.buffer);
  let [size, blobSize] = [0, 0];
  const entries = Array.from(starts, (at) => {
    const entry = { start: size, count: view.getUint32(at + ENTRY.count, true), blob: blobSize };
    size += entry.count * rowSize;
    blobSize += view.getUint32(at + ENTRY.blobSize, true);
    return entry;
  });
  for (const entry of entries) entry.blob += size;
  return { entries, size, blobSize };
}

/**
 * The packed rows of all entries and then their blobs, and where each entry's are.
 * @param {Uint8Array} encoded
 * @param {Channel} channel
 * @param {number} entryCount
 */
export function decodeColumns(encoded, { fields, keys, data, rowSize }, entryCount) {
  const stream = new Stream(encoded);
  const { entries, size, blobSize } = readEntries(stream, entryCount, rowSize);
  const rows = new Uint8Array(size + blobSize);
  const isKey = (/** @type {Field} */ field) => data.kind === "output" && keys.includes(field);
  const keyColumns = columnsOf(fields.filter(isKey));

  let starts = inTrackOrder(entries, rowSize, (_, place) => place);
  if (keyColumns.length) {
    readMatrix(stream, rows, starts, keyColumns);
    starts = inTrackOrder(entries, rowSize, (start) => {
      let identity = "";
      for (const { offset, width } of keyColumns) {
        for (let at = start + offset; at < start + offset + width; at++) {
          identity += String.fromCharCode(rows[at]);
        }
      }
      return identity;
    });
  }
  readMatrix(stream, rows, starts, columnsOf(fields.filter((field) => !isKey(field))));
  rows.set(stream.take(blobSize), size);
  return { view: new DataView(rows.buffer), entries };
}
