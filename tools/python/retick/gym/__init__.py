"""Any game as a Gymnasium environment.

env = retick.gym.Env("race", observe="car[0]", reward="car[0].speed", max_steps=600)
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import gymnasium  # type: ignore
import numpy
from gymnasium.utils import seeding  # type: ignore
from gymnasium.vector import utils  # type: ignore

from ..connection import PathLike
from .episodes import Episodes, Gain, Outcome, Task

__all__ = ["Env", "Gain", "Task", "VectorEnv"]

SEEDS = 2**63


class Env(gymnasium.Env):  # type: ignore
    """The keywords are the members of a Task."""

    def __init__(self, game: PathLike, *, render_mode: None = None, **task: Any) -> None:
        self._episodes = Episodes(game, Task(**task), 1)
        self.observation_space = self._episodes.observations.space
        self.action_space = self._episodes.actions.space

    @property
    def trace(self) -> str | None:
        """Of this episode, if they are kept. It is complete after the next reset() or close()."""
        return self._episodes.trace(0)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """A seed that is given is the game's own. Later episodes draw theirs from it."""
        super().reset(seed=seed)
        drawn = int(self.np_random.integers(SEEDS)) if seed is None else seed
        (outcome,) = self._episodes.start({0: drawn})
        return outcome.observation, outcome.info

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        return (*self._episodes.step({0: action})[0],)

    def close(self) -> None:
        self._episodes.close()


class VectorEnv(gymnasium.vector.VectorEnv):  # type: ignore
    """Many, whose games run side by side. One that has ended begins anew in its next step."""

    def __init__(self, game: PathLike, num_envs: int, **task: Any) -> None:
        self._episodes = Episodes(game, Task(**task), num_envs)
        self._generators = [seeding.np_random()[0] for _ in range(num_envs)]
        self._ended = [False] * num_envs
        self.num_envs = num_envs
        self.metadata = {"autoreset_mode": gymnasium.vector.AutoresetMode.NEXT_STEP}
        self.single_observation_space = self._episodes.observations.space
        self.single_action_space = self._episodes.actions.space
        self.observation_space = utils.batch_space(self.single_observation_space, num_envs)
        self.action_space = utils.batch_space(self.single_action_space, num_envs)

    @property
    def traces(self) -> list[str | None]:
        return [self._episodes.trace(place) for place in range(self.num_envs)]

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Any, dict[str, Any]]:
        """One seed is the first game's, and the others get those that follow it."""
        if isinstance(seed, int):
            seed = range(seed, seed + self.num_envs)
        if seed is not None and len(seed) != self.num_envs:
            raise ValueError(f"there are {len(seed)} seeds for {self.num_envs} environments")

        seeds = seed or [None] * self.num_envs
        outcomes = self._episodes.start({i: self._seed(i, it) for i, it in enumerate(seeds)})
        observations, _, _, _, info = self._batch(outcomes)
        return observations, info

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        each = enumerate(utils.iterate(self.action_space, actions))
        going = {place: action for place, action in each if not self._ended[place]}
        outcomes = dict(zip(going, self._episodes.step(going)))

        seeds = {place: self._seed(place, None) for place, it in enumerate(self._ended) if it}
        outcomes.update(zip(seeds, self._episodes.start(seeds)))
        return self._batch([outcomes[place] for place in range(self.num_envs)])

    def close_extras(self, **options: Any) -> None:
        self._episodes.close()

    def _seed(self, place: int, given: int | None) -> int:
        if given is None:
            return int(self._generators[place].integers(SEEDS))
        self._generators[place] = seeding.np_random(given)[0]
        return given

    def _batch(self, outcomes: Sequence[Outcome]) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        self._ended = [it.terminated or it.truncated for it in outcomes]
        observations, rewards, terminated, truncated, infos = zip(*outcomes)
        info: dict[str, Any] = {}
        for place, each in enumerate(infos):
            info = self._add_info(info, each, place)

        space = self.single_observation_space
        batch = utils.concatenate(space, observations, utils.create_empty_array(space, len(infos)))
        return batch, numpy.array(rewards), numpy.array(terminated), numpy.array(truncated), info


gymnasium.register("retick/Game-v0", "retick.gym:Env", vector_entry_point="retick.gym:VectorEnv")
