"""Fixtures for the viewer: games that strain it, and a headless browser."""

import os

import pytest
from browsers import Chromium, Firefox, Missing

# With no roles at all. `noise` is different in every frame, and has every kind of float.
PLAIN_GAME = r"""
#include <retick/game.h>
#include <stdlib.h>

#ifndef ROWS
#define ROWS 1
#endif
#ifndef VALUES
#define VALUES 16
#endif
#ifndef NUDGE
#define NUDGE 0
#endif

typedef struct { uint64_t wide; int64_t low; uint32_t single[VALUES]; uint64_t twice[VALUES]; } row;

static const rtk_field fields[] = {
    {RTK_FIELD(row, wide, RTK_U64)},
    {RTK_FIELD(row, low, RTK_I64)},
    {RTK_FIELD(row, single, RTK_F32)},
    {RTK_FIELD(row, twice, RTK_F64)},
};
static const rtk_channel channels[] = {{RTK_CHANNEL("noise", row, fields, ROWS)}};

static const union { float real; uint32_t bits; } singles[] = {
    {0}, {-0.0f}, {1.0f / 0}, {-1.0f / 0}, {0.0f / 0}, {0.72f}, {1e-5f}, {9.9e-6f}, {1e15f},
    {1e16f}, {1e-45f}, {3.4028235e38f}, {2097152.25f}, {2097152.75f}, {16777216}, {0x1p-96f},
};
static const union { double real; uint64_t bits; } doubles[] = {
    {0}, {-0.0}, {1.0 / 0}, {-1.0 / 0}, {0.0 / 0}, {0.72}, {1e-5}, {9.9e-6}, {1e15},
    {1e16}, {5e-324}, {1.7976931348623157e308}, {0.1 + 0.2}, {1e21}, {1e23}, {0x1p-1022},
};

static uint64_t mixed(uint64_t x)
{
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

static void step(void *game, rtk_host *host)
{
    row *rows = game;
    uint64_t frame = host->frame;
    for (uint64_t r = 0; r < ROWS; r++) {
        rows[r].wide = UINT64_MAX - frame - (NUDGE);
        rows[r].low = INT64_MIN + frame;
        for (uint64_t i = 0; i < VALUES; i++) {
            uint64_t bits = mixed(frame << 40 | r << 20 | i);
            uint32_t ordinary = (bits & 0x8fffffff) | (bits & 1 ? 0x40000000 : 0x30000000);
            rows[r].single[i] = !frame ? singles[i % 16].bits : i % 2 ? bits : ordinary;
            rows[r].twice[i] = !frame ? doubles[i % 16].bits : bits;
        }
    }
    host->publish(host, 0, rows, ROWS);
}

static void *create(rtk_host *host)
{
    void *game = calloc(ROWS, sizeof(row));
    host->declare(host, 60, channels, 1);
    step(game, host);
    return game;
}

const rtk_game *retick_game(void)
{
    static const rtk_game game = {RTK_GAME("plain"), .create = create, .step = step, .destroy = free};
    return &game;
}
"""

MARKUP = "</script><img src=x onerror=alert(1)><!--&amp;"


@pytest.fixture(scope="session")
def plain(compile_game):
    """plain(rows=4, nudge="frame == 7") defines those macros of the game above."""
    return lambda **macros: compile_game(
        PLAIN_GAME, *(f"-D{name.upper()}={value}" for name, value in macros.items())
    )


@pytest.fixture(scope="session")
def markup():
    return MARKUP


@pytest.fixture(scope="session")
def marked_up_toy(toy):
    """Makes a toy with markup in a label, a unit and a text."""
    return lambda **hooks: toy(
        ('"rolling|', f'"{MARKUP}|'),
        ('"m/s"', '"<i>m/s</i>"'),
        on_create='strcpy(game->balls[0].name, "<b>x</b>\\xff");',
        **hooks,
    )


@pytest.fixture(scope="session")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="session")
def started_browser(downloads):
    """RETICK_BROWSER names one, which must then be there. Otherwise it is Chromium, if that is."""
    wanted = os.environ.get("RETICK_BROWSER")
    try:
        started = {"chromium": Chromium, "firefox": Firefox}[wanted or "chromium"](downloads)
    except (ImportError, Missing) as lack:
        (pytest.fail if wanted else pytest.skip)(f"{lack} is not here; .ci/browser installs it")
    with started.driver:
        yield started


@pytest.fixture
def browser(started_browser):
    """Every test that uses it also holds its pages to a silent console and to no requests."""
    yield started_browser
    started_browser.driver.get("about:blank")
    assert started_browser.complaints() == []
