// The strips of the timeline: a ruler, and for each channel its events and where it differs.

import { element, freshCanvas } from "./dom.js";
import { counted, roundStep } from "./numbers.js";
import { color } from "./theme.js";

/** @import { Player } from "./player.js" */
/** @import { FrameData } from "./frame_data.js" */

const PIXELS_BETWEEN_TICKS = 80;
const HATCH_SPACING = 5;

/**
 * @param {string} className
 * @param {Child} label
 * @param {...Child} content a canvas, and what lies over it
 */
export function strip(className, label, ...content) {
  return element(
    "div",
    { class: `strip ${className}` },
    element("div", { class: "label" }, label),
    ...content,
  );
}

/**
 * From a frame to the left edge of its place on a strip.
 * @param {Player} player
 * @param {number} width
 */
export function frameToPixel({ sight }, width) {
  return (/** @type {number} */ frame) =>
    ((frame - sight.start) / (sight.end - sight.start)) * width;
}

/**
 * @param {RangesData | undefined} ranges
 * @returns {number[][]} the first and last frame of each
 */
export function rangesOf(ranges) {
  const ends = ranges?.ends ?? [];
  return Array.from({ length: ends.length / 2 }, (_, place) =>
    ends.slice(2 * place, 2 * place + 2),
  );
}

/**
 * The channels that have anything to show, those that differ first.
 * @param {FrameData} frameData
 */
export function laneNames(frameData) {
  const isEventful = (/** @type {string} */ name) =>
    frameData.runs.some((run) => {
      const data = run.channels.get(name)?.data;
      const isAside = !data || data.forecasts || data.kind === "proposal";
      return !isAside && (data.events.ends.at(-1) ?? 0) > (data.held ? 1 : 0);
    });
  return frameData.names
    .filter((name) => frameData.differences(name) || isEventful(name))
    .sort((a, b) => frameData.compareOnsets(a, b));
}

/**
 * In words, for a tooltip and for those who cannot see the strip.
 * @param {FrameData} frameData
 * @param {string} name
 */
export function describeLane(frameData, name) {
  const parts = [];
  const differing = frameData.differences(name);
  if (differing) {
    const { frames, ends } = differing.differences;
    const extent = `frames ${ends[0]} to ${ends.at(-1)}`;
    parts.push(
      differing.by_digest
        ? `differs by its digests, somewhere within ${extent}`
        : `differs in ${counted(frames, "frame")}, within ${extent}`,
    );
  }

  const data = frameData.channel(name)?.data;
  if (data?.events.frames) {
    const what = data.state ? "a label changes" : data.held ? "changes" : "has rows";
    parts.push(`${what} in ${counted(data.events.frames, "frame")}`);
  }
  const bridged = Math.max(differing?.differences.bridged ?? 0, data?.events.bridged ?? 0);
  if (bridged) parts.push(`gaps of up to ${counted(bridged, "frame")} are not drawn`);
  return `${name}: ${parts.join("; ")}`;
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Player} player
 */
export function drawRuler(canvas, player) {
  const { pen, width, height } = freshCanvas(canvas);
  const { start, end } = player.sight;
  const { first_frame, last_frame } = player.frameData.data;
  const x = frameToPixel(player, width);

  // The bar is solid where the page has every frame, and dotted where it has an overview.
  pen.fillStyle = color("faint");
  for (let dot = 0; dot < width; dot += 4) pen.fillRect(dot, height - 3, 1, 1);
  pen.fillRect(x(first_frame), height - 4, x(last_frame + 1) - x(first_frame), 3);

  const step = Math.max(1, roundStep(((end - start) * PIXELS_BETWEEN_TICKS) / (width || 1)));
  for (let frame = Math.ceil(start / step) * step; frame < end; frame += step) {
    pen.fillRect(Math.floor(x(frame + 0.5)), height - 16, 1, 12);
    pen.fillText(String(frame), x(frame + 0.5) + 4, height - 13);
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number} left
 * @param {number} right
 * @param {number} height
 */
function hatch(pen, left, right, height) {
  pen.save();
  pen.beginPath();
  pen.rect(left, 2, right - left, height - 4);
  pen.clip();
  pen.fillStyle = color("differs-wash");
  pen.fill();

  pen.beginPath();
  for (let x = left - (left % HATCH_SPACING) - height; x < right; x += HATCH_SPACING) {
    pen.moveTo(x, height);
    pen.lineTo(x + height, 0);
  }
  pen.globalAlpha = 0.6;
  pen.strokeStyle = color("differs");
  pen.stroke();
  pen.restore();
}

/**
 * Differences are hatched. Events are ticks: the ghost's short ones above, the run's own below.
 * @param {HTMLCanvasElement} canvas
 * @param {Player} player
 * @param {string} name
 */
export function drawLane(canvas, player, name) {
  const { pen, width, height } = freshCanvas(canvas);
  const { frameData } = player;
  const x = frameToPixel(player, width);

  /** @param {RangesData | undefined} ranges */
  const visible = (ranges) =>
    rangesOf(ranges)
      .map(([first, last]) => [x(first), Math.max(x(last + 1), x(first) + 1.5)])
      .filter(([left, right]) => right > 0 && left < width)
      .map(([left, right]) => [Math.max(left, -2), Math.min(right, width)]);

  for (const [left, right] of visible(frameData.differences(name)?.differences)) {
    hatch(pen, left, right, height);
    pen.fillStyle = color("differs");
    pen.fillRect(left, 2, 1.5, height - 4);
  }

  const ghost = frameData.differences(name) ? frameData.ghost : undefined;
  const top = ghost ? height / 2 - 1 : 5;
  pen.globalAlpha = 0.7;
  pen.fillStyle = color("ghost");
  for (const [left, right] of visible(ghost?.channels.get(name)?.data.events)) {
    pen.fillRect(left, 3, right - left, 3);
  }
  pen.fillStyle = color("event");
  for (const [left, right] of visible(frameData.main.channels.get(name)?.data.events)) {
    pen.fillRect(left, top, right - left, height - 3 - top);
  }
}
