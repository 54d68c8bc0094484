import importlib

import pytest


@pytest.fixture
def package(root, build, monkeypatch):
    monkeypatch.syspath_prepend(root / "tools/python")
    monkeypatch.setenv("RETICK", str(build / "retick"))
    monkeypatch.setenv("RETICKD", str(build / "retickd"))
    return importlib.import_module("retick")
