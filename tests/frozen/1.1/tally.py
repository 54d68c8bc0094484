"""A game as someone wrote it against protocol 1, with msgpack alone."""

import os

import msgpack

CHANNELS = [
    {"name": "add", "input": True, "held": True, "fields": [{"name": "amount", "type": "i8"}]},
    {"name": "tally", "fields": [{"name": "total", "type": "i32"}]},
]

link = os.fdopen(int(os.environ["RETICK_FD"]), "r+b", buffering=0)
reader = os.fdopen(link.fileno(), "rb", closefd=False)
totals = {}


def send(message):
    content = msgpack.packb(message)
    link.write(len(content).to_bytes(4, "little") + content)


def answer(call, game, **request):
    if call == "create":
        totals[game] = request["seed"]
        return {"frames_per_second": 10, "channels": CHANNELS}
    if call == "step":
        totals[game] += request["inputs"]["add"][0]["amount"]
        return {"publish": {"tally": [{"total": totals[game]}]}}
    if call == "save":
        return {"state": b"%d" % totals[game]}
    if call == "load":
        totals[game] = int(request["state"])
        return {"loaded": True}
    return {}


send({"protocol": 1, "name": "tally", "snapshots": True})
while size := reader.read(4):
    send(answer(**msgpack.unpackb(reader.read(int.from_bytes(size, "little")))))
