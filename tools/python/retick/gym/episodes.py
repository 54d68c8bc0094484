"""Episodes of one game, each a session of a private daemon."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any, NamedTuple, Union

from ..connection import Error, PathLike
from ..schema import Channel
from ..server import serve
from .spaces import Actions, Observations

Values = Mapping[str, Any]


@dataclass(frozen=True)
class Gain:
    """As a reward: by how much a path's value has grown in the step."""

    path: str


Reward = Union[str, Gain, Callable[[Values, Values], float]]


@dataclass(frozen=True)
class Task:
    """What an agent sees of a game, does in it and gets for that. See docs/training.md."""

    reward: Reward
    observe: str | Sequence[str] | None = None
    act: str | Sequence[str] | None = None
    watch: Sequence[str] = ()
    until: tuple[str, str, Any] | None = None
    max_steps: int | None = None
    frames_per_step: int = 1
    set: Mapping[str, Any] | None = None
    pilot: bool = False
    traces: PathLike | None = None
    lean: bool = False
    program: PathLike | None = None
    options: Sequence[str] = ()


@dataclass
class Episode:
    session: int
    trace: str
    values: Values
    steps: int = 0


class Outcome(NamedTuple):
    observation: Any
    reward: float
    terminated: bool
    truncated: bool
    info: dict[str, Any]


def one_number(path: str, values: Values) -> float:
    value = values[path]
    if isinstance(value, (list, dict, str, bytes)):
        raise ValueError(f"the reward {path} must be one number, but is {value!r:.100}")
    return float(value or 0)


def earned(reward: Reward, before: Values, after: Values) -> float:
    if isinstance(reward, str):
        return one_number(reward, after)
    if isinstance(reward, Gain):
        is_there = before[reward.path] is not None and after[reward.path] is not None
        return one_number(reward.path, after) - one_number(reward.path, before) if is_there else 0.0
    return float(reward(before, after))


class Episodes:
    """Places are numbered from 0, and each has at most one episode at a time."""

    def __init__(self, game: PathLike, task: Task, places: int) -> None:
        if task.frames_per_step < 1 or places < 1:
            raise ValueError("frames_per_step and num_envs must be at least 1")

        self._task = task
        self._running: dict[int, Episode] = {}
        with ExitStack() as stack:
            options = [f"--max-sessions={places}", *task.options]
            daemon = serve(game, dir=task.traces, program=task.program, options=options)
            self._client = stack.enter_context(daemon)
            self._game = self._client.hello()["games"][0]
            self._read_schema()
            self._stack = stack.pop_all()

    def _read_schema(self) -> None:
        task = self._task
        session = self._client.create(self._game, set=task.set, pilot=task.pilot, lean=True)
        try:
            schema = session.schema()
            channels = {key: Channel.described(key, it) for key, it in schema["channels"].items()}
            self.observations = Observations(task.observe, channels)
            self.actions = Actions(task.act, channels)
            self._paths = [part.path for part in self.observations.parts] + [*task.watch]
            if not callable(task.reward):
                self._paths.append(
                    task.reward if isinstance(task.reward, str) else task.reward.path
                )

            # A path that is wrong is refused now, and not in the first step.
            values = session.get(self._paths)["values"]
            if not callable(task.reward):
                earned(task.reward, values, values)
        finally:
            session.close(discard=True)

    def start(self, seeds: Mapping[int, int]) -> list[Outcome]:
        """Begins an episode in each of these places."""
        task = self._task
        self._close(*seeds)
        shared = {"game": self._game, "set": task.set, "pilot": task.pilot}
        shared["lean"] = task.lean or task.traces is None
        made = self._client.call_each("create", [{**shared, "seed": it} for it in seeds.values()])
        asked = [{"session": it["session"], "paths": self._paths} for it in made]

        outcomes = []
        for place, session, reading in zip(seeds, made, self._client.call_each("get", asked)):
            episode = Episode(session["session"], session["trace"], reading["values"])
            self._running[place] = episode
            observation = self.observations.of(episode.values)
            outcomes.append(Outcome(observation, 0.0, False, False, self._info(episode, 0)))
        return outcomes

    def step(self, actions: Mapping[int, Any]) -> list[Outcome]:
        """Steps these places side by side. A fault of the game's is raised."""
        if not actions.keys() <= self._running.keys():
            raise Error("no_session", "there is no episode: call reset() first")

        task = self._task
        shared = {"frames": task.frames_per_step, "until": task.until, "paths": self._paths}
        calls = [
            {"session": self._running[place].session, "inputs": self.actions.inputs(it), **shared}
            for place, it in actions.items()
        ]
        results = self._client.call_each("step", calls)
        return [self._outcome(self._running[place], it) for place, it in zip(actions, results)]

    def close(self) -> None:
        """Once it returns, the traces are complete."""
        self._running.clear()
        self._stack.close()

    def _outcome(self, episode: Episode, result: Mapping[str, Any]) -> Outcome:
        end = result.get("end")
        if end not in (None, "finished"):
            kept = f"; {episode.trace} reproduces it" if self._task.traces is not None else ""
            raise Error(str(end), f"in frame {result['frame']}: {result.get('message')}{kept}")

        before, episode.values = episode.values, result["values"]
        episode.steps += 1
        return Outcome(
            self.observations.of(episode.values),
            earned(self._task.reward, before, episode.values),
            end is not None or bool(result.get("met")),
            episode.steps == self._task.max_steps,
            self._info(episode, result["frame"]),
        )

    def _info(self, episode: Episode, frame: int) -> dict[str, Any]:
        return {"frame": frame, **{path: episode.values[path] for path in self._task.watch}}

    def trace(self, place: int) -> str | None:
        is_kept = self._task.traces is not None and place in self._running
        return self._running[place].trace if is_kept else None

    def _close(self, *places: int) -> None:
        ended = [self._running.pop(place) for place in places if place in self._running]
        discard = self._task.traces is None
        self._client.call_each(
            "close", [{"session": it.session, "discard": discard} for it in ended]
        )
