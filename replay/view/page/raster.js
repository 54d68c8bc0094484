// Triangles in perspective, hidden by depth, for a machine without a graphics card: which is where CI
// results are often read. webgl.js draws the same picture.

import { roundStep } from "./numbers.js";
import { meshCorners } from "./shapes.js";
import { channelsOf, color } from "./theme.js";
import { cross, dot, moved } from "./vectors.js";

/** @import { Camera } from "./camera.js" */

export const LOOK = {
  SUN_EAST: 0.36,
  SUN_NORTH: 0.18,
  SUN_UP: 0.915,
  AMBIENT: 0.48,
  LEVEL: 0.995,
  CREASE: 0.045,
  DEPTH_STEP: 0.04,
  CREASE_SHADE: 0.3,
  TILE_SHADE: 0.07,
  SPANS_TO_HALF_FOG: 14,
};
const { AMBIENT, LEVEL, CREASE, DEPTH_STEP, CREASE_SHADE, TILE_SHADE, SPANS_TO_HALF_FOG } = LOOK;
const SUN = [LOOK.SUN_EAST, LOOK.SUN_NORTH, LOOK.SUN_UP];
const SHADES = 256;
const BRIGHTEST = 240;
const OPAQUE = 255;
const ALPHA_SHIFT = 24;
const TILES_IN_SPAN = 8;

/** @param {Camera} camera */
export function tileSize(camera) {
  return roundStep(camera.span / TILES_IN_SPAN);
}

/** From no light to a little more than full, as pixels without their alpha. */
function makeShades() {
  const [dark, bright] = ["shade", "sunlit"].map(channelsOf);
  const bytes = Uint8ClampedArray.from({ length: SHADES * 4 }, (_, at) => {
    const [light, part] = [(at >> 2) / BRIGHTEST, at & 3];
    return part < 3 ? dark[part] + (bright[part] - dark[part]) * light : 0;
  });
  return new Uint32Array(bytes.buffer);
}

export class Raster {
  #canvas = document.createElement("canvas");
  #image = new ImageData(1, 1);
  /** For each pixel: 1 over its depth, or 0; and how bright it is, negated on level ground. */
  #nearness = new Float32Array(1);
  #light = new Float32Array(1);
  #scale = 1;
  #signature = "";
  /** @type {Mesh[]} */
  #meshes = [];

