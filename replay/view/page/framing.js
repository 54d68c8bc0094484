// Where the camera starts: what there is to see, which row to follow, and from how far.

import { Camera } from "./camera.js";
import {
  isScenery,
  mannerOf,
  meshCorners,
  meshOf,
  shapeAt,
  shapesOf,
  whereabouts,
} from "./shapes.js";
import { CAR_LENGTH, isVehicle } from "./silhouettes.js";
import { between, distance, including } from "./vectors.js";

/** @import { Channel, Table } from "./channel.js" */
/** @import { Player } from "./player.js" */
/** @import { FrameData } from "./frame_data.js" */

const SAMPLES = 40;
const SECONDS_IN_SIGHT = 5;
const FIGURES_IN_SIGHT = 2.8;
const FIGURES_IN_PLAY = 3.4;
const CARS_IN_SIGHT = 22;
const LEVEL_PARTS = 4;
const STRIP_ASPECT = 5;
const STRIP_MARGIN = 1.25;
const OVER_THE_SHOULDER = 0.75;

/** @param {FrameData} frameData */
export function drawnChannels(frameData) {
  return frameData.names.flatMap((name) => {
    const channel = frameData.channel(name);
    const isStored = channel && (!frameData.main.lean || channel.data.kind === "input");
    const hasRows = frameData.runs.some((run) => {
      const data = run.channels.get(name)?.data;
      return data && (data.state || data.events.frames > 0);
    });
    return isStored && (hasRows || frameData.isLive) && mannerOf(channel) ? [channel] : [];
  });
}

/** @param {FrameData} frameData */
function sampledMoments(frameData) {
  const last = frameData.entries.length - 1;
  return Array.from({ length: SAMPLES + 1 }, (_, place) => Math.round((last * place) / SAMPLES));
}

/**
 * Around the scenery, and around everything. The recorded run is the likelier to be sane.
 * @param {FrameData} frameData
 * @param {Channel[]} channels
 */
export function sceneBounds(frameData, channels, moments = sampledMoments(frameData)) {
  /** @type {(Box | null)[]} */
  let [scenery, rest] = [null, null];
  for (const channel of channels) {
    const tables = moments.map(
      (at) =>
        frameData.table(frameData.ghost, channel.name, at) ??
        frameData.table(frameData.main, channel.name, at),
    );
    for (const table of new Set(tables)) {
      const mesh = meshOf(table);
      const points = mesh
        ? Array.from(mesh.kinds, (_, row) => meshCorners(mesh, row)).flat()
        : shapesOf(table).flatMap(({ box, center }) => (box ? [box.min, box.max] : [center]));
      if (isScenery(channel)) scenery = points.reduce(including, scenery);
      else rest = points.reduce(including, rest);
    }
  }
  return { scenery, all: (scenery ? [scenery.min, scenery.max] : []).reduce(including, rest) };
}

/**
 * @param {Table | null} table
 * @param {string} key
 */
function isPlayer(table, key) {
  const labeled = table?.channel.fields.filter((field) => field.labels) ?? [];
  return labeled.some((field) => /(^|_)player$/i.test(table?.text(table.find(key), field) ?? ""));
}

/**
 * The row of the first difference, or the one with the same key; else the first that moves, unless
 * another of its channel is labeled as the player.
 * @param {Player} player
 * @param {RowAddress | null} differing
 * @returns {RowAddress | null}
 */
export function chooseSubject({ frameData, moment }, differing) {
  const outputs = drawnChannels(frameData).filter(({ data }) => data.kind === "output");
  const channels = ["body", "skeleton", "pin"].flatMap((manner) =>
    outputs.filter((channel) => mannerOf(channel) === manner),
  );
  const origin = differing && frameData.channel(differing.channel);
  const related = channels.filter(
    (channel) => mannerOf(channel) === "body" && channel.keys[0]?.name === origin?.keys[0]?.name,
  );
  const own = related.filter(({ name }) => [origin?.name, origin?.data.forecasts].includes(name));
  for (const channel of differing ? [...own, ...related] : []) {
    const key = differing?.key.split(",").slice(0, channel.keys.length).join() || "0";
    if (whereabouts(frameData, { channel: channel.name, key }, moment)) {
      return { channel: channel.name, key };
    }
  }

  for (const at of [moment, ...sampledMoments(frameData)]) {
    for (const { name } of channels) {
      const table = frameData.table(frameData.main, name, at);
      const shape = shapesOf(table).find(({ key }) => isPlayer(table, key)) ?? shapesOf(table)[0];
      if (shape) return { channel: name, key: shape.key };
    }
  }
  return null;
}

/**
 * In units a second, when it goes at a good pace.
 * @param {Player} player
 * @param {RowAddress} subject
 */
