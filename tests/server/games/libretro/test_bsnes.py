"""A real core that fills its RAM by the time of day, on a ROM of five instructions. .ci/emulator
runs this."""

import os
import time

import pytest

# LDA #$42, STA $7E0010, LDA #$43, STA $7F0000, and a branch to itself.
PROGRAM = bytes.fromhex("a942 8f10007e a943 8f00007f 80fe")
HEADER = b"TEST".ljust(21) + bytes.fromhex("20 00 05 00 00 00 00 ffff 0000")
RESET_VECTOR = bytes.fromhex("0080 0000")


@pytest.mark.skipif("RETICK_EFP" not in os.environ, reason=".ci/emulator gets this core")
def test_bsnes_verifies_in_another_second_and_is_watched_at_the_consoles_addresses(retick):
    bank = (PROGRAM.ljust(0x7FC0, b"\0") + HEADER).ljust(0x7FFC, b"\0") + RESET_VECTOR
    retick.write("test.sfc", bank * 4)
    watch = "watch=low=0x7e0010,high=0x7f0000,mirror=0x800010"
    settings = ["core=bsnes_mercury_performance", "rom=test.sfc", watch]
    trace = retick.record("libretro", *(f"--set={each}" for each in settings), "--frames", 30)
    (row,) = retick.rows(trace, "watch", frames="30")
    assert (row["low"], row["high"], row["mirror"]) == (0x42, 0x43, 0x42)

    time.sleep(1)
    assert retick.verify(trace)["verdict"] == "match"
