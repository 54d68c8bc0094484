// The triangles above and below a point: for its shadow, and to keep the camera out of the ground.

import { meshCorners } from "./shapes.js";
import { cross, dot, moved } from "./vectors.js";

/** @import { Camera } from "./camera.js" */

const CLEARANCE_IN_SPANS = 0.08;
const LIFTS = 4;

/**
 * How far below a point a triangle is; NaN if it is not above or below it.
 * @param {Point} point
 * @param {Point} sky
 * @param {Point[]} triangle
 */
function dropTo(point, sky, triangle) {
  const [a, b, c] = triangle.map((corner) => moved(corner, point, -1));
  const weights = [cross(b, c), cross(c, a), cross(a, b)].map((area) => dot(area, sky));
  const sum = weights[0] + weights[1] + weights[2];
  if (weights.some((weight) => weight / sum < 0)) return NaN;
  return -dot(weights, [dot(a, sky), dot(b, sky), dot(c, sky)]) / sum;
}

/**
 * Whether a triangle reaches to both sides of a point, along an axis.
 * @param {Mesh} mesh
 * @param {number} row
 * @param {number} axis
 * @param {Point} point
 */
function spans({ numbers }, row, axis, point) {
  const at = row * 9 + axis;
  return (
    Math.min(numbers[at], numbers[at + 3], numbers[at + 6]) <= point[axis] &&
    Math.max(numbers[at], numbers[at + 3], numbers[at + 6]) >= point[axis]
  );
}

/**
 * How far below a point each surface is. Those above it are negative.
 * @param {Camera} camera
 * @param {Mesh[]} meshes
 * @param {Point} point
 */
export function dropsFrom({ sky, axes }, meshes, point) {
  const drops = [];
  for (const mesh of meshes) {
    for (let row = 0; row < mesh.kinds.length; row++) {
      if (spans(mesh, row, axes[0], point) && spans(mesh, row, axes[1], point)) {
        drops.push(dropTo(point, sky, meshCorners(mesh, row)));
      }
    }
  }
  return drops.filter(Number.isFinite);
}

/**
 * Tilts the camera until its eye is clear of the ground. What is as high as a roof over its center,
 * or beyond its reach, is no ground. The camera has been aimed, and is again.
 * @param {Camera} camera
 * @param {Mesh[]} meshes
 */
export function keepAboveGround(camera, meshes) {
  const clearance = camera.span * CLEARANCE_IN_SPANS;
  const heights = (/** @type {Point} */ point) =>
    dropsFrom(camera, meshes, point).map(
      (drop) => dot(moved(point, camera.center, -1), camera.sky) - drop,
    );
  const around = heights(camera.center);
  const roof = Math.min(camera.reach, ...around.filter((height) => height > clearance)) - clearance;
  const floor = Math.max(...around.filter((height) => height <= clearance));

  for (let lift = 0; lift < LIFTS; lift++) {
    // Off the edge of a level, the ground under the center has to do.
    const below = heights(camera.eye).filter((height) => height < roof);
    const least = (below.length ? Math.max(...below) : floor) + clearance;
    if (camera.reach * Math.sin(camera.tilt) >= least) return;
    camera.aim(camera.width, camera.height, Math.asin(Math.min(least / camera.reach, 1)));
  }
}
