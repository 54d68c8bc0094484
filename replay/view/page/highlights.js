// What leads the eye in the scene: the rows that differ most, an event, and the followed row.
// It is drawn last, and what is out of sight is pointed to from the edge.

import { isRow, rowPath } from "./address.js";
import { Comparison } from "./comparison.js";
import { eventPlaces } from "./events.js";
import { GHOST_DASH } from "./figures.js";
import { clamp } from "./numbers.js";
import { isScenery, mannerOf, shapeAt } from "./shapes.js";
import { color } from "./theme.js";
import { dot, moved } from "./vectors.js";

/** @import { Brush, Ink } from "./brush.js" */
/** @import { Channel } from "./channel.js" */
/** @import { Player } from "./player.js" */

const MOST_CALLOUTS = 2;
const RINGED_JOINTS = 4;
const APART_PIXELS = 14;
const RING = 9;
const STEM = 40;
const EDGE = 22;
const BUTTONS_HEIGHT = 40;

/**
 * Where a point is on the screen; or else the place on its edge, and the way to the point from there.
 * @param {Brush} brush
 * @param {Point} point
 */
function locate({ camera }, point) {
  const { width, height } = camera;
  const pixel = camera.project(point);
  if (pixel && pixel[0] >= 0 && pixel[0] <= width && pixel[1] >= 0 && pixel[1] <= height) {
    return { pixel, way: null };
  }

  const offset = moved(point, camera.center, -1);
  const [x, y] = pixel
    ? [pixel[0] - width / 2, pixel[1] - height / 2]
    : [dot(offset, camera.right), Math.abs(dot(offset, camera.forward))];
  const share = Math.min(
    (width / 2 - EDGE) / Math.abs(x),
    (height / 2 - EDGE - BUTTONS_HEIGHT) / Math.abs(y),
  );
  const length = Math.hypot(x, y);
  return { pixel: [width / 2 + x * share, height / 2 + y * share], way: [x / length, y / length] };
}

/** @typedef {{ point: Point, names: string[], words: string, ink: Ink, isBelow?: boolean }} Callout */

/**
 * A ring around a point, or an arrow towards it. Returns its pixel.
 * @param {Brush} brush
 * @param {Callout} callout
 */
function pointOut(brush, { point, ink }) {
  const { pixel, way } = locate(brush, point);
  const [x, y] = pixel;
  if (way) {
    const [u, v] = way.map((part) => part * RING);
    const tip = [x + 1.5 * u, y + 1.5 * v];
    brush.tracePixels([tip, [x - v, y + u], [x + v, y - u]], true);
    brush.paint({ ...ink, dash: [], fill: 1 });
  } else {
    brush.traceCircle(pixel, RING);
    brush.paint({ ...ink, width: 2 });
  }
  brush.reserve(pixel, RING);
  return pixel;
}

/**
 * Rows that have the same place and the same words share a name plate.
 * @param {Brush} brush
 * @param {Callout[]} callouts
 */
function drawCallouts(brush, callouts) {
  /** @type {Map<string, Callout>} */
  const merged = new Map();
  for (const callout of callouts) {
    const likeness = [callout.point, callout.words, callout.ink.color].join();
    const names = [...(merged.get(likeness)?.names ?? []), ...callout.names];
    merged.set(likeness, { ...callout, names });
  }

  const pixels = [...merged.values()].map((callout) => pointOut(brush, callout));
  [...merged.values()].forEach(({ names, words, ink, isBelow }, place) => {
    const [x, y] = pixels[place];
    const way = isBelow ? 1 : -1;
    const foot = brush.tag(names.join(" and ") + words, [x, y + way * STEM], way, ink.color);
    brush.tracePixels([[x, y + clamp(foot[1] - y, -RING, RING)], foot], false);
    brush.paint({ color: ink.color });
  });
}

/**
 * For both of a row's places, or for the one if they cannot be told apart. It joins them by a line.
 * @param {Brush} brush
 * @param {Player} player
 * @param {RowAddress} address
 * @param {string} name
 * @param {string} gap
 * @returns {Callout[]}
 */
