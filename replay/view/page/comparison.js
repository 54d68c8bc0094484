// One channel in one frame, over both runs: which rows belong together, and what is marked.
// The marks were made by the code that gave the verdict, so they follow its rules.

import { isInDegrees, isNumeric } from "./channel.js";
import { gapText } from "./numbers.js";

/** @import { FrameData } from "./frame_data.js" */

const HALF_TURN = 180;

/**
 * The least turn between two angles or two quaternions, in degrees.
 * @param {number[]} a
 * @param {number[]} b
 * @param {Field} field
 */
function angleBetween(a, b, field) {
  if (a.length === 1) {
    const turn = Math.abs(a[0] - b[0]) * (isInDegrees(field) ? 1 : HALF_TURN / Math.PI);
    return HALF_TURN - Math.abs((turn % (2 * HALF_TURN)) - HALF_TURN);
  }

  // By the chord, since acos() loses small angles.
  const [p, q] = [a, b].map((parts) => parts.map((part) => part / Math.hypot(...parts)));
  const chords = [1, -1].map((sign) => Math.hypot(...p.map((part, at) => part - sign * q[at])));
  return (4 * Math.asin(Math.min(...chords) / 2) * HALF_TURN) / Math.PI;
}

export class Comparison {
  /**
   * @param {FrameData} frameData
   * @param {string} name
   * @param {number} moment
   */
  constructor(frameData, name, moment) {
    this.tables = frameData.runs.map((run) => frameData.table(run, name, moment));
    this.isMarked = frameData.marks(name, moment);
    this.labels = frameData.runs.map((run) => run.label);
  }

  get differs() {
    return this.isMarked !== null;
  }

  /** Of the rows of either run. */
  keys() {
    /** @type {Set<string>} */
    const keys = new Set();
    for (const table of this.tables) {
      for (let row = 0; table && row < table.count; row++) keys.add(table.key(row));
    }

    const isMerged = this.tables.every((table) => table && table.count < keys.size);
    return isMerged
      ? [...keys].sort(new Intl.Collator("en", { numeric: true }).compare)
      : [...keys];
  }

  /**
   * As the later run has it.
   * @param {string} key
   */
  kindName(key) {
    const table = this.tables.filter((side) => side && side.find(key) >= 0).at(-1);
    return table?.kindName(table.find(key));
  }

  /**
   * The label in its field `name`, such as a joint's, or else its kind; or "".
   * @param {string} key
   */
  rowName(key) {
    const table = this.tables.filter((side) => side && side.find(key) >= 0).at(-1);
    const field = table?.channel.field("name");
    if (table && field?.labels) return table.text(table.find(key), field);
    return (table && table.channel.data.max_rows > 1 && this.kindName(key)) || "";
  }

  /**
   * A field's values on each side, or null if a side lacks them.
   * @param {string} key
   * @param {string} name
   */
  #numbers(key, name) {
    const [a, b] = this.tables.map((table) => {
      const [row, field] = [table?.find(key) ?? -1, table?.channel.field(name)];
      return table && field && row >= 0 ? table.numbers(row, field) : null;
    });
    return a && b && a.length === b.length ? [a, b] : null;
  }

  /**
   * Of the value of an array that is furthest from its twin.
   * @param {string} key
   * @param {string} name
   */
  widestIndex(key, name) {
    const [a, b] = this.#numbers(key, name) ?? [[], []];
    const gaps = a.map((value, index) => Math.abs(value - b[index]));
    return gaps.reduce((widest, gap, index) => (gap > gaps[widest] ? index : widest), 0);
  }

  /**
   * @param {string} key
   * @param {Field | undefined} field
   * @returns {RowGap}
   */
  #gap(key, field) {
    const lacking = this.tables.findIndex((table) => (table?.find(key) ?? -1) < 0);
    if (lacking >= 0) return { key, size: Infinity, text: `only ${this.labels[1 - lacking]}` };
    const sides = field && this.#fieldDiffers(key, field) && this.#numbers(key, field.name);
    if (!sides) return { key, size: 0, text: "" };

    const [[a, b], { role }] = [sides, field];
    const gaps = a.map((value, index) => Math.abs(value - b[index]));
    let [size, unit] = [gaps.reduce((x, y) => Math.max(x, y)), field.unit];
    if (role === "position") size = Math.hypot(...gaps);
    if (role === "rotation") [size, unit] = [angleBetween(a, b, field), "degrees"];
    const text = `${role === "position" ? "" : `${field.name} `}${gapText(size, unit)} apart`;
    return { key, size: Number.isNaN(size) ? Infinity : size, role, text };
  }

  /**
   * The rows that differ, the furthest apart first. One field measures them all: the position if it
   * differs in any, else the rotation, else the first number that does.
   */
  ranked() {
    const keys = this.differs ? this.keys().filter((key) => this.rowDiffers(key)) : [];
    const channel = this.tables[0]?.channel;
    const numbers = channel?.fields.filter((f) => isNumeric(f) && f.type !== "bool" && !f.labels);
    const field = [channel?.role("position"), channel?.role("rotation"), ...(numbers ?? [])].find(
      (f) => f && keys.some((key) => this.#fieldDiffers(key, f)),
    );
    return keys.map((key) => this.#gap(key, field)).sort((a, b) => b.size - a.size || 0);
  }

  /**
   * @param {string} key
   * @param {Field} field
   */
  #fieldDiffers(key, field) {
    for (let index = 0; index < field.count; index++) {
      if (this.valueDiffers(key, field.name, index)) return true;
    }
    return false;
  }

  /**
   * Whether any of its values differs, or only one run has it.
   * @param {string} key
   */
  rowDiffers(key) {
    const [recorded, actual] = this.tables;
    if (!this.isMarked || !recorded || !actual) return false;

    const { bitsInRow } = recorded.channel;
    const row = recorded.find(key);
    if (row < 0) {
      return actual.find(key) >= 0 && this.isMarked(recorded.count * bitsInRow + actual.find(key));
    }
    for (let bit = 0; bit < bitsInRow; bit++) {
      if (this.isMarked(row * bitsInRow + bit)) return true;
    }
    return false;
  }

  /**
   * @param {string} key
   * @param {string} name
   * @param {number} index
   */
  valueDiffers(key, name, index) {
    const recorded = this.tables[0];
    if (!this.isMarked || !recorded) return false;

    const field = recorded.channel.field(name);
    const row = recorded.find(key);
    if (!field || row < 0 || index >= field.count) return false;
    return this.isMarked(row * recorded.channel.bitsInRow + field.bit + index);
  }
}
