// Says what a frame lacks, which would otherwise look like nothing being there.

import { rowPath } from "./address.js";
import { element } from "./dom.js";
import { shapeAt } from "./shapes.js";

/** @import { Player } from "./player.js" */

/** @param {Player} player */
function followedText({ frameData, followed, moment, frame }) {
  const { main, ghost } = frameData;
  if (!followed || frame >= main.frameCount || shapeAt(frameData, main, followed, moment))
    return "";

  const isThere = (frameData.table(main, followed.channel, moment)?.find(followed.key) ?? -1) >= 0;
  const lack = `${rowPath(frameData, followed)} ${isThere ? "has no place" : "is not"} in this frame`;
  return shapeAt(frameData, ghost, followed, moment)
    ? `${lack} of "${main.label}"; the camera follows its ghost.`
    : `${lack}; the camera stays where it was.`;
}

/** @param {Player} player */
function noticeText(player) {
  const { frameData, frame, moment } = player;
  const over = frameData.runs.filter((run) => frame >= run.frameCount);
  const cut = frameData.names.filter((name) => {
    const slot = frameData.main.channels.get(name)?.slot ?? NaN;
    return frameData.entries[moment].contents[slot]?.leftOut;
  });
  const texts = [
    ...over.map((run) => `The run "${run.label}" goes only as far as frame ${run.frameCount - 1}.`),
    ...cut.map((name) => `The page has no room for all the rows of ${name}.`),
    followedText(player),
  ];
  return texts.join(" ").trim();
}

/** @param {Player} player */
export function makeNotice(player) {
  const notice = element("p", { class: "ended", role: "status" });
  player.listen(() => {
    const text = noticeText(player);
    if (notice.textContent !== text) notice.textContent = text;
  });
  return notice;
}
