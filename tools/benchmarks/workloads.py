"""What each game plays in the benchmarks."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Workload:
    game: str
    frames: int  # of the pilot's play: about a second bare, or all that there is
    settings: tuple[str, ...]
    script_fields: tuple[str, str]  # one input to hold at 1, and one to turn between -1 and 1
    budget: int  # instructions a frame, for each of its bodies
    bodies: int = 1

    def options(self) -> list[str]:
        return [word for setting in self.settings for word in ("--set", setting)]

    def piloted(self, frames: int | None = None) -> list[object]:
        """The arguments of `retick record`, but for the trace's name."""
        return [self.game, "--pilot", "--frames", frames or self.frames, *self.options()]


RACE = Workload("race", 200_000, ("laps=10000", "cars=8"), ("throttle", "steer"), 4000, bodies=8)
SKATE = Workload("skate", 150_000, (), ("push", "steer"), 80_000)
SHOOTER = Workload("shooter", 20_000, (), ("fire", "x"), 1_000_000)
WORKLOADS = (RACE, SKATE, SHOOTER)

# Of publisher.c.
PREPARED_FRAMES = 200_000
