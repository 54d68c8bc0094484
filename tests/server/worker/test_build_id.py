"""A build id is that of the code that ran, and modules that need a sanitizer's runtime."""

import shutil
import subprocess

import pytest

SWAP = 'rename("new.so", "game.so");'


def build_of(retick, module):
    return retick.json("info", retick.record(module, "--frames", 1, "--force"))["build"]


@pytest.mark.parametrize(
    "hook",
    [{"on_create": SWAP}, {"at_top": f"__attribute__((constructor)) static void f() {{ {SWAP} }}"}],
    ids=["create", "constructor"],
)
def test_a_module_that_is_replaced_as_it_starts_keeps_its_own_id(retick, toy, hook):
    undisturbed = build_of(retick, toy(**hook))
    shutil.copy(toy(**hook), retick.folder / "game.so")
    shutil.copy(toy(), retick.folder / "new.so")
    assert build_of(retick, "./game.so") == undisturbed
    assert build_of(retick, "./game.so") == build_of(retick, toy()) != undisturbed


def test_a_library_that_is_replaced_is_not_taken_for_its_successor(retick, toy, compile_game):
    game = toy(on_create='dlopen("./lib.so", 2); rename("new.so", "lib.so");')
    shutil.copy(compile_game("int version = 1;"), retick.folder / "lib.so")
    shutil.copy(compile_game("int version = 2;"), retick.folder / "new.so")
    assert build_of(retick, game) != build_of(retick, game)


def test_what_iconv_loads_is_no_part_of_it(retick, toy):
    game = toy(
        on_create='if (access("convert", F_OK) == 0 && iconv_close(iconv_open("UTF-8", "CP1252"))) abort();',
        flags=("-include", "iconv.h"),
    )
    plain = build_of(retick, game)
    retick.write("convert", "")
    assert build_of(retick, game) == plain


def test_a_module_built_with_address_sanitizer_runs_and_reports(retick, toy, plain_build):
    flags = ("-fsanitize=address",)
    trace = retick.record(toy(), "--frames", 9)
    sound = toy(flags=flags, on_create='if (getenv("LD_PRELOAD")) abort();')
    assert retick.verify(trace, "--game", sound)["verdict"] == "match"

    faulty = toy(flags=flags, on_step="if (frame == 5) game[1].balls[0].id = 1;")
    result = retick("record", faulty, "-o", "b.rtk", code=1)
    assert "heap-buffer-overflow" in result.stderr
    assert retick.json("info", "b.rtk")["frames"] == 5


def test_one_that_names_no_runtime_gets_the_command(retick, root, plain_build):
    compiler = ["cc", "-fPIC", f"-I{root}/proto/include", "-fsanitize=address", "-c"]
    subprocess.run([*compiler, root / "tests/support/toy.c"], cwd=retick.folder, check=True)
    subprocess.run(["cc", "-shared", "toy.o", "-o", "toy.so"], cwd=retick.folder, check=True)
    assert "--runner 'env LD_PRELOAD=" in retick("record", "./toy.so", "-o", "a.rtk", code=2).stderr
