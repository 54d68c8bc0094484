"""The golden traces. If one moves, find out why before blessing it, and say so in the commit."""

GAMES = {"race", "skate", "shooter"}


def test_every_golden_trace_matches(retick, root):
    result = retick.json("verify", root / "traces")
    assert {trace["game"] for trace in result["traces"]} == GAMES


def test_each_game_has_a_full_trace_and_the_corpus_stays_small(retick, root):
    paths = list((root / "traces").rglob("*.rtk"))
    infos = [retick.json("info", path) for path in paths]
    assert {info["game"] for info in infos if not info["lean"]} == GAMES
    assert sum(info["bytes"] for info in infos) < 10_000_000
