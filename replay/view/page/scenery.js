// What stands still: triangles, segments and walls, or else a grid to judge motion by.

import { dropsFrom } from "./ground.js";
import { roughText, roundStep } from "./numbers.js";
import { meshCorners } from "./shapes.js";
import { color, kindColor } from "./theme.js";
import { between, dot, moved } from "./vectors.js";

/** @import { Brush, Ink } from "./brush.js" */
/** @import { Raster } from "./raster.js" */

const GRID_PIXELS = 70;
const FLOOR_SLACK = 0.1;
const GRID_LINES = 14;
const MOST_TESTED_SEGMENTS = 2000;
const PIECES_IN_SEGMENT = 12;

/**
 * Kinds of segment differ by their dashes and weight as well as by color.
 * @param {number} kind
 * @returns {Ink}
 */
export function segmentInk(kind) {
  const inks = [
    { color: color("ink"), width: 1.5, opacity: 0.75 },
    { color: color("faint"), width: 3, opacity: 0.5 },
    { color: kindColor(1), width: 1, opacity: 0.8 },
    { color: color("faint"), width: 1, dash: [2, 4] },
    { color: color("ink"), width: 4, dash: [4, 4] },
  ];
  return inks[kind] ?? { color: kindColor(kind), width: 1.5, dash: [kind, 3] };
}

/** @param {Brush} brush */
export function drawGrid(brush) {
  const { camera } = brush;
  const step = roundStep(GRID_PIXELS / camera.scale);
  const [east, north] = camera.flat ? [0, 1] : camera.axes;
  const lines = camera.flat ? Math.max(camera.width, camera.height) / GRID_PIXELS : GRID_LINES;
  const reach = Math.ceil(lines);

  // It lies at height 0, or whole spans from there when that would be out of sight.
  const spansUp = Math.floor(dot(camera.center, camera.sky) / camera.span + FLOOR_SLACK);
  const floor = camera.flat ? 0 : spansUp * camera.span;

  /** @type {(x: number, y: number) => Point} */
  const at = (x, y) => {
    const point = camera.sky.map((part) => part * floor);
    point[east] = (Math.round(camera.center[east] / step) + x) * step;
    point[north] = (Math.round(camera.center[north] / step) + y) * step;
    return point;
  };
  for (let line = -reach; line <= reach; line++) {
    brush.trace([at(line, -reach), at(line, reach)]);
    brush.trace([at(-reach, line), at(reach, line)]);
  }
  brush.paint({ color: color(camera.flat ? "grid" : "rule") });
}

/**
 * @param {Brush} brush
 * @param {string} unit
 */
export function drawScaleBar(brush, unit) {
  const MARGIN = 16;
  const { scale, height } = brush.camera;
  const length = roundStep(GRID_PIXELS / scale);
  const [left, right, y] = [MARGIN, MARGIN + length * scale, height - MARGIN];
  const TICK = 4;
  brush.tracePixels(
    [
      [left, y - TICK],
      [left, y],
      [right, y],
      [right, y - TICK],
    ],
    false,
  );
  brush.paint({ color: color("faint") });
  brush.write(`${roughText(length)} ${unit}`, [right + 6, y - 2], color("faint"));
}

/**
 * Leaves out the pieces that triangles hide.
 * @param {Brush} brush
 * @param {Point[]} ends
 * @param {Raster} raster
 */
function traceVisible(brush, [from, to], raster) {
  for (let piece = 0; piece < PIECES_IN_SEGMENT; piece++) {
    const at = (/** @type {number} */ part) =>
      between(from, to, (piece + part) / PIECES_IN_SEGMENT);
    const middle = brush.camera.project(at(0.5));
    if (!middle || !raster.hides(middle)) brush.trace([at(0), at(1)]);
  }
}

/**
 * Segments, or the triangles of a flat scene.
 * @param {Brush} brush
 * @param {Mesh} mesh
 * @param {Raster | null} raster
 */
export function drawMesh(brush, mesh, raster, weight = 1) {
  const rows = [...brush.camera.rowsInSight(mesh)];
  const occluder = rows.length <= MOST_TESTED_SEGMENTS ? raster : null;
  for (const kind of new Set(rows.map((row) => mesh.kinds[row]))) {
    for (const row of rows.filter((inSight) => mesh.kinds[inSight] === kind)) {
      if (occluder) traceVisible(brush, meshCorners(mesh, row), occluder);
      else brush.trace(meshCorners(mesh, row));
    }

    const ink = segmentInk(kind);
    if (mesh.corners > 2) brush.paint({ color: ink.color, width: 0.5, opacity: 0.5, fill: 0.3 });
    else brush.paint({ ...ink, width: (ink.width ?? 1) * weight });
  }
}

/**
 * @param {Brush} brush
 * @param {Shape[]} shapes
 */
export function drawWalls(brush, shapes) {
  for (const { box } of shapes) {
    if (box) brush.paintBox(box, { color: color("wall"), fill: 0.55 });
  }
}

/**
 * A shadow on the ground straight below a point, which tells how high that is.
 * @param {Brush} brush
 * @param {Mesh[]} meshes
 * @param {Point} point
 */
export function drawShadow(brush, meshes, point) {
  const SIDES = 24;
  const RADIUS_IN_SPANS = 0.07;
  const { sky, axes, span } = brush.camera;
  const drop = Math.min(...dropsFrom(brush.camera, meshes, point).filter((to) => to >= 0));
  if (drop === Infinity) return;

  const outline = Array.from({ length: SIDES }, (_, side) => {
    const corner = moved(point, sky, -drop);
    corner[axes[0]] += Math.cos((2 * Math.PI * side) / SIDES) * span * RADIUS_IN_SPANS;
    corner[axes[1]] += Math.sin((2 * Math.PI * side) / SIDES) * span * RADIUS_IN_SPANS;
    return corner;
  });
  brush.trace(outline);
  brush.paint({ color: "#000000", width: 0, fill: 0.14 });
}
