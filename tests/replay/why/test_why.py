"""retick why, on games with one line changed. The expected line is where that text stands."""

import shutil
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
WRONG_WOOL = ("sheep->wool -= 5;", "sheep->wool -= 6;")


class Game:
    """Builds a game of this folder with (old, new) replacements, and asks why it differs."""

    def __init__(self, retick, root, name, flags=("-O2", "-g"), base=(), frames=500):
        self.retick, self.root, self.name, self.flags, self.base = retick, root, name, flags, base
        self.old = self.build("old")
        self.trace = retick.record(self.old, "--frames", frames)

    def build(self, folder, *replacements):
        self.text = (HERE / self.name).read_text()
        for old, new in (*self.base, *replacements):
            assert old in self.text, old
            self.text = self.text.replace(old, new)
        source = self.retick.write(f"{folder}/{self.name}", self.text)
        compiler = ["c++", "-std=c++17"] if source.suffix == ".cpp" else ["cc"]
        module = source.with_suffix(".so")
        options = ["-shared", "-fPIC", f"-I{self.root}/proto/include", *self.flags]
        subprocess.run([*compiler, *options, source, "-o", module], check=True)
        return module

    def arguments(self, *replacements):
        return self.trace, "--baseline", self.old, "--game", self.build("new", *replacements)

    def why(self, *replacements, code=1, **options):
        return self.retick.json("why", *self.arguments(*replacements), code=code, **options)

    def origins_by_code(self, *replacements):
        result = self.why(*replacements)
        if any("Zydis" in note for note in result["origin_notes"]):
            pytest.skip("retick was built without Zydis")
        return result["origins"]

    def line(self, text):
        return self.text[: self.text.index(text)].count("\n") + 1


@pytest.fixture
def herd(retick, root):
    return Game(retick, root, "herd.c")


def values(origin):
    return origin["frame"], origin["name"], origin["expected"], origin["actual"]


def writers(origin):
    return {write["build"]: write["function"] for write in origin["writes"]}


@pytest.mark.parametrize("flags", ["-O2 -g", "-O0 -gdwarf-4"])
def test_it_gives_the_frame_the_value_and_the_line(retick, root, flags):
    herd = Game(retick, root, "herd.c", flags.split())
    result = herd.why(WRONG_WOOL)
    assert result["traces"][0]["first"]["frame"] == 400
    (origin,) = result["origins"]
    wool = sum(1 + (2 + frame) % 4 for frame in range(1, 151))
    assert values(origin) == (150, "game->sheep[2].wool", wool - 5, wool - 6)
    assert origin["matters"] is True

    write, other = origin["writes"]
    assert (write["build"], other["build"]) == ("game", "baseline")
    assert (write["file"], write["line"]) == (str(retick.folder / "new/herd.c"), herd.line("-= 6"))
    assert [(call["function"], call["line"]) for call in write["stack"]] == [
        ("scare", herd.line("-= 6")),
        ("graze", herd.line("scare(&herd")),
        ("step", herd.line("graze(herd, frame)")),
    ]


def test_the_json_is_verifys_and_the_text_shows_the_source(retick, herd):
    arguments = herd.arguments(WRONG_WOOL)
    verified = retick.json("verify", *arguments, code=1)
    assert verified.items() <= retick.json("why", *arguments, code=1).items()
    text = retick("why", *arguments, code=1).stdout
    assert "began in frame 150, in state that is not published" in text
    assert "| sheep->wool -= 6;" in text


@pytest.mark.parametrize(
    ("new", "name", "before", "after"),
    [
        ("sheep->mood = CALM;", "mood", "SCARED", "CALM"),
        ("sheep->mood = SCARED, sheep->position[1] = 1.25f;", "position[1]", 75, 1.25),
        ("sheep->mood = SCARED, sheep->is_black = 1;", "is_black", 0, 1),
        (
            "sheep->mood = SCARED, sheep->leader = sheep;",
            "leader",
            "&game->sheep[0]",
            "&game->sheep[2]",
        ),
    ],
)
def test_a_value_is_printed_as_its_type(herd, new, name, before, after):
    origin = herd.why(("sheep->mood = SCARED;", new))["origins"][0]
    assert values(origin) == (150, f"game->sheep[2].{name}", before, after)


def test_a_write_that_has_gone_is_the_baselines(herd):
    origin = herd.why(("frame == 150", "frame == 9999"))["origins"][0]
    assert (origin["frame"], writers(origin)) == (150, {"baseline": "scare"})


