// The rows of the event that the reader has jumped to, and where in the scene they belong.

import { rowPath } from "./address.js";
import { mannerOf, whereabouts } from "./shapes.js";

/** @import { Table } from "./channel.js" */
/** @import { FrameData } from "./frame_data.js" */
/** @import { Player } from "./player.js" */

const MOST_MARKED = 6;

/**
 * The rows that make a frame an event of a channel: of a held one, those that are new if any are.
 * @param {FrameData} frameData
 * @param {string} name
 * @param {number} moment
 */
export function eventRows(frameData, name, moment) {
  const run = [frameData.main, frameData.ghost].find(
    (r) => frameData.table(r, name, moment)?.count,
  );
  const table = frameData.table(run, name, moment);
  if (!table) return [];

  const before = table.channel.data.held && moment ? frameData.table(run, name, moment - 1) : null;
  const rows = Array.from({ length: table.count }, (_, row) => ({ table, row }));
  const added = rows.filter(({ row }) => before && before.find(table.key(row)) < 0);
  return added.length ? added : rows;
}

/**
 * The row itself if it has a place; else a body whose key it shares, by that field's name.
 * @param {FrameData} frameData
 * @param {Table} table
 * @param {number} row
 * @returns {RowAddress[]} the best first
 */
export function subjectsOf(frameData, table, row) {
  const bodies = frameData.names.flatMap((name) => {
    const channel = frameData.channel(name);
    const isBody = channel && mannerOf(channel) === "body" && channel.keys.length === 1;
    const field = isBody && table.channel.field(channel.keys[0].name);
    return field ? [{ channel: name, key: table.text(row, field) }] : [];
  });
  return [{ channel: table.channel.name, key: table.key(row) }, ...bodies];
}

/**
 * An event that has no place of its own is taken to be about the followed row.
 * @param {Player} player
 */
export function eventPlaces({ frameData, moment, event, followed }) {
  const rows = event.flatMap((name) => eventRows(frameData, name, moment).slice(0, MOST_MARKED));
  return rows.flatMap(({ table, row }) => {
    const subjects = subjectsOf(frameData, table, row);
    const text = [rowPath(frameData, subjects[0]), table.kindName(row)].filter(Boolean).join(": ");
    for (const address of followed ? [...subjects, followed] : subjects) {
      const center = whereabouts(frameData, address, moment)?.center;
      if (center) return [{ text, address, center }];
    }
    return [];
  });
}
