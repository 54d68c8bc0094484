"""The expected values come from `dump`, or from the rules of support/toy.c."""

import json
import operator
import struct

import pytest


@pytest.fixture
def trace(retick, toy):
    return retick.record(toy(), "--frames", 700, "--pilot")


@pytest.fixture
def ask(retick, trace):
    return lambda query: retick.json("sql", trace, query)["rows"]


def test_a_table_has_the_frame_and_every_field_with_labels_as_text(retick, trace):
    result = retick.json("sql", trace, "select * from ball")
    assert result["columns"][:5] == ["frame", "id", "position_0", "position_1", "position_2"]
    assert result["rows"] == [
        [row["frame"], row["id"], *row["position"], *row["rotation"]]
        + [row[name] for name in ("state", "speed", "alive", "name", "score")]
        for row in retick.rows(trace, "ball")
    ]


def test_a_held_channel_has_its_rows_in_force_on_every_frame(ask):
    assert ask("select frame, vertices_0 from wall where id = 1 and frame in (299, 550, 600)") == [
        [299, 1],
        [550, 2],
    ]
    assert ask("select frame, _row from wall where _changed and id = 1") == [[0, 1], [300, 1]]


def test_the_pilots_tables_need_no_quotes(ask):
    for table in ("pilot.controls", '"pilot.controls"'):
        assert ask(f"select steer, gear from {table} where frame = 25") == [[-0.5, "drive"]]


def test_bounds_on_frame_select_what_a_scan_would(ask):
    tests = {"=": "eq", "<": "lt", "<=": "le", ">": "gt", ">=": "ge", "!=": "ne"}
    cases = [
        (sign, bound)
        for sign in tests
        for bound in (-1, 0, 255, 255.5, 256, 700, 701, 1e300, -9e18)
    ]
    counts = [f"(select count(*) from ball where id = 0 and frame {s} {b})" for s, b in cases]
    assert ask("select " + ", ".join(counts)) == [
        [
            sum(getattr(operator, tests[sign])(frame, bound) for frame in range(701))
            for sign, bound in cases
        ]
    ]
    assert ask("select count(*) from ball where frame = '5' or frame = null or frame > 699") == [
        [6]
    ]
    assert ask("select frame from bounce where frame < 200 order by frame desc limit 2") == [
        [199],
        [149],
    ]


def test_only_the_chunks_within_the_bounds_are_read(retick, trace, ask):
    content = bytearray(trace.read_bytes())
    content[len(content) * 3 // 5] ^= 1
    trace.write_bytes(content)

    whole = retick("sql", trace, "select count(*) from ball", code=2)
    assert "frames 256 to 511 are damaged" in whole.stderr
    assert ask("select count(*) from ball where frame <= 255") == [[256 * 3]]
    assert ask("select max(frame) from ball") == [[700]]
    assert ask(
        "select speed from bounce join ball using (frame) where bounce.frame > 690 and id = 0"
    ) == [[699 / 8]]


@pytest.mark.parametrize(
    "query",
    [
        "attach 'other.db' as other",
        "vacuum into 'other.db'",
        "delete from ball",
        "drop table ball",
        "create table t (a)",
        "pragma temp_store_directory = '.'",
        "select 1; attach 'other.db' as other",
        "select load_extension('other')",
        "",
    ],
)
def test_nothing_but_a_select_is_run(retick, trace, query):
    before = trace.read_bytes()
    assert retick("sql", trace, query, code=2).stdout == ""
    assert list(trace.parent.iterdir()) == [trace] and trace.read_bytes() == before


@pytest.mark.parametrize(
    "query, meant",
    [
        ("select * from bonce", "bounce"),
        ('select "sped" from ball', "speed"),
        ("select b.sped from ball b where b.sped > 1", "speed"),
        ("select sped, scor from ball", "speed"),
        ("select sped from bal", "ball"),
        ("select acton from command", "action"),
        ("select id form ball", None),
        ("select sped(id) from ball", None),
        ("select id from ball, wall", None),
    ],
)
def test_a_mistyped_name_gets_the_nearest(retick, trace, query, meant):
    _, _, hint = retick("sql", trace, query, code=2).stderr.partition("; ")
    assert hint == (f"did you mean {meant}?\n" if meant else "")


def test_the_tables_can_be_listed(ask):
    assert ["wall"] in ask("select name from sqlite_master; -- all of them")
    assert ask("select name from pragma_table_info('bounce')") == [["frame"], ["strength"]]


def test_awkward_names_and_values_keep_their_meaning(retick, toy):
    module = toy(
        ("float vertices[6]", "float vertices[17]"),
        (", .role = RTK_VERTICES", ""),
        (
            "{RTK_FIELD(ball_row, score, RTK_I64)}",
            '{RTK_FIELD_AS("Frame", ball_row, score, RTK_U64)}',
        ),
        (
            "{RTK_FIELD(ball_row, alive, RTK_BOOL)}",
            '{RTK_FIELD_AS("order", ball_row, alive, RTK_BOOL)}',
        ),
        ('RTK_CHANNEL("bounce"', 'RTK_CHANNEL("Ball"'),
        ('RTK_CHANNEL("echo"', 'RTK_CHANNEL("sqlite_master"'),
        on_publish="balls[0].score = -1; balls[0].speed = NAN; balls[0].state = 9;"
        "balls[0].position[0] = 0.72f;",
    )
    trace = retick.record(module, "--frames", 49)
    query = """select Frame_, "order", speed, state, position_0, vertices, strength
               from ball, wall, Ball_ where ball.frame = 0 and position_0 = f32(0.72)
               and wall.frame = 0 and wall.id = 1"""
    vertices = struct.pack("<17f", 1, 0, 0, 1, 0, 9, *[0] * 11).hex()
    assert retick.json("sql", trace, query)["rows"] == [
        [str(2**64 - 1), 1, None, 9, 0.72, vertices, 49]
    ]


def test_text_stays_text_in_every_format(retick, trace):
    query = "select '=1,' || char(27) as \"a b\", 12 as n"
    assert retick("sql", trace, query).stdout == "a b       n\n=1,\\x1b  12\n"
    assert retick("sql", trace, query, "--format", "csv").stdout == 'a b,n\n"\'=1,\\x1b",12\n'
    line = retick("sql", trace, query, "--format", "jsonl").stdout
    assert json.loads(line) == {"a b": "=1,\x1b", "n": 12}


def test_a_lean_trace_has_only_its_inputs(retick, toy):
    trace = retick.record(toy(), "--frames", 9, "--lean")
    assert retick.json("sql", trace, "select count(*) from controls")["rows"] == [[9]]
    assert "lean" in retick("sql", trace, "select count(*) from ball", code=2).stderr
