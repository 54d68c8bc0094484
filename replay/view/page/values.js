// The table of the frame's values: for each channel its rows, and the fields of the chosen one.

import { isRow, parsePath, rowPath, valuePath } from "./address.js";
import { isNumeric } from "./channel.js";
import { Comparison } from "./comparison.js";
import { element, patchChildren } from "./dom.js";
import { counted } from "./numbers.js";
import { mannerOf } from "./shapes.js";

/** @import { Channel, Table } from "./channel.js" */
/** @import { Player } from "./player.js" */

const KEYS_IN_PAGE = 32;
const VALUES_IN_PAGE = 32;
const MOST_RANKED = 4;

/** In characters, as in values.css. */
const COLUMN_WIDTHS = [12, 16, 24];

/**
 * What a button does is in its data, since the elements outlast the frame that made them.
 * @param {Attributes} attributes
 * @param {...Child} content
 */
function action(attributes, ...content) {
  return element("button", { type: "button", ...attributes }, ...content);
}

function mark() {
  return element("b", { class: "mark", title: "differs" }, "≠");
}

/** @param {Table | null} table */
function rowsText(table) {
  if (!table) return "–";
  const { max_rows, kind } = table.channel.data;
  if (max_rows === 1 && kind === "output" && table.count && table.kindName(0))
    return table.kindName(0);
  if (table.count < table.total) return `${table.count} of ${table.total} rows`;
  return table.count ? counted(table.count, "row") : "";
}

/**
 * The rows that are furthest from their twins, with bars to compare them by.
 * @param {Channel} channel
 * @param {Comparison} comparison
 * @param {RowGap[]} ranked
 */
function ranking({ name }, comparison, ranked) {
  const widest = ranked.find(({ size }) => size < Infinity)?.size || 1;
  const lines = ranked
    .slice(0, MOST_RANKED)
    .map(({ key, size, text }) =>
      action(
        { "data-ranked": name, "data-key": key },
        element("span", { class: "name" }, `${key} ${comparison.rowName(key)}`),
        element("progress", { value: Math.min(size / widest, 1), "aria-hidden": "true" }),
        element("span", {}, text),
      ),
    );
  return element("div", { class: "ranking" }, ...lines);
}

/**
 * Columns are of a few widths, so that they seldom move as the numbers change.
 * @param {HTMLElement[]} lines
 */
function columnWidth(lines) {
  const numbers = lines.flatMap((line) => [...line.querySelectorAll(".number")]);
  const longest = Math.max(...numbers.map((cell) => cell.textContent?.length ?? 0));
  return COLUMN_WIDTHS.find((width) => width >= longest) ?? COLUMN_WIDTHS.at(-1);
}

export class Values {
  root = element("section", { class: "values", "aria-label": "Values" });

  /** For long arrays, by "channel.field": the first index that is shown.
   * @type {Map<string, number>} */
  #firstIndexes = new Map();

  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    this.frameData = player.frameData;
    this.root.addEventListener("click", ({ target }) => {
      const pressed = target instanceof Element && target.closest("button");
      if (pressed) this.#act(pressed.dataset);
    });
    player.listenAtLeisure(() => this.#render());
  }

