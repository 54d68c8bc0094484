// The camera of someone who is playing: behind the followed row in a deep scene, and further off at
// speed in a flat one. It only nudges the camera, so the reader can still orbit and zoom.

import { distance } from "./vectors.js";

/** @import { Camera } from "./camera.js" */

const TURN_SECONDS = 0.35;
const ZOOM_SECONDS = 1.5;
const SECONDS_IN_SIGHT = 2.5;
const WIDEST = 2;

export class Chase {
  /** @type {{ seconds: number, center: Point, yaw: number, widening: number } | null} */
  #last = null;

  /**
   * @param {Camera} camera
   * @param {Shape} shape
   * @param {number} seconds of the game's time
   */
  update(camera, { center, rotation }, seconds) {
    if (!rotation) return;

    const heading = camera.heading(rotation);
    const [across, along] = camera.axes.map((axis) => heading[axis]);
    const facing = Math.atan2(across, along) || 0;
    const last = this.#last ?? { seconds, center, yaw: facing, widening: 1 };
    const passed = Math.abs(seconds - last.seconds);
    const eased = (/** @type {number} */ time) => 1 - Math.exp(-passed / time);
    let { yaw, widening } = last;

    if (camera.flat && passed > 0) {
      const reach = (distance(center, last.center) / passed) * SECONDS_IN_SIGHT;
      const wanted = Math.min(Math.max((reach * widening) / camera.span, 1), WIDEST);
      widening += (wanted - widening) * eased(ZOOM_SECONDS);
      camera.zoom(widening / last.widening);
    } else if (!camera.flat) {
      yaw += Math.atan2(Math.sin(facing - yaw), Math.cos(facing - yaw)) * eased(TURN_SECONDS);
      camera.yaw = this.#last ? camera.yaw + yaw - last.yaw : yaw;
    }
    this.#last = { seconds, center, yaw, widening };
  }
}
