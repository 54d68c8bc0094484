// The scene's part of the page: its canvas, its camera, its buttons and its legend.

import { rowPath } from "./address.js";
import { Brush } from "./brush.js";
import { Chase } from "./chase.js";
import { button, element, freshCanvas } from "./dom.js";
import { eventPlaces } from "./events.js";
import { centerOn, frameSubject, makeCamera, sceneBounds } from "./framing.js";
import { ZOOM_STEP, steerByPointer, steeringKeys } from "./gestures.js";
import { keepAboveGround } from "./ground.js";
import { leadingRows } from "./highlights.js";
import { Legend } from "./legend.js";
import { readCamera } from "./link.js";
import { makeMinimap } from "./minimap.js";
import { Painter } from "./painter.js";
import { drawScaleBar } from "./scenery.js";
import { isScenery, mannerOf, shapeAt, whereabouts } from "./shapes.js";

/** @import { Channel } from "./channel.js" */
/** @import { Player } from "./player.js" */

const SURVEY_MILLISECONDS = 1000;
const PICK_PIXELS = 18;
const CALLOUT_PIXELS = 60;
const WIDENINGS = [1, 1.3, 1.7, 2.2, 3];
const OVER_THE_WALLS = 0.95;
const MOVING_PIXELS = 350_000;
const RESTING_PIXELS = 3_000_000;
const REST_MILLISECONDS = 180;

export class Scene {
  canvas = element("canvas", { class: "stage", role: "img", "aria-label": "The scene" });
  #restTimer = 0;
  #framed = false;
  /** @type {RowAddress | null} */
  #hovered = null;
  /** The event that the camera has been to.
   * @type {string[]} */
  #event = [];
  #signature = "";
  #chase = new Chase();
  #surveyed = { time: -Infinity, scenery: /** @type {unknown[]} */ ([]) };

  /**
   * @param {Player} player
   * @param {Channel[]} channels those that can be drawn; at least one
   */
  constructor(player, channels) {
    this.player = player;
    this.channels = channels;
    this.painter = new Painter(player, channels);
    this.bounds = sceneBounds(player.frameData, channels);
    this.camera = makeCamera(channels, this.bounds.all);
    this.minimap = makeMinimap(player, channels);
    this.lastFollowed = player.followed;
    this.spanOfAll = NaN;

    /** @type {Record<string, () => void>} */
    this.keys = {
      ...steeringKeys(this),
      f: () => this.#toggleFollowing(),
      0: () => this.#showAll(),
      "+": () => this.#zoom(1 / ZOOM_STEP),
      "=": () => this.#zoom(1 / ZOOM_STEP),
      "-": () => this.#zoom(ZOOM_STEP),
    };
    this.followButton = button(
      "",
      "Keep a row in the middle (F). Click any row to follow it.",
      this.keys.f,
    );
    this.followButton.id = "follow";
    this.axisButton = button("", "Which way is up", () => this.#turn());
    this.legend = new Legend(this.painter);
    const buttons = element(
      "div",
      { class: "scene-buttons" },
      this.followButton,
      button("All", "Show everything (0)", this.keys[0]),
      button("−", "Zoom out (−)", this.keys["-"]),
      button("+", "Zoom in (+)", this.keys["+"]),
      this.axisButton,
    );
    this.root = element(
      "section",
      { class: "scene", "data-flat": this.camera.flat },
      this.legend.root,
      element("div", { class: "picture" }, this.canvas, this.minimap.canvas, buttons),
    );
    steerByPointer(this.canvas, this);
    player.listen(() => this.draw());
  }

  /** What the scene first shows of the followed row, on a screen of any size. */
  openingSpan() {
    const camera = makeCamera(this.channels, this.bounds.all);
    frameSubject(camera, this.player, this.bounds);
    return camera.span;
  }

  /** @param {URLSearchParams} link */
  go(link) {
    if (!readCamera(link, this.camera)) return;
    this.#framed = true;
    this.#event = this.player.event;
  }

  isFollowing() {
    return this.player.followed !== null;
  }

  letGo() {
    if (this.isFollowing()) this.player.follow(null);
  }

  #toggleFollowing() {
    // From the view of everything, following also moves in close again.
    if (this.camera.span === this.spanOfAll && !this.isFollowing()) this.#framed = false;
    this.player.follow(this.isFollowing() ? null : this.lastFollowed);
  }