  /** @param {DOMStringMap} data */
  #act({ toggle, ranked, channel = ranked, key, plot, follow, array, index }) {
    const { player, frameData } = this;
    if (toggle && !player.open.delete(toggle)) player.open.add(toggle);
    if (channel && key !== undefined) player.chosenKeys.set(channel, key);
    if (plot) player.plotted = parsePath(frameData, plot);
    if (follow) player.followed = parsePath(frameData, follow);
    if (array) this.#firstIndexes.set(array, Number(index));
    player.changed();
  }

  #render() {
    const sections = this.frameData.names.flatMap((name) => {
      const channel = this.frameData.channel(name);
      const isUnused =
        channel?.data.kind === "override" && !channel.data.state && !channel.data.events.frames;
      return channel && !isUnused ? [this.#section(channel)] : [];
    });
    patchChildren(this.root, sections);

    // A row that was chosen elsewhere comes into sight.
    if (this.player.revealed === null || !this.root.isConnected) return;
    const section = sections.findIndex((made) => made.dataset.name === this.player.revealed);
    this.#reveal(this.root.children[section]);
    this.player.revealed = null;
  }

  /**
   * Scrolls the table alone, and never the page: to the section's top, or to its plotted value.
   * @param {Element | undefined} section
   */
  #reveal(section) {
    if (!section) return;
    const sight = this.root.getBoundingClientRect();
    const { top, bottom } = section.getBoundingClientRect();
    if (top >= sight.top && bottom <= sight.bottom) return;

    const plotted = section.querySelector("[data-plot][aria-pressed=true]");
    const overhang = (plotted?.getBoundingClientRect().bottom ?? top) - top - sight.height;
    this.root.scrollTop += top - sight.top + (overhang > 0 ? overhang + sight.height / 2 : 0);
  }

  /** @param {Channel} channel */
  #section(channel) {
    const { name } = channel;
    const comparison = new Comparison(this.frameData, name, this.player.moment);
    const isOpen = this.player.open.has(name);
    const table = this.frameData.table(this.frameData.main, name, this.player.moment);
    const heading = action(
      { class: "heading", "data-toggle": name, "aria-expanded": String(isOpen) },
      element("span", { class: "name" }, name),
      channel.data.kind === "input" && element("span", { class: "tag" }, "input"),
      comparison.differs && mark(),
      this.player.event.includes(name) && element("span", { class: "tag event" }, "◆ event"),
      element("span", { class: "count" }, rowsText(table)),
    );
    const attributes = {
      class: "channel",
      "data-name": name,
      "data-differs": comparison.differs,
      "data-empty": !table?.count,
    };
    return element("div", attributes, heading, ...(isOpen ? this.#body(channel, comparison) : []));
  }

  /**
   * @param {Channel} channel
   * @param {Comparison} comparison
   */
  #body(channel, comparison) {
    const keys = comparison.keys();
    if (keys.length === 0) {
      const why = comparison.tables.some(Boolean)
        ? "No rows in this frame."
        : "Not recorded in this frame.";
      return [element("p", { class: "empty" }, why)];
    }

    const chosen = this.player.chosenKeys.get(channel.name) ?? "";
    const ranked = comparison.ranked();
    const key = keys.includes(chosen) ? chosen : (ranked[0]?.key ?? keys[0]);
    return [
      ranked.length > 1 && ranking(channel, comparison, ranked),
      channel.data.max_rows > 1 && this.#keyButtons(channel, comparison, keys, key),
      this.#row(channel, comparison, key),
    ];
  }

  /**
   * @param {Channel} channel
   * @param {Comparison} comparison
   * @param {string[]} keys
   * @param {string} chosen
   */
  #keyButtons({ name }, comparison, keys, chosen) {
    const first = keys.indexOf(chosen) - (keys.indexOf(chosen) % KEYS_IN_PAGE);
    const end = first + KEYS_IN_PAGE;

    /** @type {(key: string | undefined, text: string) => Child} */
    const jump = (key, text) =>
      key !== undefined && action({ class: "jump", "data-channel": name, "data-key": key }, text);
    const buttons = keys.slice(first, end).map((key) => {
      const differs = comparison.rowDiffers(key);
      const attributes = {
        "data-channel": name,
        "data-key": key,
        "data-differs": differs,
        "data-followed": isRow(this.player.followed, name, key),
        title: comparison.kindName(key),
        "aria-pressed": String(key === chosen),
      };
      return action(attributes, key, differs && mark());
    });
    return element(
      "div",
      { class: "keys" },
      jump(keys[first - KEYS_IN_PAGE], `‹ ${first} before`),
      ...buttons,
      jump(keys[end], `${keys.length - end} more ›`),
      comparison.differs &&
        jump(
          keys.slice(end).find((key) => comparison.rowDiffers(key)),
          "next that differs",
        ),
    );
  }

  /**
   * @param {Channel} channel
   * @param {Comparison} comparison
   * @param {string} key
   */
  #row(channel, comparison, key) {
    const { frameData, player } = this;
    const path = rowPath(frameData, { channel: channel.name, key });
    const sides = frameData.runs.flatMap((run, place) => {
      const table = comparison.tables[place];
      return table || !run.lean ? [{ label: run.label, table, row: table?.find(key) ?? -1 }] : [];
    });
    const fields = new Map(
      sides.flatMap(({ table }) => table?.channel.fields.map((f) => [f.name, f]) ?? []),
    );

    const canFollow =
      ["body", "skeleton", "pin"].includes(mannerOf(channel) ?? "") &&
      !isRow(player.followed, channel.name, key);
    const head = element(
      "tr",
      {},
      element("th", {}, canFollow && action({ class: "jump", "data-follow": path }, "follow")),
      ...sides.map(({ label, row }) =>
        element(
          "th",
          {},
          frameData.runs.length > 1 && `${label}${row < 0 ? ": absent" : ""}`,
          row < 0 && comparison.rowDiffers(key) && mark(),
        ),
      ),
    );
    const lines = [...fields.values()].flatMap((field) =>
      this.#fieldLines(
        { channel: channel.name, key, field: field.name, index: 0 },
        field,
        comparison,
        sides,
      ),
    );
    return element(
      "table",
      { "data-width": columnWidth(lines) },
      (canFollow || frameData.runs.length > 1) && element("thead", {}, head),
      element("tbody", {}, ...lines),
    );
  }

  /**
   * A long array is shown a page at a time, from where it first differs.
   * @param {ValueAddress} address
   * @param {Field} field
   * @param {Comparison} comparison
   * @param {{ table: Table | null, row: number }[]} sides
   */
  #fieldLines(address, field, comparison, sides) {
    const array = `${address.channel}.${field.name}`;
    const differs = (/** @type {number} */ index) =>
      comparison.valueDiffers(address.key, field.name, index);
    const nextDiffering = (/** @type {number} */ from) => {
      for (let index = from; comparison.differs && index < field.count; index++) {
        if (differs(index)) return index - (index % VALUES_IN_PAGE);
      }
      return null;
    };

    const first = this.#firstIndexes.get(array) ?? nextDiffering(0) ?? 0;
    const end = Math.min(first + VALUES_IN_PAGE, field.count);
    const lines = [];
    for (let index = first; index < end; index++) {
      lines.push(this.#line({ ...address, index }, field, differs(index), sides));
    }
    if (field.count <= VALUES_IN_PAGE) return lines;

    /** @type {(index: number | null, text: string) => Child} */
    const jump = (index, text) =>
      index !== null &&
      index >= 0 &&
      index < field.count &&
      action({ class: "jump", "data-array": array, "data-index": index }, text);
    const pager = element(
      "td",
      { class: "pager", colspan: sides.length + 1 },
      jump(first - VALUES_IN_PAGE, `‹ ${first} before`),
      jump(end, `${field.count - end} more ›`),
      jump(nextDiffering(end), "next that differs"),
    );
    return [...lines, element("tr", {}, pager)];
  }

  /**
   * @param {ValueAddress} address
   * @param {Field} field
   * @param {boolean} differs
   * @param {{ table: Table | null, row: number }[]} sides
   */
  #line(address, field, differs, sides) {
    const { frameData, player } = this;
    const path = valuePath(frameData, address);
    const isPlotted = player.plotted !== null && valuePath(frameData, player.plotted) === path;
    const name = field.count > 1 ? `${field.name}[${address.index}]` : field.name;
    const cells = sides.map(({ table, row }) => {
      const own = table?.channel.field(field.name);
      const text =
        table && own && row >= 0 && address.index < own.count
          ? table.text(row, own, address.index)
          : "–";
      return element("td", { class: isNumeric(field) && !field.labels && "number" }, text);
    });

    const plot = { "data-plot": path, "aria-pressed": String(isPlotted), title: `Plot ${path}` };
    const heading = element(
      "th",
      { scope: "row" },
      differs && mark(),
      isNumeric(field) ? action(plot, name) : name,
      field.unit && element("span", { class: "unit" }, field.unit),
    );
    return element("tr", { "data-path": path, "data-differs": differs }, heading, ...cells);
  }
}
