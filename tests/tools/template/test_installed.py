"""What a user gets from `meson install`, in a prefix that has been moved since.

RETICK_PREFIX names a prefix that is installed already: .ci/install tests its own so."""

import json
import os
import re
import shutil
import subprocess
import sys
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
        commands = re.findall(r"^  (\w+)  ", summary, re.M) or [""]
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


def page_of(user, name):
    return (user.prefix / "share/doc/retick" / name).read_text()


def commands_in(page):
    prose = re.sub(r"^```.*?^```", "", page, flags=re.S | re.M)
    return "\n".join(re.findall(r"^    (.*)", prose, re.M))


def code_in(page, language):
    (code,) = re.findall(rf"^```{language}\n(.*?)^```", page, re.S | re.M)
    return code


@pytest.fixture
def python_user(user, tmp_path):
    """Has the Python of these tests, which has the package's requirements, as python3."""
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/python3").symlink_to(sys.executable)
    user.environment["PATH"] = f"{tmp_path}/bin:{user.environment['PATH']}"
    user.environment["PYTHONPATH"] = str(user.prefix / "share/retick/python")
    return user


def test_the_page_on_arrays_works_word_for_word(python_user):
    user, page = python_user, page_of(python_user, "python.md")
    del user.environment["PYTHONPATH"]

    # But for the lines that download.
    script = re.sub(r"^(sudo apt|.*venv).*", "", commands_in(page), flags=re.M)
    (user.folder / "example.py").write_text(code_in(page, "python"))
    assert re.search(
        r"[\d.]+ m/s\nracing\n.*unchanged", user(f"{script}\npython3 example.py"), re.S
    )


def test_the_page_on_desyncs_works_word_for_word(user):
    # What differs is meant to, and exits with 1.
    output = user("set +e\n" + commands_in(page_of(user, "desyncs.md")), code=1)
    assert re.search(r"diverged at frame 1 .*\n +first +unit\[9\]\.position\[1\]", output)
    assert output.count("match, 600 frames") == 2
    assert "fine.rtk: diverged at frame 0 " in output


def test_the_page_on_programs_works_word_for_word(python_user):
    user, page = python_user, page_of(python_user, "programs.md")
    assert re.search("no sign of: .*save", user(commands_in(page)))
    user("make pong.so && retick verify pong/run.rtk --game ./pong.so")
    assert user("retick games ./pong.so") == user("retick games ./pong.py")

    (user.folder / "carts.py").write_text(code_in(page, "python"))
    user("chmod +x carts.py; retick record ./carts.py --random --frames 9 -o carts.rtk")


@pytest.mark.skipif("RETICK_NEEDS_RUST" not in os.environ, reason=".ci/rust runs this")
def test_the_page_on_rust_works_word_for_word_and_one_trace_fits_every_pong(python_user):
    user, page = python_user, page_of(python_user, "rust.md")
    user.environment["CARGO_HOME"] = str(user.folder / "cargo")
    output = user(commands_in(page))
    assert re.search("no sign of: .*save", output) and "match, 30 frames" in output

    user.folder /= "pong"
    user("make pong-cpp.so")
    assert (
        user("retick sql traces/random.rtk 'select max(score) > 0 from paddle' --format csv")[-2]
        == "1"
    )
    for game in ("pong-cpp.so", "pong-rust.so", "pong.py"):
        assert "match, 3600 frames" in user(f"retick verify traces/random.rtk --game ./{game}")
        assert user(f"retick games ./{game}") == user("retick games ./pong.so")

    (user.folder / "cart").mkdir()
    (user.folder / "cart/cart.rs").write_text(code_in(page, "rust"))
    (user.folder / "cart/Cargo.toml").write_text("""
        package = { name = "cart", version = "0.1.0", edition = "2021" }
        lib = { path = "cart.rs", crate-type = ["cdylib"] }
        dependencies.retick.path = "../retick-crate"
    """)
    user("cd cart; PKG_CONFIG_PATH= cargo build; printf 'frame,force\\n1,1\\n' >push.csv")
    record = "retick record cart/target/debug/libcart.so --inputs cart/push.csv -o cart.rtk"
    assert re.search(r"panicked: too fast \(cart\.rs:\d+\)", user(f"{record} 2>&1", code=1))
