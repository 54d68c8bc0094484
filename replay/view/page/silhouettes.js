// Outlines for what a flat scene's rows are called. A channel, or a kind of row, that is named for a
// vehicle is drawn as one from above.

import { color } from "./theme.js";
import { moved } from "./vectors.js";

/** @import { Brush, Ink } from "./brush.js" */

/** Nouns, as a word of a name. */
const VEHICLE = /(^|_)(car|kart|truck|vehicle)s?($|_)/i;

/** In meters. In any other unit, and from afar, a car has a size on the screen instead. */
export const CAR_LENGTH = 4.4;
const FEWEST_PIXELS = 18;

/**
 * Each part is the left half of an outline, along and across in car lengths.
 * @type {{ ink?: string, isPair?: boolean, half: number[][] }[]}
 */
const CAR = [
  {
    ink: "ink",
    isPair: true,
    half: [
      [0.38, 0.16],
      [0.38, 0.26],
      [0.2, 0.26],
      [0.2, 0.16],
    ],
  },
  {
    ink: "ink",
    isPair: true,
    half: [
      [-0.2, 0.16],
      [-0.2, 0.26],
      [-0.38, 0.26],
      [-0.38, 0.16],
    ],
  },
  {
    half: [
      [0.5, 0.11],
      [0.43, 0.19],
      [0.1, 0.21],
      [-0.44, 0.21],
      [-0.5, 0.16],
    ],
  },
  {
    ink: "scene",
    half: [
      [0.22, 0.09],
      [0.19, 0.16],
      [0.05, 0.13],
    ],
  },
  {
    ink: "scene",
    half: [
      [-0.23, 0.12],
      [-0.33, 0.14],
    ],
  },
];

/** @param {...string} names */
export function isVehicle(...names) {
  return names.some((name) => VEHICLE.test(name));
}

/**
 * @param {Brush} brush
 * @param {Shape} shape that has a rotation
 * @param {Ink} ink
 * @param {boolean} isInMeters
 */
export function drawCar(brush, { center, rotation }, ink, isInMeters) {
  const { camera } = brush;
  const length = Math.max(isInMeters ? CAR_LENGTH : 0, FEWEST_PIXELS / camera.scale);
  const ahead = camera.heading(rotation ?? [0]);
  const left = [-ahead[1], ahead[0], 0];
  const placed = (/** @type {number[][]} */ half, /** @type {number} */ side) =>
    half.map(([u, v]) => moved(moved(center, ahead, u * length), left, side * v * length));

  const isGhost = Boolean(ink.dash?.length);
  for (const part of CAR.filter((drawn) => !isGhost || !drawn.ink)) {
    const sides = [placed(part.half, 1), placed(part.half, -1).reverse()];
    for (const outline of part.isPair ? sides : [sides.flat()]) brush.trace(outline);
    brush.paint(part.ink ? { color: color(part.ink), width: 0, fill: 0.85 } : ink);
  }
}