function paceOf({ frameData, rate }, subject) {
  const paces = sampledMoments(frameData).flatMap((moment) => {
    const earlier = Math.max(moment - 1, 0);
    const [from, to] = [earlier, moment].map((at) =>
      shapeAt(frameData, frameData.ghost ?? frameData.main, subject, at),
    );
    const frames = frameData.entries[moment].frame - frameData.entries[earlier].frame;
    return from && to && frames ? [(distance(from.center, to.center) * rate) / frames] : [];
  });
  return paces.sort((a, b) => a - b)[Math.floor(paces.length * 0.75)] ?? 0;
}

/**
 * The joints of a skeleton that a point is in the midst of, if there is one.
 * @param {Player} player
 * @param {Point} center
 */
export function figureAround({ frameData, moment }, center) {
  for (const channel of drawnChannels(frameData).filter((c) => mannerOf(c) === "skeleton")) {
    const table = frameData.table(frameData.main, channel.name, moment);
    const joints = shapesOf(table).map((joint) => joint.center);
    const box = joints.reduce(including, null);
    const middle = box && between(box.min, box.max, 0.5);
    if (middle && distance(middle, center) < sizeOf(joints)) return joints;
  }
  return [];
}

/** @param {Point[]} points */
function sizeOf(points) {
  const box = points.reduce(including, null);
  return box ? distance(box.min, box.max) : 0;
}

/**
 * The width of a long and narrow flat level; 0 for any other.
 * @param {Box | null} scenery
 */
function stripWidth(scenery) {
  const sizes = scenery ? [0, 1].map((axis) => scenery.max[axis] - scenery.min[axis]) : [0];
  return Math.min(...sizes) * STRIP_ASPECT < Math.max(...sizes) ? Math.min(...sizes) : 0;
}

/**
 * Centers the camera on a point. Along an axis on which a flat level fits the screen, it rests.
 * @param {Camera} camera
 * @param {Point} point
 * @param {Box | null} level
 */
export function centerOn(camera, point, level) {
  camera.center = [...point];
  if (!camera.flat || !level) return;

  [camera.width, camera.height].forEach((pixels, axis) => {
    const half = pixels / camera.scale / 2;
    const middle = (level.min[axis] + level.max[axis]) / 2;
    const isAllInSight = level.max[axis] - middle <= half && Math.abs(point[axis] - middle) < half;
    if (isAllInSight) camera.center[axis] = middle;
  });
}

/**
 * @param {Channel[]} channels
 * @param {Box | null} bounds
 */
export function makeCamera(channels, bounds) {
  const places = channels.flatMap(
    (channel) => channel.role("position") ?? channel.role("box_min") ?? [],
  );
  const isLevel = !bounds || bounds.min[2] === bounds.max[2];
  const camera = new Camera(places.length ? places.every(({ count }) => count === 2) : isLevel);

  // Games that count in pixels count down the screen.
  camera.turned = camera.flat && places.some(({ unit }) => /^(px|pixels?)$/.test(unit ?? ""));
  return camera;
}

/**
 * Puts the camera at a good distance from the followed row, or else takes in everything.
 * @param {Camera} camera
 * @param {Player} player
 * @param {{ scenery: Box | null, all: Box | null }} bounds
 */
export function frameSubject(camera, player, { scenery, all }) {
  const { frameData, followed, moment } = player;
  if (all) camera.fit(all);
  const shape = followed && whereabouts(frameData, followed, moment);
  if (!followed || !shape) return;

  const hull = shape.box ? distance(shape.box.min, shape.box.max) : 0;
  const reach = Math.max(paceOf(player, followed), hull) * SECONDS_IN_SIGHT;
  if (camera.flat) {
    // Of a run that has just begun, the pace is not known.
    const isCar = isVehicle(followed.channel) && shape.rotation;
    const guess = isCar ? CAR_LENGTH * CARS_IN_SIGHT : hull ? 0 : camera.span / LEVEL_PARTS;
    const close = stripWidth(scenery) * STRIP_MARGIN || (frameData.isLive ? guess : reach);
    if (close > 0 && close < camera.span / 2) camera.span = close;
  } else {
    const figure =
      sizeOf(figureAround(player, shape.center)) *
      (frameData.isLive ? FIGURES_IN_PLAY : FIGURES_IN_SIGHT);
    camera.span = figure || Math.min(reach / SECONDS_IN_SIGHT || camera.span, camera.span);
  }

  if (frameData.isLive) return; // chase.js turns it

  const [x, , z] = camera.heading(shape.rotation ?? [0]);
  camera.yaw = (Math.atan2(x, z) || 0) + OVER_THE_SHOULDER;
}
