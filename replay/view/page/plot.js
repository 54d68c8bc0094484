// One value over time, in each run. It shares the timeline's frames.

import { freshCanvas } from "./dom.js";
import { GHOST_DASH } from "./figures.js";
import { frameToPixel } from "./lanes.js";
import { roughText } from "./numbers.js";
import { color } from "./theme.js";

/** @import { Player } from "./player.js" */
/** @import { FrameData, Run } from "./frame_data.js" */

const MARGIN = 4;
const LABEL_HEIGHT = 11;

/**
 * For each moment; NaN where the run has no such row.
 * @param {FrameData} frameData
 * @param {Run} run
 * @param {ValueAddress} address
 */
export function seriesOf(frameData, run, { channel, key, field: name, index }) {
  const field = run.channels.get(channel)?.field(name);
  return Float64Array.from(frameData.entries, (_, moment) => {
    const table = field && index < field.count ? frameData.table(run, channel, moment) : null;
    const row = table ? table.find(key) : -1;
    return table && field && row >= 0 ? table.number(row, field, index) : NaN;
  });
}

/**
 * @param {Float64Array[]} parts
 */
function extent(parts) {
  let [low, high] = [Infinity, -Infinity];
  for (const part of parts) {
    for (const value of part.filter(Number.isFinite)) {
      low = Math.min(low, value);
      high = Math.max(high, value);
    }
  }
  return [low, high];
}

/**
 * Values to name on the axis: every label that fits, or else the two ends.
 * @param {FieldData} field
 * @param {number[]} range
 * @param {number} height
 * @returns {[number, string][]}
 */
function axisMarks(field, [low, high], height) {
  const labels = field.labels ?? (field.type === "bool" ? ["false", "true"] : null);
  const count = high - low + 1;
  const fits = labels && count * LABEL_HEIGHT <= height;
  const values = fits ? Array.from({ length: count }, (_, step) => low + step) : [low, high];
  const rough = roughText(low) === roughText(high) && low !== high ? String : roughText;
  return values.map((value) => [value, labels?.[value] ?? rough(value)]);
}

/**
 * The places of the values to draw. Of many to a pixel, the lowest and the highest tell it all.
 * @param {Float64Array} values
 * @param {number} width
 */
function telling(values, width) {
  const group = Math.ceil(values.length / (2 * width || 1));
  const places = [];
  for (let first = 0; first < values.length; first += group) {
    let [low, high] = [first, first];
    for (let at = first; at < Math.min(first + group, values.length); at++) {
      if (values[at] < values[low] || Number.isNaN(values[low])) low = at;
      if (values[at] > values[high] || Number.isNaN(values[high])) high = at;
    }
    places.push(...new Set([Math.min(low, high), Math.max(low, high)]));
  }
  return places;
}

/**
 * A value with no neighbor is a dot. Whole numbers go in steps.
 * @param {CanvasRenderingContext2D} pen
 * @param {number[][]} points
 * @param {boolean} stepped
 */
function drawLine(pen, points, stepped) {
  const isThere = (/** @type {number} */ place) => Number.isFinite(points[place]?.[1]);
  const dots = new Path2D();
  pen.beginPath();
  points.forEach(([x, y], place) => {
    if (!isThere(place)) return;
    if (isThere(place - 1)) {
      if (stepped) pen.lineTo(x, points[place - 1][1]);
      pen.lineTo(x, y);
    } else if (isThere(place + 1)) {
      pen.moveTo(x, y);
    } else {
      dots.moveTo(x, y);
      dots.arc(x, y, 2, 0, 2 * Math.PI);
    }
  });
  pen.stroke();
  pen.fill(dots);
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Player} player
 * @param {FieldData} field
 * @param {{ values: Float64Array, ink: string }[]} series the ink is the name of a color
 */
export function drawPlot(canvas, player, field, series) {
  const { pen, width, height } = freshCanvas(canvas);
  const { frameData, sight } = player;
  const first = frameData.momentAt(sight.start);
  const parts = series.map(({ values }) =>
    values.subarray(first, frameData.momentAt(sight.end) + 2),
  );
  const [low, high] = extent(parts);
  if (low > high) {
    pen.fillStyle = color("faint");
    pen.fillText("No finite value in these frames.", MARGIN, height / 2);
    return;
  }

  const x = frameToPixel(player, width);
  const y = (/** @type {number} */ value) =>
    height -
    MARGIN -
    (height - 2 * MARGIN - LABEL_HEIGHT) *
      (high > low ? (value - low) / (high - low) : value - low + 0.5);
  const marks = axisMarks(field, [low, high], height);
  pen.fillStyle = color("rule");
  for (const [value] of marks) pen.fillRect(0, Math.round(y(value)), width, 1);

  parts.forEach((part, place) => {
    const isGhost = series[place].ink === "ghost";
    pen.fillStyle = pen.strokeStyle = color(series[place].ink);
    pen.lineWidth = isGhost ? 2 : 1.5;
    pen.setLineDash(isGhost ? GHOST_DASH : []);
    const points = telling(part, width).map((at) => [
      x(frameData.entries[first + at].frame + 0.5),
      y(part[at]),
    ]);
    drawLine(pen, points, !field.type.startsWith("f") && !field.scale);
  });

  pen.setLineDash([]);
  pen.lineWidth = 3;
  pen.strokeStyle = color("paper");
  pen.fillStyle = color("faint");
  for (const [value, text] of marks) {
    pen.strokeText(text, MARGIN, y(value) - LABEL_HEIGHT / 2 - 1);
    pen.fillText(text, MARGIN, y(value) - LABEL_HEIGHT / 2 - 1);
  }
}
