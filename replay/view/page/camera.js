// From the game's space to the screen: straight down on a flat scene, or in perspective.

import { clamp } from "./numbers.js";
import { between, corners, cross, distance, dot, moved, rotated } from "./vectors.js";

/** How far the eye is from the center, in spans. It makes a view of about 40 degrees. */
const EYE_DISTANCE = 1.4;
const NEAR_SHARE = 0.02;
const STEEPEST = Math.PI / 2;
const SPAN_LIMITS = [1e-6, 1e12];

export const ALL_SIDES = 0b1111;

/**
 * A bit for each side of the screen that a pixel is beyond. What has one in common is out of sight.
 * @param {number} x
 * @param {number} y
 * @param {number} width
 * @param {number} height
 */
export function sidesBeyond(x, y, width, height) {
  return (
    Number(x < 0) | (Number(x > width) << 1) | (Number(y < 0) << 2) | (Number(y > height) << 3)
  );
}

export class Camera {
  center = [0, 0, 0];
  /** What the shorter side of the screen covers at the center, in the game's units. */
  span = 10;
  yaw = 0;
  pitch = 0.3;
  /** The pitch as it is aimed: steeper where the ground is in the way. */
  tilt = 0;
  /** A flat scene then has Y down, and a deep one Z up. */
  turned = false;

  width = 1;
  height = 1;
  eye = [0, 0, 0];
  right = [1, 0, 0];
  up = [0, 1, 0];
  forward = [0, 0, -1];

  /** @param {boolean} flat */
  constructor(flat) {
    this.flat = flat;
  }

  /** The axes of a deep scene: two along the ground, and then the one that points up. */
  get axes() {
    return this.turned ? [1, 0, 2] : [0, 2, 1];
  }

  get sky() {
    return this.turned ? [0, 0, 1] : [0, 1, 0];
  }

  /** Pixels to a unit at the center. */
  get scale() {
    return Math.min(this.width, this.height) / this.span;
  }

  /** Pixels to a unit at a depth of 1. */
  get focal() {
    return Math.min(this.width, this.height) * EYE_DISTANCE;
  }

  /** From the eye to the center. */
  get reach() {
    return this.span * EYE_DISTANCE;
  }

  get near() {
    return this.span * NEAR_SHARE;
  }

  /** Changes whenever the picture would. */
  get signature() {
    return [
      this.center,
      this.span,
      this.yaw,
      this.tilt,
      this.turned,
      this.width,
      this.height,
    ].join();
  }

  /**
   * Call it after any change, and before projecting.
   * @param {number} width
   * @param {number} height
   */
  aim(width, height, tilt = this.pitch) {
    this.tilt = tilt;
    this.width = Math.max(width, 1);
    this.height = Math.max(height, 1);
    if (this.flat) {
      this.up = [0, this.turned ? -1 : 1, 0];
      return;
    }

    const level = this.heading([this.yaw]);
    const lowered = level.map((part) => part * Math.cos(tilt));
    this.forward = moved(lowered, this.sky, -Math.sin(tilt));
    this.right = cross(level, this.sky);
    this.up = cross(this.right, this.forward);
    this.eye = moved(this.center, this.forward, -this.reach);
  }

  /**
   * Which way a row faces. Unturned, that is +Z where Y points up, and otherwise +X.
   * @param {number[]} rotation
   */
  heading(rotation) {
    const yUp = !this.flat && !this.turned;
    if (rotation.length > 1) return rotated(yUp ? [0, 0, 1] : [1, 0, 0], rotation);

    const [sine, cosine] = [Math.sin(rotation[0]), Math.cos(rotation[0])];
    return yUp ? [sine, 0, cosine] : [cosine, sine, 0];
  }