def test_what_a_void_pointer_leads_to_gets_the_type_that_it_was_allocated_as(herd):
    origin = herd.why(("->hay -= 1;", "->hay -= 1 + (frame == 33);"))["origins"][0]
    assert values(origin) == (33, "game->barn->hay", 867, 866)


def test_a_wrong_value_from_create_and_one_in_a_table_are_in_frame_0(herd):
    origin = herd.why(("hay = 900", "hay = 901"))["origins"][0]
    assert (origin["frame"], writers(origin)) == (0, {"game": "create", "baseline": "create"})

    origin = herd.why(("{1, 2, 3, 4}", "{1, 2, 7, 4}"))["origins"][0]
    assert (*values(origin), origin["kind"]) == (0, "growth[2]", 3, 7, "initial")
    assert origin["writes"][0]["line"] == herd.line("{1, 2, 7, 4}")


def test_harmless_differences_do_not_come_first(herd):
    harmless = [("steps += 1", "steps += 2"), ('"baa"', '"moo"')]
    first, *others = herd.why(WRONG_WOOL, *harmless)["origins"]
    assert (first["frame"], first["name"], first["matters"]) == (150, "game->sheep[2].wool", True)
    assert others and not any(origin["matters"] for origin in others)


def test_of_the_values_that_go_wrong_in_a_frame_the_first_is_given(retick, root):
    spread = ("if (frame == SHEARING)", "if (frame == 150)")
    herd = Game(retick, root, "herd.c", base=[spread])
    origins = herd.why(WRONG_WOOL)["origins"]
    assert [origin["name"] for origin in origins] == ["game->sheep[2].wool", "game->sold"]


def test_a_new_member_and_a_new_block_cause_no_noise(herd):
    grown = [
        ("    int wool;", "    long meals;\n    int wool;"),
        ("struct herd {", "struct herd {\n    char *diary;"),
        ("    herd->sheep = calloc", "    herd->diary = malloc(128);\n    herd->sheep = calloc"),
        ("        herd->sheep[i].wool +=", "herd->sheep[i].meals++;\n herd->sheep[i].wool +="),
        ("    CALM,\n", "    CALM,\n    SCARED_TOO = 7,\n"),
    ]
    assert herd.why(*grown, code=0)["origins"] == []
    origins = herd.why(*grown, WRONG_WOOL)["origins"]
    assert [(origin["frame"], origin["name"]) for origin in origins] == [
        (150, "game->sheep[2].wool")
    ]


def test_on_a_trace_that_matches_it_shows_what_was_touched(herd):
    result = herd.why(("steps += 1;", "steps += 1 + (frame == 77);"), code=0)
    assert result["verdict"] == "match"
    assert [values(origin) for origin in result["origins"]] == [(77, "steps", 77, 78)]


def test_a_value_that_is_only_published_is_traced_to_that_call(herd):
    change = ("row = *herd;", "row = *herd;\n    row.sold += host->frame == 12;")
    (origin,) = herd.why(change)["origins"]
    assert (*values(origin), origin["kind"]) == (12, "market.sold", 0, 1, "published")
    assert writers(origin) == {"game": "report", "baseline": "report"}


@pytest.mark.parametrize(
    ("result", "right", "wrong", "name", "values_of"),
    [
        ("int", "5", "6", "fright()", (5, 6)),
        ("struct { int a; float b, c; }", "{5, 1, 2}", "{5, 1, 3}", "fright().c", (2, 3)),
        ("struct { long a[3]; }", "{{5, 1, 2}}", "{{5, 1, 3}}", "fright().a[2]", (2, 3)),
    ],
)
def test_a_wrong_result_is_found_some_calls_before_it_is_stored(
    retick, root, result, right, wrong, name, values_of
):
    calls = f"""typedef {result} result;
        static result fright(void) {{ result made = {right}; return made; }}
        static int loss(void) {{ result got = fright(); return ((int *)&got)[0] + (got_more); }}
        static inline void scare("""
    more = {"i": "0", "s": "got.c" if "float" in result else "got.a[2]"}[result[0]]
    base = [("static inline void scare(", calls.replace("got_more", more)), ("-= 5", "-= loss()")]
    herd = Game(retick, root, "herd.c", ["-O0", "-g"], base)
    first, second = herd.origins_by_code((f"made = {right}", f"made = {wrong}"))
    assert (*values(first), first["kind"]) == (150, name, *values_of, "returned")
    assert [call["function"] for call in first["writes"][0]["stack"]] == ["fright", "loss"]
    assert second["name"] == "game->sheep[2].wool"


