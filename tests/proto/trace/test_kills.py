"""A recording is killed at 200 random moments, from its start on."""

import random
import time

import pytest
from daemons import TIMEOUT

ROUNDS = 4
KILLS = 50
MOST_BYTES = 150_000


def await_size(path, size):
    deadline = time.monotonic() + TIMEOUT
    while size > 0 and not (path.exists() and path.stat().st_size >= size):
        assert time.monotonic() < deadline
        time.sleep(0.0005)


@pytest.mark.parametrize("seed", range(ROUNDS))
def test_what_was_written_is_a_true_beginning(retick, toy, is_sanitized, seed):
    moments = random.Random(seed)
    level = retick.write("level.bin", moments.randbytes(20_000))
    options = ("--random", "--keyframes", 100, "--set", f"level={level}", "--frames", 10**9)
    trace = retick.folder / "run.rtk"

    for _ in range(KILLS // 10 if is_sanitized else KILLS):
        with retick.start("record", toy(), "-o", trace, *options) as process:
            try:
                size = moments.randrange(-MOST_BYTES // 4, MOST_BYTES)
                await_size(trace, size)
                time.sleep(moments.uniform(0, 0.01))
            finally:
                process.kill()

        # Until it has its first frame, a trace has a hidden name.
        if trace.exists():
            result = retick.verify(trace, "--game", toy(), code=2)
            assert (result["verdict"], result["first"]) == ("truncated", None)
            assert result["frames"] > 0 or size < MOST_BYTES // 2
            trace.unlink()
