"""Runs build/retick-import in a test's own folder."""

import json
import subprocess

import pytest


class Importer:
    def __init__(self, program, folder):
        if not program.exists():
            pytest.skip("retick-import was not built: it needs assimp")
        self.program = program
        self.folder = folder
        self.output = folder / "level.rtmap"

    def __call__(self, *arguments, code=0):
        command = [self.program, *map(str, arguments)]
        result = subprocess.run(command, capture_output=True, encoding="utf-8", cwd=self.folder)
        assert code is None or result.returncode == code, result.stdout + result.stderr
        return result

    def attempt(self, content, *arguments, name=None, code=0):
        """Text is an OBJ, and bytes are a binary glTF."""
        level = self.folder / (name or ("level.obj" if isinstance(content, str) else "level.glb"))
        level.write_bytes(content.encode() if isinstance(content, str) else content)
        return self("map", level, "-o", self.output, *arguments, code=code)

    def map(self, content, *arguments, **options):
        return json.loads(self.attempt(content, *arguments, "--json", **options).stdout)

    def refusal(self, content, *arguments, **options):
        message = self.attempt(content, *arguments, code=2, **options).stderr
        assert not self.output.exists()
        return message

    def check(self, *arguments):
        (result,) = json.loads(self("check", self.output, *arguments, "--json").stdout)["maps"]
        return result


@pytest.fixture
def importer(build, tmp_path):
    return Importer(build / "retick-import", tmp_path)
