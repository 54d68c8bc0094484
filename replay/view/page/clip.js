// Saves a stretch of the scene as a video, with a caption, for a bug ticket.

import { button, element } from "./dom.js";
import { color, setting } from "./theme.js";

/** @import { Player } from "./player.js" */

const SECONDS_BEFORE = 2;
const SECONDS_AFTER = 3;
const LONGEST_SECONDS = 30;
const BITS_A_SECOND = 5e6;
const LINE_HEIGHT = 20;
const MARGIN = 10;
const HOLD_MILLISECONDS = 100;
const LAST_PICTURE_MILLISECONDS = 300;

/**
 * What the timeline is zoomed to, or else a few seconds around the frame.
 * @param {Player} player
 */
function clipFrames({ sight, frame, rate, frameData }) {
  const isZoomed = sight.end - sight.start <= frameData.lastFrame;
  const [first, last] =
    isZoomed && sight.end - sight.start <= LONGEST_SECONDS * rate
      ? [sight.start, sight.end - 1]
      : [frame - SECONDS_BEFORE * rate, frame + SECONDS_AFTER * rate];
  return [Math.max(Math.round(first), 0), Math.min(Math.round(last), frameData.lastFrame)];
}

/**
 * @param {HTMLCanvasElement} film
 * @param {HTMLCanvasElement} stage
 * @param {string[]} caption
 */
function compose(film, stage, caption) {
  const pen = /** @type {CanvasRenderingContext2D} */ (film.getContext("2d"));
  const top = film.height - caption.length * LINE_HEIGHT - MARGIN;
  pen.fillStyle = color("scene");
  pen.fillRect(0, 0, film.width, top);
  pen.drawImage(stage, 0, 0, film.width, top);

  pen.fillStyle = color("paper");
  pen.fillRect(0, top, film.width, film.height - top);
  pen.fillStyle = color("ink");
  pen.font = `13px ${setting("mono")}`;
  caption.forEach((line, place) => {
    pen.fillText(line, MARGIN, top + (place + 1) * LINE_HEIGHT, film.width - 2 * MARGIN);
  });
}

/**
 * Plays the frames while the browser films them. The reader can end it early by pausing.
 * @param {Player} player
 * @param {HTMLCanvasElement} stage
 * @param {() => string[]} caption
 * @param {number[]} frames
 * @returns {Promise<Blob>}
 */
function record(player, stage, caption, [first, last]) {
  const even = (/** @type {number} */ size) => size + (size % 2); // as encoders want it
  const canvas = element("canvas", {
    width: even(stage.clientWidth),
    height: even(stage.clientHeight + caption().length * LINE_HEIGHT + MARGIN),
  });
  const shoot = () => compose(canvas, stage, caption());
  player.seek(first);
  shoot();

  const recorder = new MediaRecorder(canvas.captureStream(), { videoBitsPerSecond: BITS_A_SECOND });
  const play = () => {
    player.seek(first);
    const unlisten = player.listen(() => {
      shoot();
      if (player.playing) return;
      unlisten();
      setTimeout(() => recorder.stop(), LAST_PICTURE_MILLISECONDS);
    });
    player.play(last);
  };

  // On a busy machine, an encoder can take longer to start than the clip lasts. Until it has
  // started, it is given the first picture again and again.
  const holding = setInterval(shoot, HOLD_MILLISECONDS);
  recorder.addEventListener("start", () => {
    clearInterval(holding);
    play();
  });
  return new Promise((resolve, reject) => {
    recorder.addEventListener("dataavailable", ({ data }) => resolve(data));
    recorder.addEventListener("error", reject);
    recorder.start();
  }).finally(() => clearInterval(holding));
}

/**
 * @param {Player} player
 * @param {HTMLCanvasElement} stage
 * @param {TraceData} trace
 */
export function clipButton(player, stage, trace) {
  const LABEL = "Save video";
  const caption = () => [`${trace.path}  frame ${player.frame}`, trace.first?.text ?? ""];
  const title = "Save this clip as a video: the zoomed timeline, or the seconds around this frame";

  const made = button(LABEL, title, async () => {
    const [frames, before] = [clipFrames(player), player.frame];
    made.disabled = true;
    made.textContent = `Filming ${frames.join(" to ")}…`;
    try {
      const video = await record(player, stage, () => caption().filter(Boolean), frames);
      const name = trace.path.replace(/^.*\/|\.rtk$/g, "");
      const download = `${name}-${frames[0]}-${player.frame}.${/mp4/.test(video.type) ? "mp4" : "webm"}`;
      element("a", { href: URL.createObjectURL(video), download }).click();
      made.textContent = LABEL;
    } catch {
      made.textContent = "This browser cannot film";
    }
    made.disabled = false;
    player.seek(before);
  });
  made.id = "clip";
  return made;
}