def test_a_wrong_value_behind_a_pointer_parameter_is_found(retick, root):
    calls = """__attribute__((noipa)) static void weigh(int wool, int *loss) { *loss = wool / 70; }
        static int fright(int wool) { int loss; weigh(wool, &loss); return loss; }
        static inline void scare("""
    base = [("static inline void scare(", calls), ("-= 5", "-= fright(sheep->wool)")]
    first = Game(retick, root, "herd.c", base=base).origins_by_code(("/ 70", "/ 60"))[0]
    assert values(first) == (150, "*loss", 5, 6)
    assert writers(first) == {"game": "weigh", "baseline": "weigh"}


# All but ring() and sweep() is inlined into step(), and no value is in memory before wool is.
FAR_CALLS = """static volatile int bells, floors;
    __attribute__((noipa)) static void ring(void) { bells += 1; }
    __attribute__((noipa)) static void sweep(void) { floors += 1; }
    static inline int nerves(const struct sheep *sheep)
    {
        int strain = sheep->wool ^ 21;
        strain += sheep->leader->wool ^ 21;
        return strain / 64 ^ 21;
    }
    static inline int panic(const struct sheep *sheep) { return nerves(sheep) % 16; }
    static inline int loss(const struct sheep *sheep) { return panic(sheep) + 3; }
    static inline void scare("""
WRONG_NERVES = ("leader->wool ^ 21", "leader->wool ^ 221")


@pytest.fixture
def nervous(retick, root):
    base = [
        ("static inline void scare(", FAR_CALLS),
        ("-= 5", "-= loss(sheep)"),
        ("    steps += 1;", "    ring();\n    if (frame == 300)\n        sweep();"),
    ]
    return Game(retick, root, "herd.c", base=base)


def test_a_changed_line_far_from_the_write_comes_first_although_lines_have_moved(nervous):
    moved = ("        int strain =", "\n\n\n        int strain =")
    not_run = ("floors += 1", "floors += 2")
    first, second = nervous.origins_by_code(WRONG_NERVES, moved, not_run)[:2]
    assert (first["kind"], first["matters"], second["kind"]) == ("changed", None, "written")
    assert values(first) == values(second) and first["name"] == "game->sheep[2].wool"

    (write,) = first["writes"]
    assert (write["build"], write["line"]) == ("game", nervous.line("^ 221"))
    functions = [call["function"] for call in write["stack"]]
    assert functions == ["nerves", "panic", "loss", "scare", "graze", "step"]


def test_among_several_changes_that_ran_the_write_stays_first(nervous):
    first = nervous.origins_by_code(WRONG_NERVES, ("bells += 1", "bells += 2"))[0]
    assert (first["kind"], writers(first)["game"]) == ("written", "scare")
    assert sorted(line["function"] for line in first["changed"]) == ["nerves", "ring"]


def test_a_changed_line_beside_the_write_is_added_to_it(retick, nervous):
    change = ("panic(sheep) + 3", "panic(sheep) ^ 77")
    (origin,) = nervous.origins_by_code(change)
    assert (origin["kind"], origin["changed"][0]["line"]) == ("written", nervous.line("^ 77"))
    text = retick("why", *nervous.arguments(change), code=1).stdout
    assert "changed code ran in loss (herd.c:" in text and "panic(sheep) ^ 77" in text


def test_a_call_that_has_gone_is_found_in_the_baseline(retick, root):
    calls = """__attribute__((noipa)) static void bite(struct sheep *sheep) { sheep->wool -= 5; }
        __attribute__((noipa)) static void chase(struct sheep *sheep) { bite(sheep), steps++; }
        static inline void scare("""
    base = [("sheep->wool -= 5;", "chase(sheep);"), ("static inline void scare(", calls)]
    herd = Game(retick, root, "herd.c", base=[*base, ("steps++", "scratch[0] = scratch[0]")])
    line = herd.line("chase(sheep);")
    first, second = herd.origins_by_code(("chase(sheep);", ";"))[:2]
    assert (writers(first), first["writes"][0]["line"]) == ({"baseline": "scare"}, line)
    assert writers(second) == {"baseline": "bite"}


def test_a_crash_is_traced_to_a_changed_line_of_its_frame(retick, root):
    crash = ("sheep->wool -= 5;", "if (loss(sheep) != 6) *(volatile int *)8 = 1;")
    base = [("static inline void scare(", FAR_CALLS), crash, ("% 16", "% 2 * 3")]
    herd = Game(retick, root, "herd.c", base=[*base, ("/ 64 ^ 21", "/ 4096 ^ 21")])
    first, second = herd.origins_by_code(("/ 4096 ^ 21", "/ 4096 ^ 20"))
    assert (first["frame"], first["writes"][0]["line"]) == (150, herd.line("^ 20"))
    assert (second["kind"], writers(second)) == ("fault", {"game": "scare"})


