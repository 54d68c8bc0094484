// node drive.js SOCKET: creates a race, steps it, queries it and forks it, and prints what it saw.
const { Client } = require("msgpack-rpc-lite");

async function main() {
  const client = new Client({ path: process.argv[2] });
  const call = async (method, params) => (await client.request(method, params))[0];
  const paths = ["car[0].speed", "car[0].position"];

  const { session } = await call("create", { game: "race", pilot: true, seed: 5 });
  const halfway = await call("step", { session, frames: 300, paths });
  const turn = { frames: 100, inputs: { "controls.steer": 0.25 }, paths };
  const parent = await call("step", { session, ...turn });
  const past = await call("get", { session, frame: 300, paths });
  const table = await call("sql", {
    session,
    query: "select speed from car where id = 0 and frame = 400",
  });

  const forked = await call("fork", { session, frame: 300 });
  const fork = await call("step", { session: forked.session, ...turn });
  const refusal = await call("step", { session: 99 }).catch((error) => error);

  await call("close", { session });
  await call("close", { session: forked.session });
  client.close();
  console.log(JSON.stringify({ halfway, parent, past, table, fork, refusal }));
}

main();
