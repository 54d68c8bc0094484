// Field paths, as in car[3].position[0], for links and for labels.

/** @import { FrameData } from "./frame_data.js" */

const AFTER_CHANNEL = /^(?:\[(.*?)\])?(?:\.(\w+)(?:\[(\d+)\])?)?$/s;

/**
 * @param {FrameData} frameData
 * @param {RowAddress} address
 */
export function rowPath(frameData, { channel, key }) {
  return frameData.channel(channel)?.data.max_rows === 1 ? channel : `${channel}[${key}]`;
}

/**
 * @param {FrameData} frameData
 * @param {ValueAddress} address
 */
export function valuePath(frameData, address) {
  const isArray = (frameData.channel(address.channel)?.field(address.field)?.count ?? 1) > 1;
  return `${rowPath(frameData, address)}.${address.field}${isArray ? `[${address.index}]` : ""}`;
}

/**
 * Null unless the frame data has such a channel and field. The path of a row gives the field "".
 * @param {FrameData} frameData
 * @param {string | null | undefined} path
 * @returns {ValueAddress | null}
 */
export function parsePath(frameData, path) {
  for (const channel of frameData.names) {
    const parts = path?.startsWith(channel) && AFTER_CHANNEL.exec(path.slice(channel.length));
    if (!parts) continue;

    const [, key = "0", field = "", index = "0"] = parts;
    const count = field ? (frameData.channel(channel)?.field(field)?.count ?? 0) : 1;
    if (Number(index) < count) return { channel, key, field, index: Number(index) };
  }
  return null;
}

/**
 * @param {RowAddress | null} address
 * @param {string} channel
 * @param {string} key
 */
export function isRow(address, channel, key) {
  return address?.channel === channel && address.key === key;
}
