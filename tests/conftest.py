"""Fixtures for the end-to-end tests. RETICK_BUILD names the build folder; by default, build/."""

import hashlib
import json
import os
import subprocess
from pathlib import Path

import pytest
from daemons import Daemon

ROOT = Path(__file__).resolve().parent.parent
BUILD = (ROOT / os.environ.get("RETICK_BUILD", "build")).resolve()
SHARED_DATA = ROOT.parent / "shared" / "data"

# Only there to end a hang: no test is about time.
TIMEOUT = 240


class Retick:
    """Runs build/retick in a test's own folder. `code` is the exit code that it must give."""

    def __init__(self, folder, program="retick"):
        self.folder = folder
        self.program = BUILD / program

    def __call__(self, *arguments, code=0, **options):
        options.setdefault("cwd", self.folder)
        result = subprocess.run(
            [self.program, *map(str, arguments)],
            capture_output=True,
            encoding="utf-8",
            timeout=TIMEOUT,
            **options,
        )
        assert code is None or result.returncode == code, result.stdout + result.stderr
        return result

    def start(self, *arguments, **options):
        return subprocess.Popen([self.program, *map(str, arguments)], cwd=self.folder, **options)

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options).stdout)

    def record(self, game, *arguments, name="run.rtk", **options):
        self("record", game, "-o", name, *arguments, **options)
        return self.folder / name

    def verify(self, trace, *arguments, **options):
        """The result for one trace."""
        (result,) = self.json("verify", trace, *arguments, **options)["traces"]
        return result

    def rows(self, trace, *patterns, frames=None):
        """What `dump` writes, as dictionaries."""
        arguments = [word for pattern in patterns for word in ("--only", pattern)]
        if frames is not None:
            arguments += ["--frames", frames]
        lines = self("dump", trace, "--format", "jsonl", *arguments).stdout
        return [json.loads(line) for line in lines.split("\n") if line]

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path


@pytest.fixture(autouse=True)
def private_environment(tmp_path_factory, monkeypatch):
    """No test touches the user's cache or socket, or sees that it runs under a CI service."""
    folder = tmp_path_factory.mktemp("xdg")
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder))
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(folder))
    monkeypatch.delenv("GITHUB_ACTIONS", raising=False)


@pytest.fixture
def retick(tmp_path):
    return Retick(tmp_path)


@pytest.fixture(scope="session")
def program_in():
    """The same for any folder and program: program_in(folder, "retick-import")."""
    return Retick


@pytest.fixture
def retick_import(tmp_path):
    program = Retick(tmp_path, "retick-import")
    if program("map", "--help", code=None).returncode != 0:
        pytest.skip("retick-import was built without assimp")
    return program


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def build():
    return BUILD


@pytest.fixture(scope="session")
def is_sanitized():
    return b"__asan_init" in (BUILD / "retick").read_bytes()


@pytest.fixture(scope="session")
def can_serve():
    return b"built without its web server" not in (BUILD / "retick").read_bytes()


@pytest.fixture
def plain_build(is_sanitized):
    """For a test of memory use, which a sanitizer spoils; or of sheer size, which it makes slow."""
    if is_sanitized:
        pytest.skip("this is a test of memory or of size, and the build has a sanitizer")


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("the circuits and levels of ../shared/data are not here")
    return SHARED_DATA


@pytest.fixture(scope="session")
def compile_game(tmp_path_factory):
    """Compiles C source text to a module, once for each text and flags."""
    folder = tmp_path_factory.mktemp("modules")

    def compile_source(source, *flags):
        module = folder / (hashlib.sha1(repr((source, flags)).encode()).hexdigest()[:12] + ".so")
        if not module.exists():
            command = ["cc", "-shared", "-fPIC", "-w", f"-I{ROOT}/proto/include", "-o", module]
            subprocess.run([*command, "-xc", "-", *flags], input=source.encode(), check=True)
        return module

    return compile_source


def game_maker(compile_game, name):
    original = (ROOT / "tests/support" / name).read_text()
    headers = ["fcntl", "fenv", "locale", "math", "poll", "pthread", "signal", "stdio", "stdlib"]
    headers += ["sys/random", "sys/syscall", "sys/time", "sys/wait", "time", "unistd"]

    def make(*replacements, flags=(), **hooks):
        source = original
        for old, new in replacements:
            assert old in source, old
            source = source.replace(old, new)
        lines = [f"#include <{header}.h>" for header in headers]
        lines += [
            f"#define {name.upper()} {' '.join(code.split())}" for name, code in hooks.items()
        ]
        return compile_game("\n".join([*lines, source]), *flags, "-lm")

    return make


@pytest.fixture(scope="session")
def toy(compile_game):
    """The module of support/toy.c, with hooks and with (old, new) replacements in its text:

    toy(("RTK_U16", "RTK_I16"), on_step="if (frame == 5) abort();")
    """
    return game_maker(compile_game, "toy.c")


@pytest.fixture(scope="session")
def looping(compile_game):
    """The same for support/looping.c, which has run()."""
    return game_maker(compile_game, "looping.c")


@pytest.fixture(scope="session")
def corridor(compile_game):
    """The same for support/corridor.c, which chance cannot win."""
    return game_maker(compile_game, "corridor.c")


@pytest.fixture
def game_with_commas(toy, tmp_path_factory, monkeypatch):
    """As it is loaded, it sets a locale with a decimal comma. In each frame, it prints a half."""
    folder = tmp_path_factory.mktemp("locales")
    definition = 'LC_NUMERIC\ndecimal_point ","\nthousands_sep "."\ngrouping 3\nEND LC_NUMERIC\n'
    command = ["localedef", "--force", "--quiet", folder / "comma"]
    subprocess.run(command, input=definition.encode(), capture_output=True)
    monkeypatch.setenv("LOCPATH", str(folder))
    monkeypatch.setenv("LSAN_OPTIONS", "detect_leaks=0")  # glibc keeps its copy of LOCPATH
    return toy(
        at_top='__attribute__((constructor)) static void f() { setlocale(LC_NUMERIC, "comma"); }',
        on_step='printf("{%.1f\\n", 0.5); fesetround(FE_UPWARD);',
    )


@pytest.fixture
def start_daemon(tmp_path):
    """Starts retickd with these arguments. It must still be well when the test ends."""
    daemons = []

    def start(*arguments, **options):
        daemons.append(Daemon(BUILD / "retickd", tmp_path, *arguments, **options))
        return daemons[-1]

    yield start
    for started in daemons:
        started.stop()


@pytest.fixture
def daemon(start_daemon, toy):
    return start_daemon("--game", toy())


@pytest.fixture
def peer(daemon):
    return daemon.connect()
