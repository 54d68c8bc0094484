"""The catalog, and what history makes of it."""

import os
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest


def query(path, sql):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(sql).fetchall()


@pytest.fixture
def verify(retick, toy):
    retick.record(toy(), "--frames", 40)

    def run(*arguments, frame=None, **options):
        game = toy(on_publish=f"if (frame == {frame}) balls[1].speed++;") if frame else toy()
        return retick("verify", "run.rtk", "--game", game, *arguments, code=bool(frame), **options)

    return run


def test_history_shows_when_a_trace_began_to_fail(retick, verify):
    for frame in (None, 30, None, None, 30, 30, 8):
        verify(frame=frame)

    (trace,) = retick.json("history")["traces"]
    periods = [(period["verdict"], period["runs"]) for period in trace["periods"]]
    assert periods == [
        ("match", 1),
        ("diverged", 1),
        ("match", 2),
        ("diverged", 2),
        ("diverged", 1),
    ]
    assert trace["failing_since"] == trace["periods"][3]["from"]
    assert trace["last_match"] == trace["periods"][2]["to"]
    assert trace["last_match"]["build"] != trace["failing_since"]["build"]
    assert trace["first"] == {"frame": 8, "field": "ball[1].speed", "expected": 1, "actual": 2}

    lines = retick("history").stdout.splitlines()
    assert lines[0].startswith("run.rtk: failing since 2") and len(lines) == 3
    assert lines[1].endswith(trace["last_match"]["build"][:8])
    assert lines[2] == "  now         diverged at frame 8: ball[1].speed    recorded 1, now 2"
    assert len(retick("history", "run.rtk").stdout.splitlines()) == 8


def test_a_trace_is_the_same_from_any_folder(retick, toy, verify):
    verify()
    (retick.folder / "below").mkdir()
    retick("verify", "../run.rtk", "--game", toy(), cwd=retick.folder / "below")
    (trace,) = retick.json("history", ".")["traces"]
    assert (trace["periods"][0]["runs"], trace["failing_since"]) == (2, None)
    assert "has no run of run" in retick("history", "run", code=2).stderr


def test_the_tables_answer_a_users_query(retick, verify):
    verify("--db", "file:it's ?.db", frame=8)
    assert query(
        retick.folder / "file:it's ?.db",
        """SELECT game, path, v.verdict, frame, field, expected, actual FROM verdicts v
           JOIN builds b ON b.id = build JOIN differences d ON d.verdict = v.id""",
    ) == [("toy", "run.rtk", "diverged", 8, "ball[1].speed", "1", "2")]


def test_concurrent_runs_share_a_new_catalog(retick, toy, verify):
    command = ["verify", "run.rtk", "--game", toy(), "--db", "all.db"]
    runs = [
        retick.start(*command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) for _ in range(8)
    ]
    assert [run.communicate()[1] for run in runs] == [b""] * 8
    assert query(retick.folder / "all.db", "SELECT count(*) FROM verdicts") == [(8,)]


def test_merging_twice_copies_no_run_twice(retick, verify):
    verify("--db", "a.db")
    verify("--db", "b.db", frame=8)
    for _ in range(2):
        assert retick.json("merge", "b.db", "a.db", "-o", "all.db")["verdict"] == "diverged"
    (trace,) = retick.json("history", "--db", "all.db")["traces"]
    assert [(p["verdict"], p["runs"]) for p in trace["periods"]] == [("match", 1), ("diverged", 1)]


def test_the_default_catalog_keeps_a_thousand_runs(verify):
    catalog = Path(os.environ["XDG_CACHE_HOME"]) / "retick/catalog.db"
    verify(frame=8)
    query(catalog, "INSERT INTO runs VALUES (1000, 'token', 0, NULL, '', 1, 1, NULL)")
    verify()
    assert query(catalog, "SELECT run FROM verdicts") == [(1001,)]
    assert query(catalog, "SELECT * FROM differences") == []


def test_a_catalog_that_cannot_be_written_never_fails_a_verify(retick, verify):
    retick.write("file", "")
    for cache in ({"XDG_CACHE_HOME": str(retick.folder / "file")}, {}):
        assert "not in the catalog" in verify(env=cache).stderr
    assert "not in the catalog" in verify("--db", ".").stderr


@pytest.mark.parametrize(
    "sql, complaint",
    [
        ("PRAGMA user_version = 2", "version 2, and this retick knows version 1"),
        ("PRAGMA application_id = 7", "not a catalog"),
        (None, "not a database"),
    ],
)
def test_a_newer_or_foreign_file_is_refused_and_left_alone(retick, verify, sql, complaint):
    verify("--db", "good.db")
    path = retick.write("c.db", (retick.folder / ("good.db" if sql else "run.rtk")).read_bytes())
    if sql:
        query(path, sql)
    before = path.read_bytes()

    assert complaint in verify("--db", path).stderr
    assert complaint in retick("history", "--db", path, code=2).stderr
    assert complaint in retick("merge", "good.db", "-o", path, code=2).stderr
    assert complaint in retick("merge", path, "-o", "new.db", code=2).stderr
    assert path.read_bytes() == before and not (retick.folder / "new.db").exists()


def test_damaged_details_are_reported(retick, verify):
    verify("--db", "c.db", frame=8)
    query(retick.folder / "c.db", "UPDATE verdicts SET details = substr(details, 1, 90)")
    assert "damaged" in retick("history", "--db", "c.db", code=2).stderr
    assert "damaged" in retick("merge", "c.db", "-o", "all.db", code=2).stderr
    assert query(retick.folder / "all.db", "SELECT * FROM runs") == []