  /**
   * Rightward, upward and away, from the eye.
   * @param {Point} point
   */
  #inView(point) {
    if (this.flat) {
      const offset = moved(point, this.center, -1);
      return [offset[0], dot(offset, this.up), this.span * EYE_DISTANCE];
    }
    const offset = moved(point, this.eye, -1);
    return [dot(offset, this.right), dot(offset, this.up), dot(offset, this.forward)];
  }

  /** @param {Point} inView */
  #onScreen([x, y, depth]) {
    const scale = this.focal / depth;
    return [this.width / 2 + x * scale, this.height / 2 - y * scale, depth];
  }

  /**
   * Pixels and the depth, or null behind the eye.
   * @param {Point} point
   */
  project(point) {
    const inView = this.#inView(point);
    return inView[2] >= this.near ? this.#onScreen(inView) : null;
  }

  /**
   * @param {Point} point
   * @param {number} margin in pixels
   */
  sees(point, margin = 0) {
    const [x, y] = (this.project(point) ?? [-1, -1]).map((part) => part - margin);
    return !sidesBeyond(x, y, this.width - 2 * margin, this.height - 2 * margin);
  }

  /**
   * The part of a segment or a convex polygon that is before the eye.
   * @param {Point[]} points
   */
  projectAll(points) {
    const inView = points.map((point) => this.#inView(point));
    const kept = [];
    for (const [place, from] of inView.entries()) {
      const to = inView[place + 1] ?? (inView.length > 2 ? inView[0] : from);
      if (from[2] >= this.near) kept.push(from);
      if (from[2] >= this.near !== to[2] >= this.near) {
        kept.push(between(from, to, (this.near - from[2]) / (to[2] - from[2])));
      }
    }
    return kept.map((point) => this.#onScreen(point));
  }

  /**
   * The rows of a mesh that may show. Most of a large one does not, so this allocates nothing for
   * those.
   * @param {Mesh} mesh
   */
  *rowsInSight({ corners: count, numbers, kinds }) {
    const { right, up, forward, focal, near, width, height, flat, span } = this;
    const origin = flat ? this.center : this.eye;
    for (let row = 0, at = 0; row < kinds.length; row++) {
      let sides = ALL_SIDES;
      let behind = 0;
      for (let corner = 0; corner < count; corner++, at += 3) {
        const x = numbers[at] - origin[0];
        const y = numbers[at + 1] - origin[1];
        const z = numbers[at + 2] - origin[2];
        const depth = flat ? span * EYE_DISTANCE : x * forward[0] + y * forward[1] + z * forward[2];
        const across = width / 2 + ((x * right[0] + y * right[1] + z * right[2]) * focal) / depth;
        const down = height / 2 - ((x * up[0] + y * up[1] + z * up[2]) * focal) / depth;
        behind += Number(depth < near);
        sides &= sidesBeyond(across, down, width, height);
      }
      if (behind ? behind < count : !sides) yield row;
    }
  }

  /**
   * @param {number} x in pixels
   * @param {number} y
   */
  pan(x, y) {
    this.center = moved(moved(this.center, this.right, -x / this.scale), this.up, y / this.scale);
  }

  /**
   * @param {number} x in pixels
   * @param {number} y
   */
  orbit(x, y) {
    const RADIANS_IN_PIXEL = 0.006;
    this.yaw -= x * RADIANS_IN_PIXEL;
    this.pitch = clamp(this.pitch + y * RADIANS_IN_PIXEL, -STEEPEST, STEEPEST);
  }

  /** @param {number} factor */
  zoom(factor) {
    this.span = clamp(this.span * factor, SPAN_LIMITS[0], SPAN_LIMITS[1]);
  }

  /** @param {Box} box */
  fit(box) {
    const MARGIN = 1.22;
    this.center = between(box.min, box.max, 0.5);
    this.aim(this.width, this.height);

    const shorter = Math.min(this.width, this.height);
    let half = 0;
    for (const corner of corners(box)) {
      const offset = moved(corner, this.center, -1);
      const across = (Math.abs(dot(offset, this.right)) * shorter) / this.width;
      const upward = (Math.abs(dot(offset, this.up)) * shorter) / this.height;
      const nearer = this.flat ? 0 : -dot(offset, this.forward) / EYE_DISTANCE / 2;
      half = Math.max(half, Math.max(across, upward) + nearer);
    }
    if (distance(box.min, box.max) > 0) this.span = 2 * half;
    this.zoom(MARGIN);
    this.aim(this.width, this.height);
  }
}
