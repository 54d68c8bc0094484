"""Every documented limit is tried here, with a cap on the memory of each process."""

import resource

import pytest

# In MiB. A refusal must come within the first; what is just allowed, within the second.
SMALL = 256
LARGE = 1024


@pytest.fixture
def cap(is_sanitized):
    """Gives the options of a subprocess. A sanitizer maps terabytes, so there it caps nothing."""

    def options(large=False):
        size = (LARGE if large else SMALL) << 20
        if is_sanitized:
            return {}
        return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_DATA, (size, size))}

    return options


@pytest.fixture
def refusal(retick, cap):
    """All that a command says as it refuses."""

    def run(*arguments, code=2, large=False, tool=retick, **options):
        result = tool(*arguments, code=code, **cap(large), **options)
        assert "out of memory" not in result.stderr
        return result.stdout + result.stderr

    return run


@pytest.fixture
def sparse_file(tmp_path):
    def make(name, size):
        with open(tmp_path / name, "wb") as file:
            file.truncate(size)
        return tmp_path / name

    return make
