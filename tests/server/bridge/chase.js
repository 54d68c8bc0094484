// A game written from docs/protocol.md alone, with no library: hounds chase a hare.
const fs = require("fs");
const socket = Number(process.env.RETICK_FD);

const sized = (tag, size, ...parts) => {
  const head = Buffer.from([tag, 0, 0, 0, 0]);
  head.writeUInt32BE(size, 1);
  return Buffer.concat([head, ...parts]);
};
function encode(value) {
  if (typeof value === "boolean") return Buffer.from([value ? 0xc3 : 0xc2]);
  if (typeof value === "string") return sized(0xdb, Buffer.byteLength(value), Buffer.from(value));
  if (value === value >>> 0) return sized(0xce, value);
  if (typeof value === "number") return Buffer.from([0xcb, ...Buffer.from(Float64Array.of(value).buffer).reverse()]);
  if (Buffer.isBuffer(value)) return sized(0xc6, value.length, value);
  if (Array.isArray(value)) return sized(0xdd, value.length, ...value.map(encode));
  return sized(0xdf, Object.keys(value).length, ...Object.entries(value).flat().map(encode));
}
function decode(bytes, at = 0) {
  const take = (size) => bytes.subarray(at, (at += size));
  const whole = (size) => take(size).reduce((sum, byte) => sum * 256 + byte, 0);
  const list = (count) => Array.from({ length: count }, next);
  const map = (count) => Object.fromEntries(Array.from({ length: count }, () => list(2)));
  function next() {
    const tag = whole(1);
    if (tag < 0x80 || tag >= 0xe0) return (tag << 24) >> 24;
    if (tag < 0xa0) return (tag < 0x90 ? map : list)(tag & 15);
    if (tag < 0xc0) return take(tag & 31).toString();
    if (tag < 0xc4) return tag === 0xc0 ? null : tag === 0xc3;
    if (tag < 0xc7) return take(whole(1 << (tag - 0xc4)));
    if (tag < 0xcc) return tag === 0xca ? take(4).readFloatBE() : take(8).readDoubleBE();
    if (tag < 0xd0) return whole(1 << (tag - 0xcc));
    if (tag < 0xd3) return take(1 << (tag - 0xd0)).readIntBE(0, 1 << (tag - 0xd0));
    if (tag < 0xdc) return take(whole(1 << (tag - 0xd9))).toString();
    return (tag < 0xde ? list : map)(whole(2 << (tag & 1)));
  }
  return next();
}
function read(size) {
  const bytes = Buffer.alloc(size);
  for (let got = 0, more; got < size; got += more) {
    more = fs.readSync(socket, bytes, got, size - got);
    if (more === 0) process.exit(0);
  }
  return bytes;
}
function send(message) {
  const bytes = encode(message);
  fs.writeFileSync(socket, Buffer.concat([Buffer.from(Uint32Array.of(bytes.length).buffer), bytes]));
}

const position = { name: "position", type: "f64", length: 2, role: "position", unit: "m" };
const channels = [
  { name: "stick", input: true, held: true, fields: [{ name: "lean", type: "f32", length: 2, min: -1, max: 1 }] },
  { name: "hare", fields: [position, { name: "state", type: "u8", labels: "free|caught" }] },
  { name: "hound", max_rows: 9, fields: [{ name: "id", type: "u8", role: "key" }, position] },
];
const games = new Map();
const frameOf = ({ hare, hounds }) => ({ publish: { hare: [hare], hound: hounds }, finish: hare.state === "caught" });

const calls = {
  create({ game, seed, settings }) {
    const hounds = Array.from({ length: settings.hounds }, (_, id) => ({ id, position: [20 + (seed % 7), id] }));
    games.set(game, { hare: { position: [0, 0], state: "free" }, hounds });
    return { frames_per_second: 30, channels, ...frameOf(games.get(game)) };
  },
  step({ game, inputs }) {
    const { hare, hounds } = games.get(game);
    hare.position = hare.position.map((place, axis) => place + inputs.stick[0].lean[axis] / 4);
    for (const hound of hounds) {
      const gap = hare.position.map((place, axis) => place - hound.position[axis]);
      const distance = Math.sqrt(gap[0] * gap[0] + gap[1] * gap[1]);
      hound.position = hound.position.map((place, axis) => place + gap[axis] / distance / 8);
      if (distance < 1) hare.state = "caught";
    }
    return frameOf(games.get(game));
  },
  save: ({ game }) => ({ state: Buffer.from(JSON.stringify(games.get(game))) }),
  load: ({ game, state }) => ({ loaded: Boolean(games.set(game, JSON.parse(state))) }),
  destroy: ({ game }) => (games.delete(game), {}),
};

console.log("The hunt is on.");
send({ protocol: 1, name: "chase", snapshots: true, settings: [{ name: "hounds", type: "i32", default: 3, min: 1, max: 9 }] });
for (;;) {
  const request = decode(read(read(4).readUInt32LE()));
  send(calls[request.call](request));
}
