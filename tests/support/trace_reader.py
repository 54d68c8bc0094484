"""A reader written from docs/trace-format.md alone. It shares no code with retick."""

import io
import struct
import subprocess
import tempfile

import msgpack

CODES = dict(
    zip(["bool", "i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "f32", "f64"], "?bBhHiIqQfd")
)


def zstd(data, *options):
    return subprocess.run(
        ["zstd", "-cq", *options], input=data, capture_output=True, check=True
    ).stdout


def records(path):
    unpacker = msgpack.Unpacker()
    unpacker.feed(zstd(path.read_bytes(), "-d"))
    return list(unpacker)


def write_records(path, maps):
    """A trace without an index."""
    path.write_bytes(b"".join(zstd(msgpack.packb(record), "--check") for record in maps))


def widths(field):
    if field["type"] == "bytes":
        return [4, 4]
    if field["type"] == "text":
        return [1] * field["length"]
    return [struct.calcsize(CODES[field["type"]])] * field["length"]


def read_matrix(stream, column_widths, count):
    if not count:
        return [[] for _ in column_widths]
    descriptors = stream.read(len(column_widths))
    firsts = [int.from_bytes(stream.read(width), "little") for width in column_widths]
    columns = [[0] * count for _ in column_widths]
    for plane in range(8):
        for column, descriptor in zip(columns, descriptors):
            if plane < descriptor & 15:
                for i, byte in enumerate(stream.read(count)):
                    column[i] |= byte << 8 * plane

    for column, descriptor, value, width in zip(columns, descriptors, firsts, column_widths):
        step = 0
        for i, residual in enumerate(column):
            step = (step if descriptor & 16 else 0) + ((residual >> 1) ^ -(residual & 1))
            value += step
            column[i] = (value % 256**width).to_bytes(width, "little")
    return columns


def in_track_order(frames, identify):
    tracks, previous = [], {}
    for rows in frames:
        current = {}
        for place, row in enumerate(rows):
            identity = identify(place, row)
            if identity not in previous:
                tracks.append(previous.setdefault(identity, []))
            current[identity] = previous[identity]
            current[identity].append(row)
        previous = current
    return [row for track in tracks for row in track]


def fill(stream, rows, fields):
    columns = iter(read_matrix(stream, [w for field in fields for w in widths(field)], len(rows)))
    for field in fields:
        for row, *pieces in zip(rows, *(next(columns) for _ in widths(field))):
            row[field["name"]] = b"".join(pieces)


def value_of(field, raw, blob):
    if field["type"] == "bytes":
        offset, size = struct.unpack("<II", raw)
        return blob[offset : offset + size]
    if field["type"] == "text":
        return raw.rstrip(b"\0").decode()
    values = struct.unpack(f"<{field['length']}{CODES[field['type']]}", raw)
    return list(values) if len(values) > 1 else values[0]


def add_base(frames, base, identify, fields):
    partners = {identify(place, row): row for place, row in enumerate(base)}
    for rows in frames:
        for place, row in enumerate(rows):
            partner = partners.get(identify(place, row))
            for field in fields if partner else []:
                own, other = (io.BytesIO(each[field["name"]]) for each in (row, partner))
                row[field["name"]] = b"".join(
                    add(own.read(width), other.read(width)) for width in widths(field)
                )


def add(a, b):
    total = int.from_bytes(a, "little") + int.from_bytes(b, "little")
    return (total % 256 ** len(a)).to_bytes(len(a), "little")


def inflate(part, prefix):
    if "size" not in part:
        return part["columns"]
    with tempfile.NamedTemporaryFile() as file:
        file.write(prefix)
        file.flush()
        return zstd(part["columns"], "-d", *[f"--patch-from={file.name}"] * bool(prefix))


def read_part(stream, channel, entry_count, base=()):
    """Each entry's frame, its rows with the bytes of each field, and its blob."""
    entries = [
        [int.from_bytes(number, "little") for number in entry]
        for entry in zip(*read_matrix(stream, [8, 4, 4], entry_count))
    ]
    frames = [[{} for _ in range(count)] for _, count, _ in entries]
    fields = channel["fields"]
    keys = [f for f in fields if f.get("role") in ("key", "ahead") and not channel["input"]]

    def by_key(place, row):
        return tuple(row[key["name"]] for key in keys) or place

    others = [field for field in fields if field not in keys]
    for identify, some in ((lambda place, row: place, keys), (by_key, others)):
        fill(stream, in_track_order(frames, identify), some)
        add_base(frames, base, identify, some)
    return [(frame, rows, stream.read(size)) for (frame, _, size), rows in zip(entries, frames)]


def all_channels(header):
    inputs = [channel for channel in header["channels"] if header["pilot"] and channel["input"]]
    proposals = [channel | {"name": "pilot." + channel["name"]} for channel in inputs]
    return header["channels"] + proposals + [override_of(channel) for channel in inputs]


def override_of(channel):
    extra = [
        (field["name"] + "$set", "bool", 1 if field["type"] == "text" else field["length"])
        for field in channel["fields"]
    ]
    extra += [("$place", "u32", 1), ("$kind", "u8", 1)]
    fields = channel["fields"] + [dict(zip(("name", "type", "length"), field)) for field in extra]
    return channel | {"name": "override." + channel["name"], "fields": fields}


def values_by_frame(channel, entries):
    fields = channel["fields"]
    return {
        frame: [{f["name"]: value_of(f, row[f["name"]], blob) for f in fields} for row in rows]
        for frame, rows, blob in entries
    }


def read_channel(path, name):
    """{frame: rows} for each entry of a channel."""
    header, *rest = records(path)
    channels = all_channels(header)
    index = [channel["name"] for channel in channels].index(name)
    entries = []
    for part in (record["channels"][index] for record in rest if record["record"] == "chunk"):
        if "columns" in part:
            _, base, prefix = entries[-1] if part.get("relative") else (None, [], b"")
            stream = io.BytesIO(inflate(part, prefix))
            entries += read_part(stream, channels[index], part["entries"], base)
    return values_by_frame(channels[index], entries)
