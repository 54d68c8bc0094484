// One picture of the scene: scenery, what moves and its ghost, and then highlights and names.

import { isRow, rowPath } from "./address.js";
import { Comparison } from "./comparison.js";
import { FIGURES, GHOST_DASH } from "./figures.js";
import { figureAround } from "./framing.js";
import { drawFollowMarker, drawHighlights } from "./highlights.js";
import { Raster } from "./raster.js";
import { drawGrid, drawMesh, drawShadow, drawWalls } from "./scenery.js";
import { isScenery, mannerOf, meshCorners, meshOf, shapeAt, shapesOf } from "./shapes.js";
import { color, kindColor } from "./theme.js";
import { corners, distance } from "./vectors.js";
import { graphicsCard } from "./webgl.js";

/** @import { Brush } from "./brush.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Channel } from "./channel.js" */
/** @import { Look } from "./figures.js" */
/** @import { Player } from "./player.js" */
/** @import { Run } from "./frame_data.js" */

const TRAIL_SECONDS = 2;
const MOST_NAMED = 40;
const FORECAST_AGE = 0.5;

/** @param {Mesh} mesh */
function isPlainSegments({ corners: count, kinds }) {
  return count === 2 && kinds.every((kind) => kind === 0);
}

export class Painter {
  #raster = new Raster();
  /** In the order in which they got their colors.
   * @type {Channel[]} */
  #colored = [];

  /** Whether the graphics card drew the last picture's triangles. */
  isByCard = false;

  /** The rows of the last picture, and where they are on the screen.
   * @type {{ address: RowAddress, shape: Shape, pixel: Point, quiet: boolean }[]} */
  spots = [];

