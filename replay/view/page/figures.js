// What moves: bodies, skeletons, pins and forecasts. A ghost is the same, but hollow and dashed.

import { clamp } from "./numbers.js";
import { drawCar, isVehicle } from "./silhouettes.js";
import { color } from "./theme.js";
import { AXES, between, distance, including, moved, rotated } from "./vectors.js";

/** @import { Brush, Ink } from "./brush.js" */
/** @import { Channel } from "./channel.js" */

/** @typedef {{ channel: Channel, tint: (shape: Shape) => string, ghost: boolean }} Look */

export const GHOST_DASH = [4, 3];

/** A row that faces somewhere, in pixels along and across that way. */
const DART = [
  [11, 0],
  [-8, 7],
  [-4.5, 0],
  [-8, -7],
];
const PIN_HEIGHT = 22;
const BONES_IN_FIGURE = 30;
const AXIS_SHARE = 0.9;
const FORECAST_BOXES = 4;

/**
 * @param {Look} look
 * @param {Shape} shape
 * @param {number} fill
 * @returns {Ink}
 */
function inkFor({ tint, ghost }, shape, fill) {
  return {
    color: tint(shape),
    width: 1.5,
    dash: ghost ? GHOST_DASH : [],
    fill: ghost ? 0.08 : fill,
  };
}

/**
 * @param {Shape[]} shapes
 * @returns {[Shape, Shape][]} each child with its parent
 */
function links(shapes) {
  const byKey = new Map(shapes.map((shape) => [shape.key, shape]));
  return shapes.flatMap((shape) => {
    const parent = shape.parent === null ? null : byKey.get(shape.parent);
    return parent && parent !== shape ? [/** @type {[Shape, Shape]} */ ([shape, parent])] : [];
  });
}

/**
 * A dart if it faces somewhere, and else a dot.
 * @param {Brush} brush
 * @param {Shape} shape
 * @param {Point} pixel
 */
function traceMarker(brush, shape, pixel) {
  const { camera } = brush;
  const heading = shape.rotation && camera.heading(shape.rotation);
  const step = pixel[2] / camera.focal;
  const ahead = heading && camera.project(moved(shape.center, heading, step));
  if (!ahead) {
    brush.traceCircle(pixel, 5);
    return;
  }

  const [x, y] = [ahead[0] - pixel[0], ahead[1] - pixel[1]];
  if (camera.flat) {
    const outline = DART.map(([u, v]) => [pixel[0] + u * x - v * y, pixel[1] + u * y + v * x]);
    brush.tracePixels(outline, true);
  } else {
    const NOSE = 18;
    brush.traceCircle(pixel, 4);
    brush.tracePixels([pixel, [pixel[0] + NOSE * x, pixel[1] + NOSE * y]], false);
  }
}

/**
 * A hull is square to the world, so it hides how its row is turned. Of the row's own three axes,
 * this is the one that goes furthest within the hull: the length of a plank, or of a limb.
 * @param {Box} box
 * @param {number[]} quaternion
 */
function longAxis({ min, max }, quaternion) {
  const chords = AXES.map((own) => {
    const way = rotated(
      AXES.map((axis) => Number(axis === own)),
      quaternion,
    );
    const reaches = AXES.map(
      (axis) => (max[axis] - min[axis]) / 2 / Math.abs(way[axis]) || Infinity,
    );
    return { way, reach: Math.min(...reaches) };
  });
  const { way, reach } = chords.reduce((a, b) => (b.reach > a.reach ? b : a));
  return [-reach, reach].map((end) => moved(between(min, max, 0.5), way, end * AXIS_SHARE));
}

/**
 * @param {Brush} brush
 * @param {Box} box
 * @param {number[] | null} rotation
 * @param {Ink} ink
 */
function drawHull(brush, box, rotation, ink) {
  if (brush.camera.flat || rotation?.length !== 4) {
    brush.paintBox(box, { ...ink, width: 1.25 });
    return;
  }

  brush.paintBox(box, { ...ink, width: 1, opacity: 0.5 });
  brush.trace(longAxis(box, rotation));
  brush.paint({ ...ink, width: ink.dash?.length ? 2.5 : 5, fill: 0 });
}

/**
 * @param {Brush} brush
 * @param {Shape[]} shapes
 * @param {Look} look
 */
