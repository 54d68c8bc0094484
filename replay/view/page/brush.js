// Drawing on the scene's canvas in the game's own coordinates.

import { ALL_SIDES, sidesBeyond } from "./camera.js";
import { clamp } from "./numbers.js";
import { color, setting } from "./theme.js";
import { corners } from "./vectors.js";

/** @import { Camera } from "./camera.js" */

/** The corners of each face of a box, numbered as by corners(). The first is all of a flat one. */
const FACES = [
  [0, 1, 3, 2],
  [4, 5, 7, 6],
  [0, 1, 5, 4],
  [2, 3, 7, 6],
  [0, 2, 6, 4],
  [1, 3, 7, 5],
];

/** @typedef {{ color: string, width?: number, dash?: number[], opacity?: number, fill?: number }} Ink */

export class Brush {
  /** Where there is text already: left, top and right of each line.
   * @type {number[][]} */
  #written = [];

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Camera} camera
   */
  constructor(pen, camera) {
    this.pen = pen;
    this.camera = camera;
    pen.font = `11px ${setting("mono")}`;
  }

  /**
   * Paints what has been traced since the last call. `fill` is the opacity of its inside.
   * @param {Ink} ink
   */
  paint({ color: tint, width = 1, dash = [], opacity = 1, fill = 0 }) {
    const { pen } = this;
    pen.fillStyle = pen.strokeStyle = tint;
    pen.globalAlpha = fill * opacity;
    if (fill) pen.fill();

    pen.globalAlpha = opacity;
    pen.lineWidth = width;
    pen.lineCap = dash.length ? "butt" : "round";
    pen.setLineDash(dash);
    if (width) pen.stroke();
    pen.globalAlpha = 1;
    pen.beginPath();
  }

  /**
   * @param {Point[]} pixels
   * @param {boolean} closed
   */
  tracePixels(pixels, closed) {
    const { width, height } = this.camera;
    let sides = ALL_SIDES;
    for (const [x, y] of pixels) sides &= sidesBeyond(x, y, width, height);
    if (sides) return;

    pixels.forEach(([x, y], place) => (place ? this.pen.lineTo(x, y) : this.pen.moveTo(x, y)));
    if (closed) this.pen.closePath();
  }

  /**
   * A segment, or a convex polygon.
   * @param {Point[]} points
   */
  trace(points) {
    this.tracePixels(this.camera.projectAll(points), points.length > 2);
  }

  /** @param {Point[]} points */
  tracePath(points) {
    const pixels = points.flatMap((point) => [this.camera.project(point) ?? []]);
    if (pixels.every((pixel) => pixel.length)) this.tracePixels(pixels, false);
    else points.slice(1).forEach((point, place) => this.trace([points[place], point]));
  }

  /**
   * @param {Point} pixel
   * @param {number} radius
   */
  traceCircle([x, y], radius) {
    this.pen.moveTo(x + radius, y);
    this.pen.arc(x, y, radius, 0, 2 * Math.PI);
  }

  /**
   * @param {Box} box
   * @param {Ink} ink
   */
  paintBox(box, ink) {
    const points = corners(box);
    if (this.camera.flat) {
      this.trace(FACES[0].map((corner) => points[corner]));
      this.paint(ink);
      return;
    }

    // Each pixel of a box is behind two of its faces.
    for (const face of ink.fill ? FACES : []) {
      this.trace(face.map((corner) => points[corner]));
      this.paint({ ...ink, width: 0, fill: (ink.fill ?? 0) / 2 });
    }
    points.forEach((point, corner) => {
      for (const bit of [1, 2, 4]) {
        if (!(corner & bit)) this.trace([point, points[corner | bit]]);
      }
    });
    this.paint({ ...ink, fill: 0 });
  }

  /**
   * @param {number} left
   * @param {number} y
   * @param {number} right
   * @param {number} height
   */
  #isTaken(left, y, right, height) {
    return this.#written.some(([l, t, r]) => left < r && right > l && Math.abs(y - t) < height);
  }

  /**
   * Keeps text away from a pixel.
   * @param {Point} pixel
   * @param {number} radius
   */
  reserve([x, y], radius) {
    this.#written.push([x - radius, y, x + radius]);
  }

  /**
   * Writes on a plate, at the first free place going up or down. Returns where to point at it.
   * @param {string} text
   * @param {Point} pixel
   * @param {number} way 1 for down, or -1
   * @param {string} tint
   */
  tag(text, [x, y], way, tint) {
    const [HEIGHT, PADDING] = [18, 5];
    const { pen, camera } = this;
    const width = pen.measureText(text).width + 2 * PADDING;
    const left = clamp(x - width / 2, 0, Math.max(camera.width - width, 0));
    const lines = [0, 1, 2, 3, 4, -4, -5, -6].map((line) =>
      clamp(y + way * line * (HEIGHT + 2), HEIGHT, camera.height - HEIGHT),
    );
    const middle = lines.find((at) => !this.#isTaken(left, at, left + width, HEIGHT)) ?? lines[0];

    this.#written.push([left, middle, left + width]);
    pen.roundRect(left, middle - HEIGHT / 2, width, HEIGHT, PADDING - 1);
    this.paint({ color: tint, width: 0, fill: 1 });
    pen.fillStyle = color("paper");
    pen.fillText(text, left + PADDING, middle + 1);
    return [x, middle - (way * HEIGHT) / 2];
  }

  /**
   * Writes beside a pixel, unless other text is in the way.
   * @param {string} text
   * @param {Point} pixel
   * @param {string} tint
   */
  write(text, [x, y], tint) {
    const LINE_HEIGHT = 13;
    const { pen } = this;
    const right = x + pen.measureText(text).width;
    if (this.#isTaken(x, y, right, LINE_HEIGHT)) return;

    this.#written.push([x, y, right]);
    pen.setLineDash([]);
    pen.lineWidth = 3;
    pen.strokeStyle = color("scene");
    pen.strokeText(text, x, y);
    pen.fillStyle = tint;
    pen.fillText(text, x, y);
  }
}
