// The scene's part of the page: its canvas, its camera, its buttons and its legend.

import { rowPath } from "./address.js";
import { Brush } from "./brush.js";
import { button, element, freshCanvas } from "./dom.js";
import { centerOn, frameSubject, makeCamera, sceneBounds } from "./framing.js";
import { ZOOM_STEP, steerByPointer, steeringKeys } from "./gestures.js";
import { makeMinimap } from "./minimap.js";
import { Painter } from "./painter.js";
import { drawScaleBar } from "./scenery.js";
import { mannerOf, whereabouts } from "./shapes.js";

/** @import { Channel } from "./channel.js" */
/** @import { Player } from "./player.js" */

const PICK_PIXELS = 18;
const OVER_THE_WALLS = 0.95;
const NARROW_SCREEN = 760;
const MOVING_PIXELS = 350_000;
const RESTING_PIXELS = 3_000_000;
const REST_MILLISECONDS = 180;

export class Scene {
  #canvas = element("canvas", { class: "stage", role: "img", "aria-label": "The scene" });
  #restTimer = 0;
  #framed = false;
  /** @type {RowAddress | null} */
  #hovered = null;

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
    this.minimap = this.bounds.scenery && makeMinimap(player, channels, this.bounds.scenery);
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
    this.legend = element("div", { class: "layers" });
    this.root = element(
      "section",
      { class: "scene", "data-flat": this.camera.flat },
      this.#canvas,
      element(
        "details",
        { class: "legend", open: innerWidth > NARROW_SCREEN },
        element("summary", {}, "Layers"),
        this.legend,
      ),
      this.minimap?.canvas,
      element(
        "div",
        { class: "scene-buttons" },
        this.followButton,
        button("All", "Show everything (0)", this.keys[0]),
        button("−", "Zoom out (−)", this.keys["-"]),
        button("+", "Zoom in (+)", this.keys["+"]),
        this.axisButton,
      ),
    );
    this.fillLegend();
    steerByPointer(this.#canvas, this);
    player.listen(() => this.draw());
  }

  /** Call it again when the colors change. */
  fillLegend() {
    const { frameData } = this.player;
    const { hidden } = this.painter;
    const layers = this.channels.map((channel) => {
      const swatch = element("i", { class: `swatch ${mannerOf(channel)}` });
      swatch.style.color = this.painter.tint(channel);
      const toggle = button(swatch, `Show or hide ${channel.name}`, () => {
        if (!hidden.delete(channel.name)) hidden.add(channel.name);
        toggle.ariaPressed = String(!hidden.has(channel.name));
        this.draw();
      });
      toggle.append(channel.name);
      toggle.ariaPressed = String(!hidden.has(channel.name));
      return toggle;
    });

    const ghost =
      frameData.ghost &&
      element(
        "span",
        { class: "ghost-key" },
        element("i", { class: "swatch ghost" }),
        `ghost: ${frameData.ghost.label}`,
      );
    this.legend.replaceChildren(...(ghost ? [ghost] : []), ...layers);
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
    this.#canvas.classList.toggle("over-row", row !== null);
    this.draw();
  }

  /** @param {number[]} pixel */
  click(pixel) {
    const row = this.#rowAt(pixel);
    if (!row) return;
    this.player.follow(row);
    this.player.choose(row);
  }

  #keepUp() {
    const { frameData, followed, moment } = this.player;
    const { camera, bounds } = this;
    const shape = followed && whereabouts(frameData, followed, moment);
    this.lastFollowed = followed ?? this.lastFollowed;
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
    const { pen, width, height } = freshCanvas(this.#canvas);
    if (!width || !height) return;

    camera.aim(width, height);
    if (!this.#framed) frameSubject(camera, this.player, this.bounds);
    this.#framed = true;
    this.#keepUp();
    camera.aim(width, height);

    const pixels = resting ? RESTING_PIXELS : MOVING_PIXELS;
    const brush = new Brush(pen, camera);
    this.painter.paint(brush, Math.min(Math.sqrt(pixels / width / height), 2), this.#hovered);
    if (camera.flat) {
      const units = this.channels.map((channel) => channel.role("position")?.unit);
      drawScaleBar(brush, units.find(Boolean) ?? "");
    }
    this.minimap?.draw(camera);
    this.#labelButtons();

    clearTimeout(this.#restTimer);
    const isCoarse = !resting && !camera.flat && !this.player.playing;
    this.root.ariaBusy = String(isCoarse);
    if (isCoarse) this.#restTimer = setTimeout(() => this.draw(true), REST_MILLISECONDS);
  }
}
