// The start of the live page: takes the server's pictures, and draws the latest in each frame of
// the screen. replay/play/screen.h describes a picture.

import { element } from "./dom.js";
import { LiveFrames } from "./live_frames.js";
import { LivePage } from "./live_page.js";
import { LivePlayer } from "./live_player.js";
import { restoreTheme } from "./theme.js";

const SIZE = Uint32Array.BYTES_PER_ELEMENT;

const socket = new WebSocket(`ws://${location.host}${location.pathname}`);
socket.binaryType = "arraybuffer";

/** @type {{ run: string, frames: LiveFrames, page: LivePage } | null} */
let shown = null;
let undrawn = 0;

/** @param {...(string | number)} request */
function ask(...request) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(request));
}

/**
 * @param {LiveRun} run
 * @param {LiveStatus} status
 * @param {Uint8Array} block
 */
function begin(run, status, block) {
  shown?.page.close();
  const frames = new LiveFrames(run);
  const moment = frames.add(block, status.last_frame);
  const player = new LivePlayer(frames, status, ask);
  player.receive(moment, status);
  shown = { run: JSON.stringify(run), frames, page: new LivePage(player, run) };
  document.body.append(shown.page.root);
}

/** @param {ArrayBuffer} picture */
function receive(picture) {
  const size = new DataView(picture).getUint32(0, true);
  /** @type {LiveStatus} */
  const status = JSON.parse(new TextDecoder().decode(new Uint8Array(picture, SIZE, size)));
  const block = new Uint8Array(picture, SIZE + size);
  undrawn++;

  // A new take of the same game keeps the page, and the keys that are down.
  if (status.run && JSON.stringify(status.run) !== shown?.run) {
    begin(status.run, status, block);
  } else if (shown) {
    if (status.run) shown.frames.restart();
    shown.page.player.receive(shown.frames.add(block, status.last_frame), status);
  }
}

function tick() {
  requestAnimationFrame(tick);
  shown?.page.poll();
  if (undrawn === 0) return;

  // The next picture can be on its way while this one is drawn.
  for (; undrawn > 0; undrawn--) ask("drawn");
  shown?.page.prepare();
  shown?.page.player.changed();
}

function sayGoodbye() {
  const text = shown
    ? "retick has ended, or lost this page. Its terminal says what was recorded."
    : "retick did not take this page: it has ended, or has too many.";
  const note = element("p", { class: "note", id: "closed", role: "alert" }, text);
  (document.querySelector(".top") ?? document.body).append(note);
}

restoreTheme();
socket.addEventListener("message", ({ data }) => receive(data));
socket.addEventListener("close", sayGoodbye);
tick();
