"""What a user gets from `meson install`, in a prefix that has been moved since.

RETICK_PREFIX names a prefix that is installed already: .ci/install tests its own so."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest


class User:
    """A shell that knows of the prefix through PATH and PKG_CONFIG_PATH alone."""

    def __init__(self, prefix, folder, flags):
        self.prefix = prefix
        self.folder = folder
        self.environment = {
            "PATH": f"{prefix}/bin:{os.environ['PATH']}",
            "PKG_CONFIG_PATH": str(next(prefix.rglob("retick.pc")).parent),
            "XDG_CACHE_HOME": str(folder),
            "CFLAGS": flags,
            "CXXFLAGS": flags,
        }

    def __call__(self, script, code=0):
        result = subprocess.run(
            ["bash", "-euc", script],
            cwd=self.folder,
            env=self.environment,
            capture_output=True,
            text=True,
        )
        assert result.returncode == code, result.stdout + result.stderr
        return result.stdout


@pytest.fixture(scope="module")
def installation(build, tmp_path_factory):
    """The prefix, and the compiler flags that its libraries need."""
    if "RETICK_PREFIX" in os.environ:
        return Path(os.environ["RETICK_PREFIX"]), "-O2"

    listing = json.loads((build / "meson-info/intro-buildoptions.json").read_text())
    options = {option["name"]: option["value"] for option in listing}
    stage = tmp_path_factory.mktemp("stage")
    command = ["meson", "install", "-C", build, "--no-rebuild", "--quiet", "--destdir", stage]
    subprocess.run(command, check=True)
    prefix = (stage / options["prefix"].lstrip("/")).rename(
        tmp_path_factory.mktemp("moved") / "prefix"
    )

    # A newer meson gives a list.
    sanitizers = options["b_sanitize"]
    sanitizers = sanitizers if isinstance(sanitizers, str) else ",".join(sanitizers)
    return prefix, "-O1" if sanitizers in ("", "none") else f"-fsanitize={sanitizers}"


@pytest.fixture
def user(installation, tmp_path):
    prefix, flags = installation
    return User(prefix, shutil.copytree(prefix / "share/retick/template", tmp_path / "pong"), flags)


def test_the_template_records_verifies_and_notices_a_change(user):
    assert "no sign of: heap" in user("make test")
    output = user(
        "sed -i 's/PADDLE_SPEED 8/PADDLE_SPEED 9/' pong.h; touch -d tomorrow pong.h; make test",
        code=2,
    )
    assert re.search(r"first +paddle\.position\[0\]", output)


def test_the_template_in_cpp_is_the_same_game(user):
    user("make traces/random.rtk pong-cpp.so && retick verify traces --game ./pong-cpp.so")
    user("retick check traces/random.rtk --game ./pong-cpp.so")
    assert user("retick games ./pong.so") == user("retick games ./pong-cpp.so").replace("-cpp", "")


def test_what_is_played_in_the_front_end_verifies(user):
    user("make pong.so play && printf aaddd | ./play played.rtk")
    assert "match, 30 frames" in user("retick verify played.rtk --game ./pong.so")


def test_cpp_members_get_their_types_and_an_exception_fails_the_session(user):
    (user.folder / "odd.cpp").write_text("""
        #include <retick/game.hpp>
        #include <retick/embed.h>
        #include <stdexcept>
        enum class mood : uint8_t { calm, wild };
        struct vec { float x, y; };
        struct row {
            bool on; int16_t small; uint64_t big; mood state; char name[8];
            std::array<double, 2> pair; vec place; rtk_bytes packet;
        };
        constexpr rtk_field fields[] = {
            RTK_MEMBER(row, on), RTK_MEMBER(row, small), RTK_MEMBER(row, big),
            RTK_MEMBER(row, state).labels("calm|wild"), RTK_MEMBER(row, name), RTK_MEMBER(row, pair),
            RTK_MEMBER_OF(row, place, RTK_F32), RTK_MEMBER(row, packet).range(0, 4),
        };
        constexpr rtk_channel channels[] = {rtk::channel<row>("row", fields, 1)};
        struct Odd {
            explicit Odd(rtk_host *host) {
                host->declare(host, 1, channels, 1);
                row one{true, -2, 3, mood::wild, "Ada", {4.5, 5}, {6, 7}, {"z", 1}};
                host->publish(host, 0, &one, 1);
            }
            void step(rtk_host *) { throw std::runtime_error("out of cheese"); }
        };
        const rtk_game *retick_game() {
            static constexpr rtk_game game = rtk::game<Odd>("odd");
            return &game;
        }""")
    user("""c++ -std=c++17 -Wall -Wextra -Wpedantic -Werror $CXXFLAGS -shared -fPIC -o odd.so odd.cpp \\
            $(pkg-config --cflags --libs retick-game)""")
    assert "out of cheese" in user("retick record ./odd.so -o odd.rtk --frames 5 2>&1", code=1)
    assert json.loads(user("retick dump odd.rtk --format jsonl --frames 0")) == {
        **dict(frame=0, channel="row", on=True, small=-2, big=3, state="wild", name="Ada"),
        **dict(pair=[4.5, 5], place=[6, 7], packet="7a"),
    }


@pytest.mark.parametrize("game", ["race", "skate", "shooter"])
def test_the_bundled_games_record_and_verify(user, game):
    user(f"retick record {game} --pilot --frames 200 -o run.rtk && retick verify run.rtk")


def test_every_option_of_every_program_is_in_its_man_page(user):
    for program in (user.prefix / "bin").iterdir():
        page = (user.prefix / f"share/man/man1/{program.name}.1").read_text().replace("\\-", "-")
        summary = user(f"{program.name} --help")
        commands = re.findall(r"^  (\w+)  ", summary.partition("Commands:")[2], re.M) or [""]
        for command in commands:
            section = page.split(f".SS {command}\n")[1].split("\n.S")[0] if command else page
            options = re.findall(
                r"^  (?:-\w, )?(--[\w-]+)", user(f"{program.name} {command} --help"), re.M
            )
            assert options
            assert [option for option in options if f"\\fB{option}\\fR" not in section] == []


@pytest.mark.parametrize(
    ("line", "offers"),
    [
        ("retick ver", "verify"),
        ("retick record --fra", "--frames"),
        ("retick record ra", "race"),
        ("retick record race -o ra", ""),
        ("retick dump x.rtk --format j", "jsonl"),
    ],
)
def test_bash_completes(user, line, offers):
    script = f"""source '{user.prefix}/share/bash-completion/completions/retick'
        COMP_WORDS=({line}) COMP_CWORD={line.count(" ")}
        set +e; _retick retick; echo -n "${{COMPREPLY[@]}}" """
    assert user(script) == offers


@pytest.mark.parametrize("option", ["--dont-define-prefix", "--define-prefix"])
def test_pkg_config_finds_the_files_whether_or_not_it_guesses_the_prefix(user, option):
    for variable, file in [
        ("includedir", "retick/game.h"),
        ("libdir", "libretick.so"),
        ("pkgdatadir", "template/pong.c"),
    ]:
        user(f'test -f "$(pkg-config {option} --variable={variable} retick)/{file}"')


def test_the_manuals_line_makes_the_python_package_importable(user, root):
    (line,) = re.findall(r"^ +(export PYTHONPATH=.*)", (root / "docs/python.md").read_text(), re.M)
    found = user(f"{line}; /usr/bin/python3 -Bc 'import retick; print(retick.__file__)'")
    assert Path(found.strip()).resolve().is_relative_to(user.prefix)
