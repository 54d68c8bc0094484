// A replay's state as the fragment of an address, so that a link shows what its sender saw.

import { parsePath, rowPath, valuePath } from "./address.js";

/** @import { Camera } from "./camera.js" */
/** @import { Player } from "./player.js" */

/** Browsers refuse to rewrite an address much more often than this. */
const WRITE_MILLISECONDS = 350;
const PARTS_IN_SPAN = 1e4;
const DIGITS = 5;

/** @param {Camera} camera */
function cameraText({ span, yaw, pitch, turned, center }) {
  const places = Math.min(Math.max(Math.ceil(Math.log10(PARTS_IN_SPAN / span)), 0), 100);
  const angles = [span, yaw, pitch].map((number) => Number(number.toPrecision(DIGITS)));
  return [...angles, Number(turned), ...center.map((part) => Number(part.toFixed(places)))].join();
}

/**
 * Null unless the text is that many numbers.
 * @param {string | null} text
 * @param {number} count
 */
function numbersIn(text, count) {
  const numbers = text ? text.split(",").map(Number) : [];
  return numbers.length === count && numbers.every(Number.isFinite) ? numbers : null;
}

/**
 * Returns whether the link has a camera.
 * @param {URLSearchParams} link
 * @param {Camera} camera
 */
export function readCamera(link, camera) {
  const numbers = numbersIn(link.get("camera"), 7);
  if (!numbers) return false;

  const [span, yaw, pitch, turned, ...center] = numbers;
  Object.assign(camera, { span, yaw, pitch, turned: turned !== 0, center });
  camera.zoom(1);
  camera.orbit(0, 0);
  return true;
}

/**
 * The table shows the rows that a link lists; or if it lists none, those that it follows and plots.
 * @param {URLSearchParams} link
 * @param {Player} player
 */
function readRows(link, player) {
  if (!link.has("row")) {
    if (link.has("follow") && player.followed) player.choose(player.followed);
    if (link.has("plot") && player.plotted) player.choose(player.plotted);
    return;
  }

  player.open.clear();
  player.chosenKeys.clear();
  for (const path of link.getAll("row")) {
    const address = parsePath(player.frameData, path);
    if (address) player.open.add(address.channel);
    if (address && path !== address.channel) player.chosenKeys.set(address.channel, address.key);
  }
  player.revealed = player.event[0] ?? player.plotted?.channel ?? null;
}

/**
 * What a link leaves out stays as it is.
 * @param {URLSearchParams} link
 * @param {Player} player
 */
export function readLink(link, player) {
  const { frameData } = player;
  const known = (/** @type {string} */ name) =>
    link.getAll(name).filter((n) => frameData.channel(n));

  const frame = link.get("frame") ?? "";
  if (/^\d+$/.test(frame)) player.seek(Number(frame));
  if (link.has("follow")) player.followed = parsePath(frameData, link.get("follow"));
  const plotted = parsePath(frameData, link.get("plot"));
  if (plotted?.field) player.plotted = plotted;
  if (link.has("event")) player.event = known("event");
  if (link.has("hide")) player.hidden = new Set(known("hide"));

  const sight = numbersIn(link.get("timeline"), 2);
  if (sight) player.setSight(sight[0], sight[1] - sight[0]);
  readRows(link, player);
}

/**
 * @param {Player} player
 * @param {Camera | undefined} camera
 * @returns {string[][]} names and values
 */
export function linkOf(player, camera) {
  const { frameData, frame, missed, followed, plotted, sight, chosenKeys } = player;
  const rows = [...player.open].map((channel) => {
    const key = chosenKeys.get(channel);
    return key === undefined ? channel : rowPath(frameData, { channel, key });
  });
  const isZoomed = sight.end - sight.start <= frameData.lastFrame;
  return [
    ["frame", String(missed ?? frame)],
    ["follow", followed ? rowPath(frameData, followed) : ""],
    ...(plotted ? [["plot", valuePath(frameData, plotted)]] : []),
    ...(rows.length ? rows : [""]).map((row) => ["row", row]),
    ...player.event.map((name) => ["event", name]),
    ...[...player.hidden].map((name) => ["hide", name]),
    ...(isZoomed
      ? [["timeline", [sight.start, sight.end].map((end) => Number(end.toFixed(2))).join()]]
      : []),
    ...(camera ? [["camera", cameraText(camera)]] : []),
  ];
}

/** Keeps the address up to date, also while frames go by. */
export class AddressWriter {
  #timer = 0;
  #known = location.hash;

  /** @param {() => string[][]} link */
  constructor(link) {
    this.link = link;
  }

  /** The address has been read. */
  adopt() {
    this.#known = location.hash;
  }

  schedule() {
    this.#timer ||= setTimeout(() => this.write(), WRITE_MILLISECONDS);
  }

  /** Returns the address. */
  write() {
    this.cancel();

    // After Back, the address is another entry's before the page has heard of that.
    if (location.hash === this.#known) {
      const text = String(new URLSearchParams(this.link()));
      history.replaceState(null, "", `#${text.replace(/%5B|%5D|%2C/g, decodeURIComponent)}`);
      this.adopt();
    }
    return location.href;
  }

  cancel() {
    clearTimeout(this.#timer);
    this.#timer = 0;
  }
}
