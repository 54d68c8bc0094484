import os
import shutil
import subprocess
import sys

import numpy
import pytest
from daemons import TIMEOUT, wait_until


def test_a_private_daemon_steps_queries_and_forks(package, toy, tmp_path, retick):
    with package.serve(toy(), dir=tmp_path / "runs") as sim:
        game = sim.create("toy", set={"balls": 1}, name="first")
        game.step(8, inputs={"controls.steer": numpy.float32(0.5)})
        assert (game.frame, game["ball[0].position[0]"]) == (8, 4)
        assert game.get(["ball[0].speed"], frame=4)["values"] == {"ball[0].speed": 0.5}
        assert game.sql("select count(*) from ball")["rows"] == [[9]]

        with game.fork(2) as fork:
            assert fork.step(until=("ball[0].speed", ">=", 2))["frame"] == 16
        assert sim.open(fork.trace, 3).frame == 3
        assert sim.session("first").id == game.id

    assert len(retick.json("verify", tmp_path / "runs", "--game", toy())["traces"]) == 3
    assert not os.path.exists(sim.path)


def test_rollouts_leave_the_session_where_it_is(package, toy):
    with package.serve(toy()) as sim:
        game = sim.create("toy")
        place = "ball[0].position[0]"
        tries = [[{"steer": steer}] * 4 for steer in numpy.array([-1, 0, 0.5])]
        results = game.rollout(tries, until=[(place, "<", -2), (place, ">", 1)])["rollouts"]
        assert [(each["frame"], each.get("which")) for each in results] == [
            (3, 0),
            (4, None),
            (3, 1),
        ]
        assert game.step(inputs=tries[2], paths=[place])["values"] == {place: 2}


def test_the_manuals_example_runs(package, root, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec((root / "docs/socket.md").read_text().split("```python")[1].split("```")[0], {})
    speeds = [float(line.split()[1]) for line in capsys.readouterr().out.splitlines()[:3]]
    assert speeds[0] > speeds[1] > speeds[2]


def test_frames_that_come_during_other_calls_are_kept_for_their_session(package, daemon):
    with package.connect() as sim:
        games = [sim.create("toy", set={"length": length}) for length in (3, 5)]
        watches = [game.subscribe(["ball[0].speed"]) for game in games]
        for game in games:
            game.step(9)
        assert [frame["frame"] for frame in watches[1]] == [1, 2, 3, 4, 5]
        assert [frame["frame"] for frame in watches[0]] == [1, 2, 3]


def test_the_late_answer_to_a_call_that_timed_out_is_passed_over(package, daemon, peer):
    session = peer.create()
    peer.send("step", session=session, frames=10**9)
    with package.connect(timeout=1) as sim:
        with pytest.raises(OSError, match="timed out"):
            sim.call("schema", session=session)
        daemon.connect()("pause", session=session)
        assert sim.hello()["protocol"] == 1


def test_errors_say_what_happened(package, tmp_path):
    with pytest.raises(ConnectionError, match="no daemon answers"):
        package.connect()
    with pytest.raises(package.Error, match=r"absent\.so"), package.serve(tmp_path / "absent.so"):
        pass
    with package.serve() as sim, pytest.raises(package.Error) as caught:
        sim.create("rase")
    assert caught.value.code == "no_game"


def test_a_private_daemon_goes_when_its_owner_is_killed(package, root, tmp_path, retick):
    script = """if True:
        import os, retick
        with retick.serve(dir="runs") as sim:
            sim.create("race").step(5)
            os.kill(os.getpid(), 9)
    """
    environment = {**os.environ, "PYTHONPATH": str(root / "tools/python"), "TMPDIR": str(tmp_path)}
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, timeout=TIMEOUT)
    wait_until(lambda: retick("verify", "runs", code=None).returncode == 0)


def test_pip_installs_it_with_its_types(package, root, tmp_path):
    pytest.importorskip("pip")
    shutil.copytree(root / "tools/python", tmp_path / "source")
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-index", "--no-deps"]
    install += ["--no-build-isolation", "--target", tmp_path / "site", tmp_path / "source"]
    subprocess.run(install, check=True, timeout=TIMEOUT)

    script = "import retick\nwith retick.serve() as sim: print(sim.hello()['version'])"
    version = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path / "site")
    assert (tmp_path / f"site/retick-{version.decode().strip()}.dist-info").is_dir()
    assert (tmp_path / "site/retick/py.typed").exists()