  /**
   * The picture, at `scale` of its pixels to one of the screen's.
   * @param {Camera} camera
   * @param {Mesh[]} meshes
   * @param {number} scale
   */
  render(camera, meshes, scale) {
    const signature = [camera.signature, color("scene"), meshes.length].join();
    const same = signature === this.#signature && meshes.every((m, i) => m === this.#meshes[i]);
    if (same && scale <= this.#scale) return this.#canvas;

    this.#signature = signature;
    this.#meshes = meshes;
    this.#scale = scale;
    this.#clear(Math.ceil(camera.width * scale), Math.ceil(camera.height * scale));
    for (const mesh of meshes) {
      for (const row of camera.rowsInSight(mesh)) this.#add(camera, meshCorners(mesh, row));
    }
    this.#shade(camera);
    this.#canvas.getContext("2d")?.putImageData(this.#image, 0, 0);
    return this.#canvas;
  }

  /**
   * Whether a triangle of the last picture is in front of a projected point.
   * @param {Point} point
   */
  hides([x, y, depth]) {
    const { width, height } = this.#image;
    const [column, line] = [Math.floor(x * this.#scale), Math.floor(y * this.#scale)];
    if (column < 0 || column >= width || line < 0 || line >= height) return false;
    return this.#nearness[line * width + column] * depth > 1 + DEPTH_STEP;
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  #clear(width, height) {
    if (width === this.#image.width && height === this.#image.height) {
      this.#nearness.fill(0);
      return;
    }
    this.#canvas.width = width;
    this.#canvas.height = height;
    this.#image = new ImageData(width, height);
    this.#nearness = new Float32Array(width * height);
    this.#light = new Float32Array(width * height);
  }

  /**
   * @param {Camera} camera
   * @param {Point[]} triangle
   */
  #add(camera, triangle) {
    const [a, b, c] = triangle;
    const normal = cross(moved(b, a, -1), moved(c, a, -1));
    const length = Math.hypot(...normal) * (dot(normal, moved(camera.eye, a, -1)) < 0 ? -1 : 1);
    const upright = camera.axes.map((axis) => normal[axis] / length);
    const light = AMBIENT + (1 - AMBIENT) * dot(upright, SUN);
    if (!Number.isFinite(light)) return;

    const points = camera
      .projectAll(triangle)
      .map(([x, y, depth]) => [x * this.#scale, y * this.#scale, 1 / depth]);
    if (points.length > 2) this.#fill(points, upright[2] > LEVEL ? -light : light);
  }

  /**
   * @param {Point[]} points of a convex polygon, with their nearness
   * @param {number} light
   */
  #fill(points, light) {
    const { width, height } = this.#image;
    const [nearness, lights] = [this.#nearness, this.#light];
    const heights = points.map((point) => point[1]);
    const top = Math.max(Math.ceil(Math.min(...heights) - 0.5), 0);
    const bottom = Math.min(Math.ceil(Math.max(...heights) - 0.5), height);

    for (let line = top; line < bottom; line++) {
      const y = line + 0.5;
      let left = Infinity;
      let right = -Infinity;
      let leftNear = 0;
      let rightNear = 0;
      for (let place = 0; place < points.length; place++) {
        const from = points[place];
        const to = points[(place + 1) % points.length];
        if (from[1] <= y === to[1] <= y) continue;

        const share = (y - from[1]) / (to[1] - from[1]);
        const x = from[0] + (to[0] - from[0]) * share;
        const near = from[2] + (to[2] - from[2]) * share;
        if (x < left) leftNear = near;
        if (x > right) rightNear = near;
        left = Math.min(left, x);
        right = Math.max(right, x);
      }

      const slope = (rightNear - leftNear) / (right - left);
      const end = Math.min(Math.ceil(right - 0.5), width);
      for (let column = Math.max(Math.ceil(left - 0.5), 0); column < end; column++) {
        const near = leftNear + (column + 0.5 - left) * slope;
        const pixel = line * width + column;
        if (near > nearness[pixel]) {
          nearness[pixel] = near;
          lights[pixel] = light;
        }
      }
    }
  }

  /**
   * Whether a pixel lies on a crease or an outline, between two neighbors that far off.
   * @param {number} pixel
   * @param {number} reach
   */
  #isOnEdge(pixel, reach) {
    const nearness = this.#nearness;
    if (pixel < reach || pixel + reach >= nearness.length) return false;

    const bend = nearness[pixel - reach] + nearness[pixel + reach] - 2 * nearness[pixel];
    const change = Math.abs(this.#light[pixel]) - Math.abs(this.#light[pixel - reach]);
    return Math.abs(change) > CREASE || Math.abs(bend) > nearness[pixel] * DEPTH_STEP;
  }

  /**
   * Level ground gets tiles, which show motion, and what is far fades into the background.
   * @param {Camera} camera
   */
  #shade(camera) {
    const { width, height, data } = this.#image;
    const pixels = new Uint32Array(data.buffer).fill(0);
    const shades = makeShades();
    const [east, north] = camera.axes;
    const tile = tileSize(camera);
    const focal = camera.focal * this.#scale;
    const clearUpTo = camera.span * SPANS_TO_HALF_FOG;
    const { eye, right } = camera;

    for (let line = 0, pixel = 0; line < height; line++) {
      const ray = moved(camera.forward, camera.up, (height / 2 - line) / focal);
      for (let column = 0; column < width; column++, pixel++) {
        const depth = 1 / this.#nearness[pixel];
        const clarity = clearUpTo / (clearUpTo + depth);
        if (clarity === 0) continue;

        let light = this.#light[pixel];
        if (light < 0) {
          const aside = (column - width / 2) / focal;
          const x = Math.floor((eye[east] + (ray[east] + right[east] * aside) * depth) / tile);
          const y = Math.floor((eye[north] + (ray[north] + right[north] * aside) * depth) / tile);
          const sharpness = clarity * clarity * clarity * clarity;
          light = -light + (((x + y) & 1) - 0.5) * TILE_SHADE * sharpness * sharpness;
        }
        const isInner = column > 0 && column < width - 1;
        if ((isInner && this.#isOnEdge(pixel, 1)) || this.#isOnEdge(pixel, width)) {
          light -= CREASE_SHADE;
        }
        const shade = shades[(Math.max(light, 0) * BRIGHTEST) | 0];
        pixels[pixel] = shade | ((OPAQUE * clarity) << ALPHA_SHIFT);
      }
    }
  }
}
