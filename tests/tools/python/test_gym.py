"""These need Gymnasium, which .ci/gym installs."""

import re

import numpy
import pytest

gymnasium = pytest.importorskip("gymnasium", reason="Gymnasium is not installed: see .ci/gym")

from gymnasium import spaces  # noqa: E402
from gymnasium.utils.env_checker import check_env, data_equivalence  # noqa: E402


@pytest.fixture
def gym(package):
    return package.gym


@pytest.mark.filterwarnings("error", "ignore:.*(infinity|symmetric and normalized)")
@pytest.mark.parametrize(
    ("game", "reward"),
    [
        ("race", "car[0].speed"),
        ("skate", "skater.speed"),
        ("shooter", "ship.cash"),
        (None, "ball[0].speed"),
    ],
)
def test_gymnasiums_own_checks_pass(gym, toy, game, reward):
    with gymnasium.make("retick/Game-v0", game=game or toy(), reward=reward) as env:
        check_env(env.unwrapped)
        env.reset(seed=2)
        for _ in range(120):
            assert env.step(env.action_space.sample())[0] in env.observation_space


def test_spaces_come_from_the_schema(gym, toy):
    observe = ["ball[0].state", "ball.position", "ball[1].score"]
    act = ["controls", "command.amount", "pad[2].stick"]
    with gym.Env(toy(), observe=observe, act=act, reward="ball[0].speed") as env:
        assert dict(env.action_space) == {
            "controls.steer": spaces.Box(-1, 1, (1,), "f4"),
            "controls.gear": spaces.Discrete(3),
            "controls.boost": spaces.Discrete(2),
            "command.amount": spaces.Discrete(101),
            "pad[2].stick": spaces.Box(-(2**15), 2**15 - 1, (2,), "i2"),
        }
        assert dict(env.observation_space) == {
            "ball[0].state": spaces.Discrete(3),
            "ball.position": spaces.Box(-numpy.inf, numpy.inf, (8, 3), "f4"),
            "ball[1].score": spaces.Box(-(2**63), 2**63 - 1, (1,), "i8"),
        }


def test_a_kept_episode_holds_what_was_done_and_seen(gym, package, toy, retick, tmp_path):
    task = dict(observe="ball.position", act=["controls.steer", "command.amount"], set={"balls": 2})
    with gym.Env(toy(), reward="ball[0].speed", traces=tmp_path / "kept", **task) as env:
        seen = [env.reset(seed=77)[0]]
        seen += [env.step({"controls.steer": [i / 8], "command.amount": i})[0] for i in range(5)]
        trace = env.trace
        env.reset()

    kept = package.read(trace)
    assert kept.seed == 77
    assert kept["controls"]["steer"].tolist() == [i / 8 for i in range(5)]
    assert kept["command"]["amount"].tolist() == list(range(5))
    assert (numpy.array(seen)[:, :2].reshape(-1, 3) == kept["ball"]["position"]).all()
    assert not numpy.array(seen)[:, 2:].any()
    assert len(retick.json("verify", "kept", "--game", toy())["traces"]) == 2


def play(gym, game, **task):
    """Each step's reward, and how the episode ended. The ball moves half a meter a frame."""
    with gym.Env(game, observe="ball[0].position[0]", act="controls.steer", **task) as env:
        env.reset(seed=0)
        rewards = []
        while True:
            _, reward, terminated, truncated, _ = env.step([0.5])
            rewards.append(reward)
            if terminated or truncated:
                return rewards, "terminated" if terminated else "truncated"


def test_rewards_and_ends(gym, toy):
    path = "ball[0].position[0]"
    assert play(gym, toy(), reward=path, max_steps=3) == ([0.5, 1, 1.5], "truncated")
    assert play(gym, toy(), reward=gym.Gain(path), frames_per_step=2, set={"length": 5}) == (
        [1, 1, 0.5],
        "terminated",
    )

    def reward(before, after):
        return before[path] + after["controls.steer"]

    ending = dict(watch=["controls.steer"], until=(path, ">=", 1))
    assert play(gym, toy(), reward=reward, **ending) == ([0.5, 1], "terminated")


def test_fixed_point_is_seen_and_set_in_its_unit(gym, toy):
    game = toy(("stick, RTK_I16)", "stick, RTK_I16), .scale = 0.25, .min = -8, .max = 8"))
    with gym.Env(game, observe="pad[1].stick", act="pad[1].stick", reward="ball[0].speed") as env:
        assert env.action_space == spaces.Box(-2, 2, (2,), "f8")
        env.reset()
        assert env.step([0.3, -2])[0].tolist() == [0.25, -2]


def test_many_at_once_are_as_many_alone(gym, toy):
    task = dict(reward="ball[0].position[0]", set={"length": 4}, watch=["ball[0].state"])
    ours = gymnasium.make_vec("retick/Game-v0", 3, game=toy(), **task)
    theirs = gymnasium.vector.SyncVectorEnv([lambda: gym.Env(toy(), **task)] * 3)
    assert isinstance(ours, gym.VectorEnv)
    assert data_equivalence(ours.reset(seed=5), theirs.reset(seed=5), exact=True)
    for _ in range(12):
        actions = ours.action_space.sample()
        assert data_equivalence(ours.step(actions), theirs.step(actions), exact=True)
    ours.close()
    theirs.close()


def test_faults_and_mistakes_say_what_they_are(gym, package, toy, tmp_path):
    with pytest.raises(ValueError, match=r"ball\.sped is none of the numbers of ball: .*speed"):
        gym.Env(toy(), observe="ball.sped", reward="ball[0].speed")
    with pytest.raises(ValueError, match="must be one number"):
        gym.Env(toy(), reward="ball.speed")

    game = toy(on_step='if (frame == 2) host->fail(host, "out of cheese");')
    with gym.Env(game, act="controls.steer", reward="ball[0].speed", traces=tmp_path) as env:
        with pytest.raises(package.Error, match="reset"):
            env.step([0])
        env.reset()
        with pytest.raises(package.Error, match="between -1 and 1"):
            env.step([2])
        env.step([0])
        with pytest.raises(package.Error, match=r"frame 2: .*out of cheese; .*\.rtk reproduces"):
            env.step([0])
        assert env.reset()[1] == {"frame": 0}


def test_the_page_works_word_for_word(gym, root, retick, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for example in re.findall(
        r"```python\n(.*?)```", (root / "docs/training.md").read_text(), re.S
    ):
        exec(example, {})
    assert capsys.readouterr().out.endswith("(4, 2)\n")
    assert "match" in retick("verify", "episodes").stdout
