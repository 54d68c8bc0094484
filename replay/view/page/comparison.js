// One channel in one frame, over both runs: which rows belong together, and what is marked.
// The marks were made by the code that gave the verdict, so they follow its rules.

/** @import { FrameData } from "./frame_data.js" */

export class Comparison {
  /**
   * @param {FrameData} frameData
   * @param {string} name
   * @param {number} moment
   */
  constructor(frameData, name, moment) {
    this.tables = frameData.runs.map((run) => frameData.table(run, name, moment));
    this.isMarked = frameData.marks(name, moment);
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
