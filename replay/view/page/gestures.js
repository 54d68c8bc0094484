// The mouse, the fingers and the keys that move the scene's camera.

import { pointerAt, wheelFactor } from "./dom.js";

/** @import { Camera } from "./camera.js" */

const CLICK_SLACK = 4;
const KEY_PIXELS = 40;
export const ZOOM_STEP = 1.4;

/** @type {Record<string, number[]>} */
const KEY_MOVES = { a: [1, 0], d: [-1, 0], w: [0, 1], s: [0, -1] };

/**
 * @typedef {object} Steered
 * @property {Camera} camera
 * @property {() => boolean} isFollowing
 * @property {() => void} letGo of the followed row
 * @property {() => void} draw
 * @property {(pixel: number[] | null) => void} hover
 * @property {(pixel: number[]) => void} click
 */

/**
 * @param {Steered} scene
 * @param {number[]} pixels
 * @param {boolean} pans
 */
function move(scene, [x, y], pans) {
  if (pans || scene.camera.flat) {
    scene.camera.pan(x, y);
    scene.letGo();
  } else {
    scene.camera.orbit(x, y);
  }
  scene.draw();
}

/**
 * What is under the pixel stays there, unless the camera is following.
 * @param {Steered} scene
 * @param {number} factor
 * @param {number[]} pixel
 */
function zoomAt(scene, factor, [x, y]) {
  const { camera } = scene;
  const offset = scene.isFollowing() ? [0, 0] : [x - camera.width / 2, y - camera.height / 2];
  camera.pan(-offset[0], -offset[1]);
  camera.zoom(factor);
  camera.pan(offset[0], offset[1]);
  scene.draw();
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Steered} scene
 */
export function steerByPointer(canvas, scene) {
  /** @type {Map<number, number[]>} */
  const pointers = new Map();
  let travel = 0;

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, pointerAt(event, canvas));
    travel = 0;
  });
  canvas.addEventListener("pointermove", (event) => {
    const now = pointerAt(event, canvas);
    const before = pointers.get(event.pointerId);
    if (!before) {
      scene.hover(now);
      return;
    }

    pointers.set(event.pointerId, now);
    travel += Math.hypot(now[0] - before[0], now[1] - before[1]);
    const other = [...pointers.values()].find((pointer) => pointer !== now);
    if (other) {
      const [was, is] = [before, now].map(([x, y]) => Math.hypot(x - other[0], y - other[1]) || 1);
      zoomAt(scene, was / is, other);
    } else if (travel > CLICK_SLACK) {
      move(scene, [now[0] - before[0], now[1] - before[1]], event.shiftKey || event.buttons > 1);
    }
  });
  canvas.addEventListener("pointerup", (event) => {
    if (travel <= CLICK_SLACK && event.button === 0) scene.click(pointerAt(event, canvas));
  });
  canvas.addEventListener("lostpointercapture", (event) => pointers.delete(event.pointerId));
  canvas.addEventListener("pointerleave", () => scene.hover(null));
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      zoomAt(scene, wheelFactor(event), pointerAt(event, canvas));
    },
    { passive: false },
  );
}

/**
 * @param {Steered} scene
 * @returns {Record<string, () => void>}
 */
export function steeringKeys(scene) {
  const moves = Object.entries(KEY_MOVES).map(([key, way]) => [
    key,
    () =>
      move(
        scene,
        way.map((part) => part * KEY_PIXELS),
        false,
      ),
  ]);
  return Object.fromEntries(moves);
}