function calloutsOf(brush, { frameData, moment }, address, name, gap) {
  const runs = [frameData.main, frameData.ghost];
  const [main, ghost] = runs.map((run) => shapeAt(frameData, run, address, moment));
  const [here, there] = [main, ghost].map((shape) => shape && locate(brush, shape.center).pixel);
  const isApart =
    !here || !there || Math.hypot(here[0] - there[0], here[1] - there[1]) > APART_PIXELS;
  const [now, recorded] = runs.map((run) => `, ${main && ghost ? "" : "only "}${run?.label}`);

  const ink = { color: color("differs") };
  const callouts = [];
  if (main && ghost) {
    brush.trace([main.center, ghost.center]);
    brush.paint({ ...ink, opacity: 0.7 });
  }
  if (main) {
    const words = `${isApart ? now : ""}${ghost && gap ? `: ${gap}` : ""}`;
    callouts.push({ point: main.center, names: [`≠ ${name}`], words, ink });
  }
  if (ghost && isApart) {
    const dashed = { color: color("ghost"), dash: GHOST_DASH };
    callouts.push({
      point: ghost.center,
      names: [name],
      words: recorded,
      ink: dashed,
      isBelow: true,
    });
  }
  return callouts;
}

/**
 * Rings as large as the joints' shares of the widest gap.
 * @param {Brush} brush
 * @param {Player} player
 * @param {string} channel
 * @param {RowGap[]} ranked
 */
function ringJoints(brush, { frameData, moment }, channel, ranked) {
  for (const { key, size } of ranked.slice(1, RINGED_JOINTS)) {
    const shape = shapeAt(frameData, frameData.main, { channel, key }, moment);
    const pixel = shape && brush.camera.project(shape.center);
    if (pixel) brush.traceCircle(pixel, RING * (size / ranked[0].size || 0));
    brush.paint({ color: color("differs"), width: 1.5 });
  }
}

/**
 * Of the channels that differed first, with held ones last: the followed row if it differs, or else the widest gap.
 * @param {Player} player
 * @param {Channel[]} channels
 */
export function leadingRows({ frameData, moment, followed }, channels) {
  const differing = channels
    .filter((channel) => channel.isPlaced && !channel.data.forecasts && !isScenery(channel))
    .map((channel) => ({ channel, comparison: new Comparison(frameData, channel.name, moment) }))
    .filter(({ comparison }) => frameData.ghost && comparison.differs)
    .sort((a, b) => frameData.compareOnsets(a.channel.name, b.channel.name))
    .sort((a, b) => Number(a.channel.data.held) - Number(b.channel.data.held));

  return differing.slice(0, MOST_CALLOUTS).flatMap(({ channel, comparison }) => {
    const ranked = comparison.ranked();
    const gap = ranked.find(({ key }) => isRow(followed, channel.name, key)) ?? ranked[0];
    if (!gap) return [];

    const address = { channel: channel.name, key: gap.key };
    const label = mannerOf(channel) === "pin" ? "" : comparison.rowName(gap.key);
    return [
      { channel, address, name: `${rowPath(frameData, address)} ${label}`.trim(), gap, ranked },
    ];
  });
}

/**
 * A wedge that points down at the followed row, from above whatever is drawn for it.
 * @param {Brush} brush
 * @param {Point} pixel
 */
export function drawFollowMarker(brush, [x, y]) {
  const SIZE = 6;
  const corners = [
    [x, y - SIZE],
    [x - SIZE, y - 2.5 * SIZE],
    [x + SIZE, y - 2.5 * SIZE],
  ];
  brush.tracePixels(corners, true);
  brush.paint({ color: color("scene"), width: 3 });
  brush.tracePixels(corners, true);
  brush.paint({ color: color("accent"), width: 0, fill: 1 });
}

/**
 * Returns the rows that it has named.
 * @param {Brush} brush
 * @param {Player} player
 * @param {Channel[]} channels those that are shown
 */
export function drawHighlights(brush, player, channels) {
  const rows = leadingRows(player, channels);
  const differences = rows.flatMap(({ channel, address, name, gap, ranked }) => {
    if (mannerOf(channel) === "skeleton") ringJoints(brush, player, channel.name, ranked);
    return calloutsOf(brush, player, address, name, gap.text);
  });
  const ink = { color: color("ink") };
  const events = eventPlaces(player).map(({ text, center }) => ({
    point: center,
    names: [`◆ ${text}`],
    words: "",
    ink,
  }));
  drawCallouts(brush, [...events, ...differences]);
  return rows.map(({ address }) => address);
}
