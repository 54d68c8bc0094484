// Points and boxes in three dimensions.

export const AXES = [0, 1, 2];

/**
 * @param {Point} point
 * @param {Point} direction
 * @param {number} amount
 */
export function moved(point, direction, amount) {
  return AXES.map((axis) => point[axis] + direction[axis] * amount);
}

/**
 * @param {Point} a
 * @param {Point} b
 */
export function dot(a, b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/**
 * @param {Point} a
 * @param {Point} b
 */
export function cross(a, b) {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

/**
 * @param {Point} a
 * @param {Point} b
 */
export function distance(a, b) {
  return Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
}

/**
 * @param {Point} a
 * @param {Point} b
 * @param {number} share
 */
export function between(a, b, share) {
  return AXES.map((axis) => a[axis] + (b[axis] - a[axis]) * share);
}

/**
 * @param {Point} vector
 * @param {number[]} quaternion
 */
export function rotated(vector, quaternion) {
  const twice = cross(quaternion, vector).map((part) => 2 * part);
  return moved(moved(vector, twice, quaternion[3]), cross(quaternion, twice), 1);
}

/**
 * Grows a box to hold a point, unless that is not finite.
 * @param {Box | null} box
 * @param {Point} point
 * @returns {Box | null}
 */
export function including(box, point) {
  if (!point.every(Number.isFinite)) return box;
  if (!box) return { min: [...point], max: [...point] };

  for (const axis of AXES) {
    box.min[axis] = Math.min(box.min[axis], point[axis]);
    box.max[axis] = Math.max(box.max[axis], point[axis]);
  }
  return box;
}

/**
 * Corner n takes the box's max on each axis whose bit is set in n.
 * @param {Box} box
 */
export function corners({ min, max }) {
  return Array.from({ length: 8 }, (_, n) =>
    AXES.map((axis) => ((n >> axis) & 1 ? max : min)[axis]),
  );
}