  /**
   * @param {Player} player
   * @param {Channel[]} channels
   */
  constructor(player, channels) {
    this.player = player;
    this.frameData = player.frameData;
    this.channels = channels;

    // The first colors are the clearest, so they go to what is always there.
    const pins = channels.filter((channel) => mannerOf(channel) === "pin");
    this.#colored = [
      ...channels.filter((channel) => mannerOf(channel) === "body"),
      ...pins.sort((a, b) => Number(b.data.held) - Number(a.data.held)),
    ];
  }

  /** @param {string} manner */
  #shown(manner) {
    return this.channels.filter((c) => mannerOf(c) === manner && !this.player.hidden.has(c.name));
  }

  /**
   * A game need not forecast in every frame, so its latest forecast stays for a moment.
   * @param {Run | undefined} run
   * @param {Channel} channel
   */
  table(run, channel) {
    const { name, data } = channel;
    const { frameData, moment, frame, rate } = this.player;
    for (let at = moment; data.forecasts && !data.state && at >= 0; at--) {
      if (frame - frameData.entries[at].frame > rate * FORECAST_AGE) break;
      const table = frameData.table(run, name, at);
      if (table?.count) return table;
    }
    const lasts = run === frameData.main && isScenery(channel);
    return lasts ? frameData.lasting(name, moment) : frameData.table(run, name, moment);
  }

  /** @param {Channel} channel */
  isColoredByKind(channel) {
    return mannerOf(channel) === "body" && channel.data.max_rows > 1;
  }

  /**
   * @param {Channel} channel
   * @param {number} kind
   */
  tint(channel, kind = 0) {
    const manner = mannerOf(channel);
    if (manner === "skeleton") return color("accent");
    if (manner === "forecast") return color("forecast");
    if (manner === "wall") return color("wall");
    if (manner === "mesh") return color("faint");
    const { followed } = this.player;
    if (channel.data.max_rows === 1 && followed?.channel === channel.name) return color("accent");

    const variety = this.isColoredByKind(channel) ? kind : 0;
    if (!this.#colored.includes(channel)) this.#colored.push(channel);
    return kindColor(this.#colored.indexOf(channel) + variety);
  }

  #meshes() {
    return this.#shown("mesh").flatMap((c) => meshOf(this.table(this.frameData.main, c)) ?? []);
  }

  /**
   * The triangles that hide what is behind them.
   * @param {Camera} camera
   */
  solids({ flat }) {
    return this.#meshes().filter((mesh) => mesh.corners > 2 && !flat && mesh.kinds.length);
  }

  /**
   * `sharpness` is the number of the triangles' pixels to one of the screen's, if they are drawn in
   * software. A lighter weight is for a map, which always is.
   * @param {Brush} brush
   * @param {number} sharpness
   */
  paintScenery(brush, sharpness, weight = 1) {
    const { pen, camera } = brush;
    const meshes = this.#meshes();
    const solid = this.solids(camera);
    const card = solid.length && weight === 1 ? graphicsCard() : null;
    const done = card ? [...solid, ...meshes.filter(isPlainSegments)] : solid;
    this.isByCard = card !== null;
    if (solid.length) {
      const picture =
        card?.render(camera, done, devicePixelRatio) ??
        this.#raster.render(camera, done, sharpness);
      pen.drawImage(picture, 0, 0, camera.width, camera.height);
    } else if (weight === 1) {
      drawGrid(brush);
    }

    for (const channel of this.#shown("wall")) {
      drawWalls(brush, shapesOf(this.table(this.frameData.main, channel)));
    }
    for (const mesh of meshes.filter((drawn) => !done.includes(drawn))) {
      drawMesh(brush, mesh, solid.length && !card ? this.#raster : null, weight);
    }
    return solid;
  }

  /**
   * @param {Brush} brush
   * @param {number} sharpness
   * @param {RowAddress | null} hovered
   */
  paint(brush, sharpness, hovered) {
    const { frameData, followed, moment } = this.player;
    const solid = this.paintScenery(brush, sharpness);
    const subject = followed && shapeAt(frameData, frameData.main, followed, moment);
    if (subject) drawShadow(brush, solid, subject.center);

    this.spots = [];
    this.#paintGhostScenery(brush);
    this.#paintTrail(brush, frameData.ghost);
    this.#paintTrail(brush, frameData.main);

    // What differs goes on top, and there what is new over what is held. Forecasts stay at the back.
    const layers = Object.entries(FIGURES).flatMap(([manner, draw]) =>
      this.#shown(manner).map((channel) => {
        const isOnTop = manner !== "forecast" && frameData.marks(channel.name, moment) !== null;
        return { channel, draw, height: isOnTop ? 1 + Number(!channel.data.held) : 0 };
      }),
    );
    for (const { channel, draw } of layers.sort((a, b) => a.height - b.height)) {
      this.#paintChannel(brush, channel, draw);
    }

    const shown = layers.map(({ channel }) => channel);
    if (subject) this.#markFollowed(brush, subject);
    this.#paintNames(brush, hovered, drawHighlights(brush, this.player, shown));
  }

  /**
   * Above its box, or the skeleton that it is in the midst of.
   * @param {Brush} brush
   * @param {Shape} subject
   */
  #markFollowed(brush, { center, box }) {
    const CLEARANCE = 12;
    const pixel = brush.camera.project(center);
    const around = box ? corners(box) : figureAround(this.player, center);
    const heights = around.map((point) => brush.camera.project(point)?.[1] ?? Infinity);
    if (!pixel) return;

    const top = Math.min(pixel[1] - CLEARANCE, ...heights);
    drawFollowMarker(brush, [pixel[0], top]);
    for (let y = top - CLEARANCE; y < pixel[1] && top > 0; y += CLEARANCE) {
      brush.reserve([pixel[0], y], CLEARANCE);
    }
  }

  /**
   * @param {Brush} brush
   * @param {Channel} channel
   * @param {(brush: Brush, shapes: Shape[], look: Look) => void} draw
   */
  #paintChannel(brush, channel, draw) {
    const { frameData, followed, moment } = this.player;
    const [table, ghost] = [frameData.main, frameData.ghost].map((run) => this.table(run, channel));
    const shapes = shapesOf(table);
    const tint = (/** @type {Shape} */ shape) =>
      isRow(followed, channel.name, shape.key) ? color("accent") : this.tint(channel, shape.kind);

    const isOnTop = (/** @type {Shape} */ shape) =>
      Number(isRow(followed, channel.name, shape.key));
    draw(
      brush,
      [...shapes].sort((a, b) => isOnTop(a) - isOnTop(b)),
      { channel, tint, ghost: false },
    );
    if (ghost && ghost.content !== table?.content) {
      // Rows that hang together keep their whole ghost. Others have one only if they differ.
      const comparison = new Comparison(frameData, channel.name, moment);
      const isWhole = !table || channel.data.forecasts || mannerOf(channel) === "skeleton";
      const twins = shapesOf(ghost).filter(({ key }) => isWhole || comparison.rowDiffers(key));
      draw(brush, twins, { channel, tint: () => color("ghost"), ghost: true });
    }

    const hasNames = channel.keys.length > 0 || channel.data.max_rows === 1;
    const inSight = channel.data.forecasts ? [] : shapes.filter((s) => brush.camera.sees(s.center));
    const quiet = mannerOf(channel) !== "body" || !hasNames || inSight.length > MOST_NAMED;
    for (const shape of inSight) {
      const pixel = brush.camera.project(shape.center);
      const address = { channel: channel.name, key: shape.key };
      if (pixel) this.spots.push({ address, shape, pixel, quiet });
    }
  }

  /**
   * Of the recorded scenery, only the rows that differ.
   * @param {Brush} brush
   */
  #paintGhostScenery(brush) {
    const { frameData, moment } = this.player;
    const ink = { color: color("ghost"), width: 1.5, dash: GHOST_DASH };
    for (const { name } of [...this.#shown("mesh"), ...this.#shown("wall")]) {
      const comparison = new Comparison(frameData, name, moment);
      const table = frameData.table(frameData.ghost, name, moment);
      if (!table || !comparison.differs) continue;

      const mesh = meshOf(table);
      for (let row = 0; mesh && row < table.count; row++) {
        if (comparison.rowDiffers(table.key(row))) brush.trace(meshCorners(mesh, row));
      }
      brush.paint(ink);
      for (const { box, key } of shapesOf(table)) {
        if (box && comparison.rowDiffers(key)) brush.paintBox(box, ink);
      }
    }
  }

  /**
   * Where the followed row has just been.
   * @param {Brush} brush
   * @param {Run | undefined} run
   */
  #paintTrail(brush, run) {
    const { frameData, followed, moment, frame, rate } = this.player;
    if (!followed || !run || frameData.isLive) return;

    const points = [];
    const earliest = Math.max(frameData.momentAt(frame - rate * TRAIL_SECONDS), moment - 300);
    for (let at = moment; at >= earliest; at--) {
      const center = shapeAt(frameData, run, followed, at)?.center;
      const jumped =
        center && points.length && distance(center, points[points.length - 1]) > brush.camera.span;
      if (!center || jumped) break;
      points.push(center);
    }
    brush.tracePath(points);
    const isGhost = run === frameData.ghost;
    brush.paint({
      color: color(isGhost ? "ghost" : "accent"),
      width: 1.5,
      opacity: 0.55,
      dash: isGhost ? GHOST_DASH : [],
    });
  }

  /**
   * A row that differs has ≠ by its name.
   * @param {Brush} brush
   * @param {RowAddress | null} hovered
   * @param {RowAddress[]} named already
   */
  #paintNames(brush, hovered, named) {
    const { frameData, followed, moment } = this.player;
    const comparisons = new Map(
      this.channels.map(({ name }) => [name, new Comparison(frameData, name, moment)]),
    );
    const rank = (/** @type {RowAddress} */ { channel, key }) =>
      2 * Number(isRow(hovered, channel, key)) + Number(isRow(followed, channel, key));

    for (const { address, shape, pixel, quiet } of [...this.spots].sort(
      (a, b) => rank(b.address) - rank(a.address),
    )) {
      const isSingled = rank(address) > 0;
      if (quiet && !isSingled) continue;
      if (named.some((row) => isRow(row, address.channel, address.key))) continue;

      const differs = comparisons.get(address.channel)?.rowDiffers(address.key);
      const path = rowPath(frameData, address);
      const brief = path === address.channel ? path : shape.kindName || shape.key;
      const name = isSingled ? [path, shape.kindName].filter(Boolean).join(": ") : brief;
      const tint = color(differs ? "differs" : isSingled ? "ink" : "faint");
      brush.write(
        `${differs ? "≠ " : ""}${name}`,
        this.#beside(brush, shape, pixel, isSingled),
        tint,
      );
    }
  }

  /**
   * @param {Brush} brush
   * @param {Shape} shape
   * @param {Point} pixel
   * @param {boolean} isSingled
   */
  #beside({ camera }, { box }, [x, y], isSingled) {
    const rights = box ? corners(box).map((corner) => camera.project(corner)?.[0] ?? x) : [];
    if (box) return [Math.max(...rights) + 5, y];
    return isSingled && !camera.flat ? [x + 46, y - 6] : [x + 12, y - 11];
  }
}
