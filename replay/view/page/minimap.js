// The whole level from above, with the bodies on it, for when the camera is close.

import { isRow } from "./address.js";
import { Brush } from "./brush.js";
import { Camera } from "./camera.js";
import { element, freshCanvas } from "./dom.js";
import { clamp } from "./numbers.js";
import { Painter } from "./painter.js";
import { isScenery, mannerOf, shapeAt, shapesOf } from "./shapes.js";
import { color } from "./theme.js";
import { distance } from "./vectors.js";

/** @import { Channel } from "./channel.js" */
/** @import { Player } from "./player.js" */

const AREA = 150 * 150;
const SIDE_LIMITS = [28, 250];
const MOST_DOTS = 200;
const LINE_WEIGHT = 0.4;

/**
 * Returns its canvas, and a function that draws it to go with the scene's camera.
 * @param {Player} player
 * @param {Channel[]} channels
 */
export function makeMinimap(player, channels) {
  const canvas = element("canvas", { class: "minimap", "aria-hidden": "true" });
  const painter = new Painter(player, channels);
  /** @type {{ signature: string, tables: unknown[], image: ImageData } | null} */
  let kept = null;
  canvas.getContext("2d", { willReadFrequently: true });

  /**
   * @param {Camera} scene
   * @param {Box} bounds
   */
  function fitCamera(scene, bounds) {
    const camera = new Camera(scene.flat);
    Object.assign(camera, { turned: scene.turned, pitch: Math.PI / 2 });
    const [across, along] = (scene.flat ? [0, 1] : camera.axes).map(
      (axis) => bounds.max[axis] - bounds.min[axis],
    );
    const [width, height] = [across / along, along / across].map((aspect) =>
      Math.round(clamp(Math.sqrt(AREA * (aspect || 1)), SIDE_LIMITS[0], SIDE_LIMITS[1])),
    );
    Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
    camera.aim(canvas.clientWidth, canvas.clientHeight);
    camera.fit(bounds);
    return camera;
  }

  /**
   * @param {Brush} brush
   * @param {Point | undefined} point
   * @param {number} radius
   * @param {import("./brush.js").Ink} ink
   */
  function drawDot(brush, point, radius, ink) {
    const pixel = point && brush.camera.project(point);
    if (pixel) brush.traceCircle(pixel, radius);
    brush.paint(ink);
  }

  /**
   * It seldom changes, so its picture is kept.
   * @param {Brush} brush
   */
  function drawScenery(brush) {
    const { frameData, moment } = player;
    const tables = channels
      .filter(isScenery)
      .map(({ name }) => frameData.lasting(name, moment)?.content);
    const signature = [
      ...player.hidden,
      brush.camera.signature,
      canvas.width,
      color("scene"),
    ].join();
    if (signature === kept?.signature && kept.tables.every((table, at) => table === tables[at])) {
      brush.pen.putImageData(kept.image, 0, 0);
      return;
    }
    painter.paintScenery(brush, 2, LINE_WEIGHT);
    kept = { signature, tables, image: brush.pen.getImageData(0, 0, canvas.width, canvas.height) };
  }

  /**
   * @param {Camera} scene
   * @param {Box | null} bounds of the scenery
   */
  function draw(scene, bounds) {
    const { frameData, moment, followed } = player;
    canvas.hidden = !bounds || scene.span > distance(bounds.min, bounds.max) / 2;
    if (canvas.hidden || !bounds) return;

    const camera = fitCamera(scene, bounds);
    const brush = new Brush(freshCanvas(canvas).pen, camera);
    drawScenery(brush);
    for (const channel of channels.filter((c) => ["body", "pin"].includes(mannerOf(c) ?? ""))) {
      if (player.hidden.has(channel.name)) continue;
      for (const shape of shapesOf(frameData.table(frameData.main, channel.name, moment)).slice(
        0,
        MOST_DOTS,
      )) {
        const ink = { color: painter.tint(channel, shape.kind), width: 0, fill: 1 };
        if (!isRow(followed, channel.name, shape.key)) drawDot(brush, shape.center, 1.8, ink);
      }
    }

    const [ghost, main] = [frameData.ghost, frameData.main].map(
      (run) => followed && shapeAt(frameData, run, followed, moment),
    );
    drawDot(brush, ghost?.center, 5, { color: color("ghost"), width: 1.5 });
    drawDot(brush, main?.center ?? scene.center, 3.5, {
      color: color("accent"),
      width: 0,
      fill: 1,
    });
  }

  return { canvas, draw };
}