def test_a_trial_that_never_ends_is_given_up_even_without_a_timeout(retick, root):
    spin = (
        "    steps += 1;",
        "    if (frame == 8) steps = 7;\n    while (frame == 9 && steps != 7) {}",
    )
    herd = Game(retick, root, "herd.c", base=[spin])
    arguments = herd.arguments(("= 7", "= 8"), WRONG_WOOL)
    origins = retick.json("why", *arguments, "--timeout", 0, code=1)["origins"]
    assert origins[0]["name"] == "game->sheep[2].wool"


@pytest.mark.parametrize(
    ("link", "name"),
    [
        ("next", "pen->next{39 times}->value"),
        ("ends[i % 2]", "pen->ends[0]->ends[1]->{35 more}->ends[1]->ends[0]->value"),
    ],
)
def test_a_long_path_through_the_games_own_allocator_is_cut_short(retick, root, link, name):
    # Every tenth node has a twin right behind it, so that the two look like an array.
    nodes = f"""static struct node {{ struct node *next, *ends[2], *twin; long value; }} *volatile pen;
        static struct node *fence(void) {{
            char *pool = calloc(1, 10001);
            struct node *node = pen = (struct node *)(pool + 64);
            for (int i = 0; i < 39; i++) {{
                node[1].twin = i % 10 == 5 ? node : NULL;
                node = node->{link} = (struct node *)((char *)node + 200);
            }}
            return node;
        }}
        static void *create("""
    base = [
        ("static void *create(", nodes),
        ("    return herd;", "fence()->value = 1; return herd;"),
    ]
    herd = Game(retick, root, "herd.c", base=base, frames=2)
    assert herd.why(("value = 1", "value = 2"), code=0)["origins"][0]["name"] == name


def test_a_broken_rule_is_traced_to_its_call_of_fail(herd):
    (origin,) = herd.why(("    steps += 1;", 'if (frame == 9) host->fail(host, "no"); steps++;'))[
        "origins"
    ]
    assert (origin["frame"], origin["writes"][0]["line"]) == (9, herd.line("host->fail"))


def test_a_crash_is_traced_to_the_pointer_or_else_to_its_line(herd):
    result = herd.why(("sheep->mood = SCARED;", "sheep->mood = SCARED, sheep->leader = NULL;"))
    assert result["verdict"] == "crashed"
    assert values(result["origins"][0]) == (150, "game->sheep[2].leader", "&game->sheep[0]", "NULL")

    (origin,) = herd.why(("sheep->wool -= 5;", "*(volatile int *)8 = 1;"))["origins"]
    assert (origin["frame"], origin["kind"]) == (150, "fault")
    assert origin["writes"][0]["line"] == herd.line("(volatile int *)8")


def test_without_debug_information_it_gives_the_block_and_the_function(retick, root):
    result = Game(retick, root, "herd.c", ["-O0"]).why(WRONG_WOOL)
    (origin,) = result["origins"]
    assert origin["frame"] == 150 and origin["name"].endswith("+ 64 bytes")
    assert writers(origin) == {"game": "scare", "baseline": "scare"}
    assert "-g" in result["origin_notes"][0]


@pytest.fixture
def refuse(compile_game, monkeypatch):
    """Has retick call these functions in place of the C library's."""

    def preload(functions):
        monkeypatch.setenv("LD_PRELOAD", str(compile_game(f"#include <errno.h>\n{functions}")))
        monkeypatch.setenv("ASAN_OPTIONS", "verify_asan_link_order=0")

    return preload


def test_without_ptrace_it_gives_the_frame_and_the_value(herd, refuse):
    arguments = herd.arguments(WRONG_WOOL)
    refuse("long ptrace() { errno = EPERM; return -1; }")
    result = herd.retick.json("why", *arguments, code=1)
    assert [(each["frame"], each["name"], each["writes"]) for each in result["origins"]] == [
        (150, "game->sheep[2].wool", [])
    ]
    assert "ptrace" in result["origin_notes"][0]


