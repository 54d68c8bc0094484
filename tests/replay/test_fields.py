"""retick fields: tables from debug information."""

import subprocess

import pytest

TYPES = """
#include <retick/game.h>
typedef int fixed;
enum mood { CALM, ANGRY = 2, FURIOUS = 2, NO_MOOD = -1 };
enum rights { READ = 1, WRITE = 1 << 12 };
struct point { float x, y; };
typedef struct {
    struct point at;
    float at_x;
    struct point wheels[2];
    short grid[2][3];
    char name[8];
    enum mood mood;
    enum rights rights;
    fixed speed;
    int frame;
    unsigned long long channel;
    bool alive;
    struct { double depth; };
    struct point *next;
    union { int whole; float real; } either;
    unsigned flag : 1;
    long double huge;
    struct point trail[100];
} monster;
monster one = {{1, 2}, 3, {{4, 5}, {6, 7}}, {{1, 2, 3}, {4, 5, -6}}, "imp", ANGRY, WRITE, 384, 9,
               10, true, {0.25}};
"""

GAME = """
static void *create(rtk_host *host) {
    const rtk_channel channel = {RTK_CHANNEL("monster", monster, monster_fields, 1)};
    host->declare(host, 60, &channel, 1);
    host->publish(host, 0, &one, 1);
    return &one;
}
static void step(void *game, rtk_host *host) {}
static void destroy(void *game) {}
const rtk_game *retick_game(void) {
    static const rtk_game game = {RTK_GAME("zoo"), .create = create, .step = step,
                                  .destroy = destroy};
    return &game;
}
"""


@pytest.mark.parametrize("flags", ["-g", "-gdwarf-4 -O2", "-g -c"])
def test_a_printed_table_compiles_and_publishes_every_value(retick, compile_game, flags):
    table = retick("fields", compile_game(TYPES, *flags.split()), "monster").stdout
    trace = retick.record(compile_game(TYPES + table + GAME), "--frames", 0)
    assert retick.rows(trace) == [
        {"frame": 0, "channel": "monster", "at_x": 1, "at_y": 2, "at_x_": 3}
        | {"wheels_0_x": 4, "wheels_0_y": 5, "wheels_1_x": 6, "wheels_1_y": 7}
        | {"grid": [1, 2, 3, 4, 5, -6], "name": "imp", "mood": "ANGRY", "rights": 4096}
        | {"speed": 384, "frame_": 9, "channel_": 10, "alive": True, "depth": 0.25}
    ]


def test_each_member_that_is_left_out_has_a_comment(retick, compile_game):
    module = compile_game(TYPES, "-g")
    text = retick("fields", module, "monster", "struct point").stdout
    monster, point = retick.json("fields", module, "monster", "point")["types"]
    left_out = [each["member"] for each in monster["left_out"]]
    assert left_out == ["next", "either", "flag", "huge", "trail"]
    assert all(f"/* {member} is left out: " in text for member in left_out)
    assert point["type"] == "struct point" and "{RTK_FIELD(struct point, y, RTK_F32)}," in text


def test_a_typedef_can_be_given_a_scale_and_a_field_a_role(retick, compile_game):
    hints = ["--scale", "fixed=1/256", "--role", "speed=key"]
    text = retick("fields", compile_game(TYPES, "-g"), "monster", *hints).stdout
    assert [line.strip() for line in text.splitlines() if ".scale" in line] == [
        "{RTK_FIELD(monster, speed, RTK_I32), .role = RTK_KEY, .scale = 0.00390625},"
    ]


def test_a_class_has_its_bases_members_and_not_its_private_ones(retick):
    source = """namespace zoo {
        struct Body { float mass; };
        class Cat : public Body { int secret; public: enum class Fur : char { none, soft } fur; };
    }
    zoo::Cat cat;"""
    retick.write("cat.cpp", source)
    subprocess.run(["c++", "-g", "-c", "cat.cpp"], cwd=retick.folder, check=True)
    (cat,) = retick.json("fields", "./cat.o", "zoo::Cat")["types"]
    assert [(field["name"], field["offset"], field.get("labels")) for field in cat["fields"]] == [
        ("mass", 0, None),
        ("fur", 8, ["none", "soft"]),
    ]
    assert cat["left_out"] == [{"member": "secret", "reason": "not public"}]


def test_mistakes_are_explained(retick, compile_game):
    module = compile_game(TYPES, "-g")
    assert "did you mean monster?" in retick("fields", module, "monstr", code=2).stderr
    assert "with -g" in retick("fields", compile_game(TYPES), "monster", code=2).stderr
    assert "1/65536" in retick("fields", module, "monster", "--scale", "fixed", code=2).stderr
    assert "notes.so" in retick("fields", retick.write("notes.so", "text"), "x", code=2).stderr
