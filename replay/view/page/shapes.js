// From rows to geometry, by the roles of their fields alone.

import { isInDegrees } from "./channel.js";
import { between } from "./vectors.js";

/** @import { Channel, Table } from "./channel.js" */
/** @import { FrameData, Run } from "./frame_data.js" */

const FRAMES_OF_A_BODY = 5;

/** @type {WeakMap<Table, Shape[]>} */
const knownShapes = new WeakMap();
/** @type {WeakMap<Table, Mesh>} */
const knownMeshes = new WeakMap();

/**
 * False for NaN, and for what a simulation that has blown up gives just before that.
 * @param {number} coordinate
 */
function isDrawable(coordinate) {
  const FURTHEST = 1e18;
  return Math.abs(coordinate) < FURTHEST;
}

/**
 * @param {Table} table
 * @param {number} row
 * @param {Field | undefined} field
 */
function pointOf(table, row, field) {
  if (!field) return null;
  const [x, y, z = 0] = table.numbers(row, field);
  return [x, y, z];
}

/**
 * @param {Table} table
 * @param {number} row
 */
function rotationOf(table, row) {
  const field = table.channel.role("rotation");
  if (!field) return null;

  const numbers = table.numbers(row, field);
  return isInDegrees(field) ? [(numbers[0] * Math.PI) / 180] : numbers;
}

/**
 * Null if the row has no place that can be drawn.
 * @param {Table} table
 * @param {number} row
 * @returns {Shape | null}
 */
function shapeOf(table, row) {
  const { channel } = table;
  const [position, min, max] = ["position", "box_min", "box_max"].map((role) =>
    pointOf(table, row, channel.role(role)),
  );
  const box = min && max && [...min, ...max].every(isDrawable) ? { min, max } : null;
  const center = position ?? (box && between(box.min, box.max, 0.5));
  if (!center?.every(isDrawable)) return null;

  const parent = channel.role("parent");
  const ahead = channel.role("ahead");
  const keyLabels = channel.keys[0]?.labels;
  return {
    key: table.key(row),
    kind: channel.kindField ? Math.abs(table.number(row, channel.kindField)) : 0,
    kindName: table.kindName(row),
    center,
    hasPosition: position !== null,
    box,
    rotation: rotationOf(table, row),
    parent: parent ? (keyLabels?.[table.number(row, parent)] ?? table.text(row, parent)) : null,
    ahead: ahead ? table.number(row, ahead) : 0,
  };
}

/** @param {Table | null} table */
export function shapesOf(table) {
  if (!table?.channel.isPlaced) return [];

  const shapes =
    knownShapes.get(table) ??
    Array.from({ length: table.count }, (_, row) => shapeOf(table, row) ?? []).flat();
  knownShapes.set(table, shapes);
  return shapes;
}

/**
 * @param {FrameData} frameData
 * @param {Run | undefined} run
 * @param {RowAddress} address
 * @param {number} moment
 */
export function shapeAt(frameData, run, { channel, key }, moment) {
  const table = frameData.table(run, channel, moment);
  const row = table ? table.find(key) : -1;
  return table && row >= 0 ? shapeOf(table, row) : null;
}

/**
 * Where to look for a row: at its ghost, if in the run itself it is gone or has no place.
 * @param {FrameData} frameData
 * @param {RowAddress} address
 * @param {number} moment
 */
export function whereabouts(frameData, address, moment) {
  return (
    shapeAt(frameData, frameData.main, address, moment) ??
    shapeAt(frameData, frameData.ghost, address, moment)
  );
}

/** @param {Table | null} table */
export function meshOf(table) {
  const field = table?.channel.role("vertices");
  if (!table || !field) return null;

  let mesh = knownMeshes.get(table);
  if (!mesh) {
    const { kindField } = table.channel;
    const rows = { length: table.count };
    mesh = {
      corners: field.count / 3,
      numbers: Float64Array.from({ length: table.count * field.count }, (_, at) =>
        table.number(Math.floor(at / field.count), field, at % field.count),
      ),
      kinds: Uint16Array.from(rows, (_, row) => (kindField ? table.number(row, kindField) : 0)),
    };
    knownMeshes.set(table, mesh);
  }
  return mesh;
}

/**
 * @param {Mesh} mesh
 * @param {number} row
 */
export function meshCorners({ corners, numbers }, row) {
  const points = [];
  for (let at = row * corners * 3; points.length < corners; at += 3) {
    points.push([numbers[at], numbers[at + 1], numbers[at + 2]]);
  }
  return points;
}

/**
 * How a channel is drawn, if at all.
 * @param {Channel} channel
 * @returns {"mesh" | "wall" | "forecast" | "skeleton" | "pin" | "body" | null}
 */
export function mannerOf(channel) {
  if (channel.data.kind !== "output" && channel.data.kind !== "input") return null;
  if (channel.role("vertices")) return "mesh";
  if (!channel.isPlaced) return null;
  if (channel.data.forecasts) return "forecast";
  if (!channel.role("position")) return channel.data.state || !channel.data.held ? "body" : "wall";
  if (channel.role("box_min")) return "body";
  if (channel.role("parent")) return "skeleton";

  // What is published frame after frame moves. What is put down once, or flashes by, marks a place.
  const { state, held, max_rows, events } = channel.data;
  const lasts = events.frames > (events.ends.length / 2) * FRAMES_OF_A_BODY;
  return state || (held ? max_rows === 1 : lasts) ? "body" : "pin";
}

/** @param {Channel} channel */
export function isScenery(channel) {
  return mannerOf(channel) === "mesh" || mannerOf(channel) === "wall";
}