def test_where_memory_cannot_be_read_it_gives_the_verdict_and_says_why(herd, refuse):
    arguments = herd.arguments(WRONG_WOOL)
    refuse("""char *strstr();
        int openat();
        int open64(const char *path, int flags, int mode) {
            return strstr(path, "/proc/") && strstr(path, "/mem") ? errno = EACCES, -1
                                                                  : openat(-100, path, flags, mode);
        }""")
    result = herd.retick.json("why", *arguments, code=1)
    assert (result["traces"][0]["first"]["frame"], result["origins"]) == (400, [])
    assert "cannot read the game's memory: Permission denied" in result["origin_notes"][0]


@pytest.mark.parametrize(
    ("change", "frame", "name", "function"),
    [
        (WRONG_NERVES, 150, "game->sheep[2].wool", "nerves"),
        (("hay = 900", "hay = 901"), 0, "game->barn->hay", "create"),
    ],
)
def test_it_needs_no_fixed_addresses(nervous, refuse, change, frame, name, function):
    refuse("int personality() { errno = EPERM; return -1; }")
    first = nervous.origins_by_code(change)[0]
    assert (first["frame"], first["name"], writers(first)["game"]) == (frame, name, function)


def test_what_a_lock_holds_is_no_difference(retick, root):
    lock = "static pthread_mutex_t lock; if (frame == 0) pthread_mutex_lock(&lock);"
    base = [
        ("#include <stdlib.h>", "#include <pthread.h>\n#include <stdlib.h>"),
        ("steps += 1;", lock),
    ]
    herd = Game(retick, root, "herd.c", base=base, frames=5)
    assert herd.why(("frame == 0", "frame == 2"), code=0)["origins"] == []


def test_a_game_with_a_thread_is_replayed_and_its_thread_is_watched(retick, root):
    helper = """#include <pthread.h>
        #include <semaphore.h>
        static sem_t asked, done;
        static struct sheep *volatile victim;
        static void *dog(void *unused) { for (;;) { sem_wait(&asked); scare(victim); sem_post(&done); } }
        static void graze("""
    start = (
        "sem_init(&asked, 0, 0); sem_init(&done, 0, 0); pthread_create(&(pthread_t){0}, 0, dog, 0);"
    )
    base = [
        ("static void graze(", helper),
        ("scare(&herd->sheep[2]);", "victim = herd->sheep + 2, sem_post(&asked), sem_wait(&done);"),
        ("    steps += 1;", f"if (frame == 1) {{ {start} }}"),
    ]
    origin = Game(retick, root, "herd.c", base=base).why(WRONG_WOOL)["origins"][0]
    assert [call["function"] for call in origin["writes"][0]["stack"]] == ["scare", "dog"]


@pytest.mark.usefixtures("plain_build")
def test_a_game_in_cpp_gets_readable_names(retick, root):
    horde = Game(retick, root, "horde.cpp", frames=100)

    def first(old, new):
        origin = horde.why((old, new))["origins"][0]
        assert origin["writes"][0]["line"] == horde.line(new)
        return *values(origin), origin["writes"][0]["function"]

    step = "horde::Game::step"
    assert first("arrows -= 1", "arrows -= 2") == (
        (30, "game->monsters[0]->arrows", 49, 48, "horde::Archer::act")
    )
    assert first("+= 100", "+= 100 + (host->frame == 50)") == (
        (50, "game->bounties[...].second", 100, 101, step)
    )
    longer = "waves.push_back(7), host->frame == 40 ? waves.push_back(7) : void()"
    assert first("waves.push_back(7)", longer) == (40, "game->waves.size()", 2, 3, step)


@pytest.mark.skipif(not shutil.which("gdb"), reason="gdb is not installed")
@pytest.mark.parametrize(
    ("change", "text"),
    [(WRONG_WOOL, "-= 6"), (("steps += 1;", "steps += 1 + (frame == 9);"), "steps += 1 +")],
)
def test_debug_stops_at_the_write(retick, root, monkeypatch, change, text):
    monkeypatch.setenv("ASAN_OPTIONS", "detect_leaks=0")
    herd = Game(retick, root, "herd.c", ["-O0", "-g"])
    output = retick("debug", *herd.arguments(change), input="backtrace\n").stdout
    assert "New value" in output and f"Line {herd.line(text)} of " in output


@pytest.mark.skipif(not shutil.which("gdb"), reason="gdb is not installed")
def test_debug_stops_at_the_write_that_a_changed_line_leads_to(retick, nervous, monkeypatch):
    monkeypatch.setenv("ASAN_OPTIONS", "detect_leaks=0")
    assert "New value" in retick("debug", *nervous.arguments(WRONG_NERVES), input="").stdout
