"""Compiles a release's sources with the headers beside them, and with today's libraries."""

import subprocess

import pytest


@pytest.fixture
def compile_frozen(build, is_sanitized, tmp_path):
    def run(name, game, *arguments):
        flags = ["-ffp-contract=off", *(["-fsanitize=address,undefined"] if is_sanitized else [])]
        libraries = [build / "server/kit/libretick-math.a", "-lm"]
        command = ["cc", *flags, f"-I{game.parent}", "-o", name, game, *arguments, *libraries]
        subprocess.run(command, cwd=tmp_path, check=True)
        return tmp_path / name

    return run


@pytest.fixture
def compile_module(compile_frozen):
    return lambda game, *flags: compile_frozen("game.so", game, "-shared", "-fPIC", *flags)


@pytest.fixture
def compile_program(compile_frozen, build):
    folder = build / "server/embed"
    linking = [f"-L{folder}", f"-Wl,-rpath,{folder}", "-lretick"]
    return lambda game, main: compile_frozen("program", game, main, *linking)
