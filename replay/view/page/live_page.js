// The page of a live run: the scene and the table of a replay, with the game's controls.

import { button, element } from "./dom.js";
import { chooseSubject, drawnChannels } from "./framing.js";
import { makeBar } from "./heading.js";
import { keyListener, makeKeySheet } from "./keyboard.js";
import { makeNotice } from "./notice.js";
import { Pad } from "./pad.js";
import { chooseValue } from "./plots.js";
import { Scene } from "./scene.js";
import { whereabouts } from "./shapes.js";
import { Timeline } from "./timeline.js";
import { SPEEDS, playingControls } from "./transport.js";
import { Values } from "./values.js";

/** @import { LivePlayer } from "./live_player.js" */

const MOST_OPEN = 4;

/** None of them is a key that a game can have. */
const SHEET = [
  ["Esc", "Play or pause; so does Start on a gamepad"],
  [", .", "One frame back or on. A new frame has the keys that are held"],
  ["[ ]", "Slower or faster"],
  ["Home End", "The first or the last frame"],
  ["/", "Take over from the pilot, or hand back"],
  ["+ −", "Zoom; so does the wheel. Dragging pans, or in 3D orbits"],
];

export class LivePage {
  #closing = new AbortController();
  #resizing = new ResizeObserver(() => this.player.changed());
  #hasBegun = false;
  /** The followed row, as long as it is the page's choice and not the reader's.
   * @type {RowAddress | null} */
  #subject = null;
  /** @type {number | undefined} */
  #firstFrame;

  /**
   * @param {LivePlayer} player
   * @param {LiveRun} run
   */
  constructor(player, run) {
    const { signal } = this.#closing;
    this.player = player;
    this.run = run;
    this.#chooseOpening();

    const drawn = drawnChannels(player.frameData);
    this.scene = drawn.length ? new Scene(player, drawn) : null;
    const tell = (/** @type {number} */ place, /** @type {number} */ amount) =>
      this.#press(place, amount);
    this.pad = run.bindings && new Pad(player.frameData, run.bindings, tell, signal);
    const timeline = new Timeline(player);
    const sheet = makeKeySheet(SHEET);
    this.title = element("h1");
    this.state = element("span", { class: "headline", id: "state", role: "status" });
    this.root = element(
      "main",
      { class: this.scene ? "replay live" : "replay live sceneless" },
      element(
        "div",
        { class: "top" },
        makeBar(
          element("span", { class: "brand" }, "retick"),
          this.title,
          this.state,
          ...sheet.parts,
        ),
        this.pad?.root,
      ),
      this.scene?.root,
      new Values(player).root,
      element("div", { class: "bottom" }, makeNotice(player), this.#transport(), timeline.root),
    );

    addEventListener("keydown", keyListener({ ...this.#keys(), "?": sheet.show }), { signal });
    document.addEventListener("themechange", () => player.changed(), { signal });
    this.#resizing.observe(this.scene?.canvas ?? timeline.root);
    player.listen(() => this.#update());
  }

  #chooseOpening() {
    const { player } = this;
    const { frameData } = player;
    player.followed = this.#subject = chooseSubject(player, null);
    player.plotted = chooseValue(player);
    if (player.followed) player.chosenKeys.set(player.followed.channel, player.followed.key);

    const singles = frameData.names.filter((name) => {
      const data = frameData.channel(name)?.data;
      return (
        data?.max_rows === 1 && (data.kind === "input" || (data.kind === "output" && data.state))
      );
    });
    const others = player.followed ? [player.followed.channel] : frameData.names;
    player.open = new Set([...new Set([...singles, ...others])].slice(0, MOST_OPEN));
  }

  #keys() {
    const { player } = this;
    const changeSpeed = (/** @type {number} */ way) =>
      player.setSpeed(SPEEDS[SPEEDS.indexOf(player.speed) + way] ?? player.speed);
    const zooms = Object.entries(this.scene?.keys ?? {}).filter(([key]) => "+=-".includes(key));
    return {
      ...(this.pad ? Object.fromEntries(zooms) : this.scene?.keys),
      Escape: () => player.togglePlaying(),
      ",": () => player.step(-1),
      ".": () => player.step(1),
      "[": () => changeSpeed(-1),
      "]": () => changeSpeed(1),
      Home: () => player.seek(0),
      End: () => player.seek(Infinity),
      "/": () => this.#togglePilot(),
    };
  }

  #togglePilot() {
    if (this.pad) this.player.ask("pilot", Number(!this.player.status.pilot_drives));
  }

  #transport() {
    const { player } = this;
    const { buttons, readouts } = playingControls(player, [",", "Esc", "."]);
    const pilot = button("", "Take over from the pilot, or hand back (/)", () =>
      this.#togglePilot(),
    );
    pilot.id = "pilot";
    pilot.hidden = !this.pad || !this.run.has_pilot;
    player.listen(() => {
      const label = player.status.pilot_drives ? "Take over" : "Hand back to the pilot";
      if (pilot.textContent !== label) pilot.textContent = label;
    });

    const finish = button("Finish", "End the command, as Ctrl-C does", () => player.ask("finish"));
    const spring = element("span", { id: "coverage" });
    return element("div", { class: "transport" }, ...buttons, ...readouts, pilot, spring, finish);
  }

  /**
   * The first press starts the game, and any takes over from the pilot.
   * @param {number} place
   * @param {number} amount
   */
  #press(place, amount) {
    const { player } = this;
    if (amount > 0 && player.status.pilot_drives) player.ask("pilot", 0);
    player.ask("key", place, amount);
    if (amount > 0 && !this.#hasBegun) player.ask("run");
    this.#hasBegun ||= amount > 0;
  }

  #stateText() {
    const { frame, playing, status } = this.player;
    const isEarlier = frame < status.last_frame;
    const ended = status.end && `${status.end} at frame ${status.last_frame}`;
    if (!this.pad) return [`watching ${this.run.game}`, ended, status.message];
    if (playing)
      return [status.pilot_drives ? "recording the pilot; any key takes over" : "recording"];
    if (isEarlier) return ["paused: Esc plays on from here, in a new take", status.message];
    if (ended) return [ended, status.message, "scrub back to play on"];
    return [this.#hasBegun ? "paused: Esc plays on" : "Esc or any of the game's keys starts"];
  }

  #update() {
    const { player } = this;
    this.#firstFrame ??= player.frame;
    this.#hasBegun ||= player.playing || player.frame !== this.#firstFrame;
    const state = this.#stateText().filter(Boolean).join(" · ");
    if (this.state.textContent !== state) this.state.textContent = state;
    if (this.title.textContent !== player.status.trace) {
      this.title.textContent = player.status.trace;
      document.title = `${player.status.trace} · retick`;
    }
  }

  /**
   * Before each picture. A game may have nothing to follow until it has begun, and its player may be
   * another row in the next level.
   */
  prepare() {
    const { player } = this;
    const { frameData, followed, moment } = player;
    const isLost =
      followed && followed === this.#subject && !whereabouts(frameData, followed, moment);
    if (!this.scene || (this.scene.lastFollowed && !isLost)) return;

    const subject = chooseSubject(player, null);
    if (!subject || (isLost && subject.channel !== followed.channel)) return;
    player.followed = this.#subject = subject;
    player.chosenKeys.set(subject.channel, subject.key);
  }

  /** For each frame of the screen. */
  poll() {
    if (this.pad?.poll()) this.player.togglePlaying();
  }

  close() {
    this.#closing.abort();
    this.#resizing.disconnect();
    this.player.close();
    this.root.remove();
  }
}
