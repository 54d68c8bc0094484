// A channel of one run: the layout of its packed rows, and their values.

import { floatText } from "./numbers.js";

/** @import { Content } from "./block.js" */

/** @type {Record<string, (view: DataView, at: number) => number | bigint>} */
const READERS = {
  bool: (view, at) => view.getUint8(at),
  i8: (view, at) => view.getInt8(at),
  u8: (view, at) => view.getUint8(at),
  i16: (view, at) => view.getInt16(at, true),
  u16: (view, at) => view.getUint16(at, true),
  i32: (view, at) => view.getInt32(at, true),
  u32: (view, at) => view.getUint32(at, true),
  i64: (view, at) => view.getBigInt64(at, true),
  u64: (view, at) => view.getBigUint64(at, true),
  f32: (view, at) => view.getFloat32(at, true),
  f64: (view, at) => view.getFloat64(at, true),
};

/**
 * As field_in_unit() in proto/core/schema.c.
 * @param {number} steps
 * @param {number} scale
 */
function inUnit(steps, scale) {
  return Number.isSafeInteger(1 / scale) ? steps / (1 / scale) : steps * scale;
}

/** @param {Field} field */
export function isNumeric(field) {
  return field.type in READERS;
}

/** @param {Field} field an angle */
export function isInDegrees(field) {
  return field.count === 1 && /^(deg|°)/i.test(field.unit ?? "");
}

export class Channel {
  /**
   * @param {ChannelData} data
   * @param {number} slot
   */
  constructor(data, slot) {
    this.data = data;
    this.name = data.name;
    this.slot = slot;
    this.lastFound = 0;
    this.rowSize = 0;
    this.bitsInRow = 1;

    /** @type {Field[]} */
    this.fields = data.fields.map((field, place) => {
      const width = data.widths[place];
      const laid = { ...field, width, offset: this.rowSize, bit: this.bitsInRow };
      this.rowSize += width * field.count;
      this.bitsInRow += field.count;
      return laid;
    });

    /** In the order of a path. */
    this.keys = ["key", "ahead"].flatMap((role) => this.fields.filter((f) => f.role === role));
    this.kindField = this.fields.find((field) => field.labels && !field.role && field.count === 1);
  }

  /** @param {string} name */
  field(name) {
    return this.fields.find((field) => field.name === name);
  }

  /** @param {string} role */
  role(role) {
    return this.fields.find((field) => field.role === role);
  }

  get valueCount() {
    return this.fields.reduce((sum, field) => sum + field.count, 0);
  }

  /** Whether its rows have a place in the scene, other than by their vertices. */
  get isPlaced() {
    return Boolean(this.role("position") ?? (this.role("box_min") && this.role("box_max")));
  }
}

/** The rows of a channel in one frame. */
export class Table {
  /** @type {Map<string, number> | undefined} */
  #rows;

  /**
   * @param {Channel} channel
   * @param {Content} content
   */
  constructor(channel, content) {
    const { view, start, count, blob } = content.rows();
    this.channel = channel;
    this.content = content;
    this.view = view;
    this.start = start;
    this.blob = blob;
    this.count = count;
    this.total = count + content.leftOut;
  }

  /**
   * @param {number} row
   * @param {Field} field
   * @param {number} index
   */
  #at(row, field, index) {
    return this.start + row * this.channel.rowSize + field.offset + index * field.width;
  }

  /**
   * @param {number} row
   * @param {Field} field
   */
  number(row, field, index = 0) {
    const stored = Number(READERS[field.type]?.(this.view, this.#at(row, field, index)));
    return field.scale ? inUnit(stored, field.scale) : stored;
  }

  /**
   * @param {number} row
   * @param {Field} field
   */
  numbers(row, field) {
    return Array.from({ length: field.count }, (_, index) => this.number(row, field, index));
  }

  /**
   * Just as dump writes it.
   * @param {number} row
   * @param {Field} field
   */
  text(row, field, index = 0) {
    const at = this.#at(row, field, index);
    if (field.type === "text") return this.#characters(at, field.width);
    if (field.type === "bytes") return this.#hex(at);

    if (field.scale) return floatText(this.number(row, field, index), false);

    const value = READERS[field.type](this.view, at);
    if (field.type.startsWith("f")) return floatText(Number(value), field.type === "f32");
    return field.labels?.[Number(value)] ?? String(field.type === "bool" ? Boolean(value) : value);
  }

  /**
   * @param {number} at
   * @param {number} width
   */
  #characters(at, width) {
    const bytes = new Uint8Array(this.view.buffer, at, width);
    const end = bytes.indexOf(0);
    const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
    return decoder.decode(end < 0 ? bytes : bytes.subarray(0, end));
  }

  /** @param {number} slot */
  #hex(slot) {
    const LONGEST = 4096;
    const offset = this.view.getUint32(slot, true);
    const size = this.view.getUint32(slot + Uint32Array.BYTES_PER_ELEMENT, true);
    const bytes = new Uint8Array(this.view.buffer, this.blob + offset, Math.min(size, LONGEST));
    const digits = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
    return size > LONGEST ? `${digits}… (${size} bytes)` : digits;
  }

  /**
   * What tells a row from the others. Inputs are compared by their place, even if they have keys.
   * @param {number} row
   */
  key(row) {
    const { keys, data } = this.channel;
    if (keys.length === 0 || data.kind !== "output") return String(row);
    return keys.map((field) => this.text(row, field)).join(",");
  }

  /**
   * The row with that key, or -1. It is most often where the last one was found.
   * @param {string} key
   */
  find(key) {
    const guess = this.channel.lastFound;
    if (!this.#rows && guess < this.count && this.key(guess) === key) return guess;

    this.#rows ??= new Map(Array.from({ length: this.count }, (_, row) => [this.key(row), row]));
    this.channel.lastFound = this.#rows.get(key) ?? guess;
    return this.#rows.get(key) ?? -1;
  }

  /**
   * The label of its first labeled field, which often says what a row is; or "".
   * @param {number} row
   */
  kindName(row) {
    return this.channel.kindField ? this.text(row, this.channel.kindField) : "";
  }
}