  #showAll() {
    this.camera.pitch = Math.max(this.camera.pitch, OVER_THE_WALLS);
    if (this.bounds.all) this.camera.fit(this.bounds.all);
    this.spanOfAll = this.camera.span;
    this.player.follow(null);
  }

  /** @param {number} factor */
  #zoom(factor) {
    this.camera.zoom(factor);
    this.draw();
  }

  #turn() {
    this.camera.turned = !this.camera.turned;
    this.draw();
  }

  /** @param {number[] | null} pixel */
  #rowAt(pixel) {
    let [nearest, least] = [/** @type {RowAddress | null} */ (null), PICK_PIXELS];
    for (const spot of this.painter.spots) {
      const apart = pixel ? Math.hypot(spot.pixel[0] - pixel[0], spot.pixel[1] - pixel[1]) : least;
      if (apart < least) [nearest, least] = [spot.address, apart];
    }
    return nearest;
  }

  /** @param {number[] | null} pixel */
  hover(pixel) {
    const row = this.#rowAt(pixel);
    if (row?.channel === this.#hovered?.channel && row?.key === this.#hovered?.key) return;

    this.#hovered = row;
    this.canvas.classList.toggle("over-row", row !== null);
    this.draw();
  }

  /** @param {number[]} pixel */
  click(pixel) {
    const row = this.#rowAt(pixel);
    if (!row) return;
    this.player.follow(row);
    this.player.choose(row);
  }

  /**
   * Follows a row that is out of sight, if it is one that moves; and else looks at it.
   * @param {RowAddress} address
   */
  bringIntoSight(address) {
    const { camera, player } = this;
    const shape = whereabouts(player.frameData, address, player.moment);
    this.#keepUp();
    camera.aim(camera.width, camera.height);
    if (!shape || camera.sees(shape.center)) return;

    const channel = player.frameData.channel(address.channel);
    player.followed = channel && mannerOf(channel) !== "pin" ? address : null;
    camera.center = [...shape.center];
  }

  /** Close to the followed row; but further off, if that brings what differs into sight. */
  #frame() {
    const { camera, player } = this;
    const { frameData, moment } = player;
    frameSubject(camera, player, this.bounds);
    this.#keepUp();

    const places = leadingRows(player, this.channels).flatMap(({ address }) =>
      frameData.runs.flatMap((run) => shapeAt(frameData, run, address, moment) ?? []),
    );
    const close = camera.span;
    const fitting = WIDENINGS.find((factor) => {
      camera.span = close * factor;
      camera.aim(camera.width, camera.height);
      return places.every(({ center }) => camera.sees(center, CALLOUT_PIXELS));
    });
    camera.span = close * (fitting ?? 1);
  }

  /** A live run may get its level late, or another one. */
  #survey() {
    const { frameData, moment } = this.player;
    const scenery = this.channels
      .filter(isScenery)
      .map(({ name }) => frameData.lasting(name, moment)?.content);
    const isSame = scenery.every((content, place) => content === this.#surveyed.scenery[place]);
    const isNewSubject = this.player.followed && !this.lastFollowed;
    const isRecent = performance.now() - this.#surveyed.time < SURVEY_MILLISECONDS;
    if (!isNewSubject && (isSame || (isRecent && this.bounds.scenery))) return;

    const hadScenery = this.bounds.scenery !== null;
    this.#surveyed = { time: performance.now(), scenery };
    this.bounds = sceneBounds(frameData, this.channels, [moment]);
    if (isNewSubject || (!hadScenery && this.bounds.scenery)) this.#framed = false;
  }

  #lookAtEvent() {
    if (this.player.event === this.#event) return;
    this.#event = this.player.event;
    const [place] = eventPlaces(this.player);
    if (place) this.bringIntoSight(place.address);
  }

  #keepUp() {
    const { frameData, followed, moment } = this.player;
    const { camera, bounds } = this;
    const shape = followed && whereabouts(frameData, followed, moment);
    this.lastFollowed = followed ?? this.lastFollowed;
    if (shape && frameData.isLive)
      this.#chase.update(camera, shape, this.player.frame / this.player.rate);
    if (shape) centerOn(camera, shape.center, bounds.scenery ?? bounds.all);
  }

  #labelButtons() {
    const { flat, turned } = this.camera;
    const row = this.lastFollowed;
    this.axisButton.textContent = turned ? (flat ? "Y down" : "Z up") : "Y up";
    this.followButton.hidden = !row;
    this.followButton.ariaPressed = String(this.isFollowing());
    const label = row ? `Follow ${rowPath(this.player.frameData, row)}` : "";
    if (this.followButton.textContent !== label) this.followButton.textContent = label;
  }

  /** Triangles are drawn coarsely while things move, and finely once they rest. */
  draw(resting = false) {
    const { camera } = this;
    this.legend.update();
    const { pen, width, height } = freshCanvas(this.canvas);
    if (!width || !height) return;

    camera.aim(width, height);
    if (this.player.frameData.isLive) this.#survey();
    if (!this.#framed) this.#frame();
    this.#framed = true;
    this.#lookAtEvent();
    this.#keepUp();
    camera.aim(width, height);
    keepAboveGround(camera, this.painter.solids(camera));

    const pixels = resting ? RESTING_PIXELS : MOVING_PIXELS;
    const brush = new Brush(pen, camera);
    this.painter.paint(brush, Math.min(Math.sqrt(pixels / width / height), 2), this.#hovered);
    if (camera.flat) {
      const units = this.channels.map((channel) => channel.role("position")?.unit);
      drawScaleBar(brush, units.find(Boolean) ?? "");
    }
    this.minimap.draw(camera, this.bounds.scenery);
    this.#labelButtons();
    if (camera.signature !== this.#signature) this.root.dispatchEvent(new Event("cameramove"));
    this.#signature = camera.signature;

    clearTimeout(this.#restTimer);
    const isCoarse = !resting && !camera.flat && !this.player.playing && !this.painter.isByCard;
    this.root.setAttribute("aria-busy", String(isCoarse));
    this.root.dataset.renderer = this.painter.isByCard ? "webgl" : "software";
    if (isCoarse) this.#restTimer = setTimeout(() => this.draw(true), REST_MILLISECONDS);
  }
}
