// Field paths, as in car[3].position[0], for links and for labels.

/** @import { Reel } from "./frame_data.js" */

const AFTER_CHANNEL = /^(?:\[(.*?)\])?(?:\.(\w+)(?:\[(\d+)\])?)?$/s;

/**
 * @param {Reel} reel
 * @param {RowAddress} address
 */
export function rowPath(reel, { channel, key }) {
  return reel.channel(channel)?.data.max_rows === 1 ? channel : `${channel}[${key}]`;
}

/**
 * @param {Reel} reel
 * @param {ValueAddress} address
 */
export function valuePath(reel, address) {
  const isArray = (reel.channel(address.channel)?.field(address.field)?.count ?? 1) > 1;
  return `${rowPath(reel, address)}.${address.field}${isArray ? `[${address.index}]` : ""}`;
}

/**
 * Null unless the reel has such a channel and field. The path of a row gives the field "".
 * @param {Reel} reel
 * @param {string | null | undefined} path
 * @returns {ValueAddress | null}
 */
export function parsePath(reel, path) {
  for (const channel of reel.names) {
    const parts = path?.startsWith(channel) && AFTER_CHANNEL.exec(path.slice(channel.length));
    if (!parts) continue;

    const [, key = "0", field = "", index = "0"] = parts;
    const count = field ? (reel.channel(channel)?.field(field)?.count ?? 0) : 1;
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
