// Where the runs are furthest apart over all frames, and where they first part for the eye.

import { parsePath } from "./address.js";
import { Comparison } from "./comparison.js";
import { button, element } from "./dom.js";
import { gapText } from "./numbers.js";
import { mannerOf } from "./shapes.js";

/** @import { FrameData } from "./frame_data.js" */
/** @import { Player } from "./player.js" */

const MOST_LISTED = 4;

/**
 * The verdict's widest gaps. Those of positions come first, and the wider before the narrower.
 * @param {FrameData} frameData
 */
function widestGaps(frameData) {
  const gaps = frameData.data.gaps.flatMap((gap) => {
    const address = parsePath(frameData, gap.field);
    const channel = address && frameData.channel(address.channel);
    if (!address || !channel) return [];

    const role = channel.field(address.field)?.role;
    const rank = channel.data.forecasts ? 0 : role === "position" ? 3 : role === "rotation" ? 2 : 1;
    return [{ ...gap, size: Number(gap.size), address, channel, role, rank }];
  });
  return gaps.sort((a, b) => b.rank - a.rank || (a.rank > 1 ? b.size - a.size : 0));
}

/**
 * The first frame in which something that moves is so far from its ghost, and that row.
 * @param {FrameData} frameData
 * @param {number} least
 */
export function findParting(frameData, least) {
  const names = widestGaps(frameData)
    .filter(({ role, size }) => role === "position" && size >= least)
    .filter(({ channel }) => ["body", "skeleton"].includes(mannerOf(channel) ?? ""))
    .map(({ channel }) => channel.name);

  const { entries, data } = frameData;
  for (let at = frameData.momentAt(data.focus); names.length && at < entries.length; at++) {
    for (const channel of names) {
      const gap = new Comparison(frameData, channel, at)
        .ranked()
        .find(({ role, size }) => role === "position" && size >= least);
      if (gap) return { frame: entries[at].frame, address: { channel, key: gap.key } };
    }
  }
  return null;
}

/**
 * A list that goes to each gap's frame, and shows and plots its value. Null if there are none.
 * @param {Player} player
 */
export function gapList(player) {
  const { frameData } = player;
  const lines = widestGaps(frameData).map(({ field, row_name, frame, size, unit, address }) => {
    const line = button(null, `Go to frame ${frame}, and plot it`, () => {
      player.seek(frame);
      const comparison = new Comparison(frameData, address.channel, player.moment);
      player.plotted = { ...address, index: comparison.widestIndex(address.key, address.field) };
      player.choose(address);
    });
    line.append(
      element("span", { class: "name" }, field, row_name && ` ${row_name}`),
      element("b", {}, gapText(size, unit)),
      element("span", { class: "count" }, `at ${frame}`),
    );
    return line;
  });
  if (lines.length === 0) return null;

  const title = element("span", { class: "tag" }, "Widest gaps");
  return element("div", { class: "gaps" }, title, ...lines.slice(0, MOST_LISTED));
}