function drawBodies(brush, shapes, look) {
  for (const [child, parent] of links(shapes)) {
    brush.trace([child.center, parent.center]);
    brush.paint(inkFor(look, child, 0));
  }

  for (const shape of shapes) {
    const pixel = brush.camera.project(shape.center);
    if (shape.box) drawHull(brush, shape.box, shape.rotation, inkFor(look, shape, 0.3));
    if (!pixel) continue;

    // A box that is too small to see must not hide its row.
    const size = shape.box ? distance(shape.box.min, shape.box.max) : 0;
    const isVisible = (size * brush.camera.focal) / pixel[2] > 3;
    const faces = shape.rotation && brush.camera.flat;
    if (faces && isVehicle(look.channel.name, shape.kindName)) {
      drawCar(brush, shape, inkFor(look, shape, 1), look.channel.role("position")?.unit === "m");
    } else if (!isVisible || faces) {
      traceMarker(brush, shape, pixel);
      brush.paint(inkFor(look, shape, 0.9));
    }
  }
}

/**
 * @param {Brush} brush
 * @param {Shape[]} shapes
 * @param {Look} look
 */
function drawSkeleton(brush, shapes, { tint, ghost }) {
  const { camera } = brush;
  const box = shapes.map((shape) => shape.center).reduce(including, null);
  if (!box) return;

  const size = distance(box.min, box.max) * camera.focal;
  const widthAt = (/** @type {number} */ depth) => clamp(size / depth / BONES_IN_FIGURE, 1.5, 9);
  const bones = links(shapes)
    .map(([child, parent]) => ({ child, ends: camera.projectAll([child.center, parent.center]) }))
    .filter(({ ends }) => ends.length === 2)
    .sort((a, b) => b.ends[0][2] + b.ends[1][2] - a.ends[0][2] - a.ends[1][2]);

  for (const { child, ends } of bones) {
    brush.tracePixels(ends, false);
    if (ghost) brush.paint({ color: tint(child), width: 2.5, dash: GHOST_DASH });
    else brush.paint({ color: tint(child), width: widthAt(ends[0][2]) });
  }
  for (const shape of shapes) {
    const pixel = camera.project(shape.center);
    if (!pixel) continue;

    brush.traceCircle(pixel, widthAt(pixel[2]) * (ghost ? 0.5 : 0.2));
    brush.paint(
      ghost ? { color: tint(shape), width: 1.25 } : { color: color("scene"), width: 0, fill: 1 },
    );
  }
}

/**
 * Rows that stay where they are put, or come and go: flags.
 * @param {Brush} brush
 * @param {Shape[]} shapes
 * @param {Look} look
 */
function drawPins(brush, shapes, look) {
  for (const shape of shapes) {
    const pixel = brush.camera.project(shape.center);
    if (!pixel) continue;

    const [x, y] = pixel;
    const top = y - PIN_HEIGHT;
    brush.tracePixels([pixel, [x, top], [x + 12, top + 4.5], [x, top + 9]], false);
    brush.traceCircle(pixel, 1.5);
    brush.paint({ ...inkFor(look, shape, 0), fill: 0.85 });
  }
}

/**
 * For each subject, a line through its forecast places, and a few of the boxes along it.
 * @param {Brush} brush
 * @param {Shape[]} shapes
 * @param {Look} look
 */
function drawForecasts(brush, shapes, { tint, ghost }) {
  /** @type {Map<string, Shape[]>} */
  const bySubject = new Map();
  for (const shape of shapes) {
    const subject = shape.key.replace(/,?[^,]*$/, "");
    if (!bySubject.has(subject)) bySubject.set(subject, []);
    bySubject.get(subject)?.push(shape);
  }

  for (const steps of bySubject.values()) {
    const ink = { color: tint(steps[0]), dash: ghost ? GHOST_DASH : [1.5, 2.5] };
    brush.tracePath(steps.map((step) => step.center));
    brush.paint({ ...ink, width: 1.5, opacity: 0.8 });

    const every = Math.ceil(steps.length / FORECAST_BOXES);
    for (let place = steps.length - 1; place >= 0; place -= every) {
      const { box } = steps[place];
      const opacity = 0.9 - (0.35 * place) / steps.length;
      if (box) brush.paintBox(box, { ...ink, opacity, fill: ghost ? 0 : 0.06 });
    }
  }
}

/** By the manners of shapes.js, in the order in which they are drawn. */
export const FIGURES = {
  forecast: drawForecasts,
  pin: drawPins,
  body: drawBodies,
  skeleton: drawSkeleton,
};
