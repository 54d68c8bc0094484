import csv
import io

NASTY = r"""=<\"\x1b\xff,"""


def test_a_held_channel_is_written_when_it_changes_and_where_the_dump_begins(retick, toy):
    trace = retick.record(toy(), "--frames", 700)
    rows = retick.rows(trace, "wall[1]", frames="100..700")
    assert [row["frame"] for row in rows] == [100, 300, 600]
    assert rows[-1] == {"frame": 600, "channel": "wall", "$empty": True}


def test_values_are_written_so_that_they_read_back(retick, toy):
    game = toy(
        on_publish="""balls[0].position[0] = 0.1f; balls[0].position[1] = -INFINITY;
        balls[0].position[2] = -0.0f; balls[0].speed = NAN; balls[0].score = (1LL << 53) + 1;"""
    )
    trace = retick.record(game, "--frames", 0)
    assert retick("dump", trace, "--only", "ball[0]", "--json").stdout == (
        '{"frame":0,"channel":"ball","id":0,"position":[0.1,"-inf",-0.0],"rotation":[0,0,0,1],'
        '"state":"rolling","speed":"nan","alive":true,"name":"calm","score":"9007199254740993"}\n'
    )


def test_a_games_text_stays_text_in_every_format(retick, toy):
    trace = retick.record(toy(on_publish=f'strcpy(balls[0].name, "{NASTY}");'), "--frames", 0)
    assert retick.rows(trace, "ball[0].name")[0]["name"] == '=<"\x1b\ufffd,'
    assert r'=<"\x1b\xff,' in retick("dump", trace).stdout

    text = retick("dump", trace, "--only", "ball[0].name", "--format", "csv").stdout
    assert list(csv.reader(io.StringIO(text))) == [
        ["frame", "channel", "id", "name"],
        ["0", "ball", "0", "'=<\"\\x1b\ufffd,"],
    ]


def test_csv_gives_each_value_of_an_array_a_column(retick, toy):
    trace = retick.record(toy(), "--frames", 49)
    only = ("--only", "ball[2].position[1]", "--only", "bounce")
    assert retick("dump", trace, *only, "--frames", "49", "--format", "csv").stdout == (
        "frame,channel,id,position[1],strength\n49,ball,2,-24.5,\n49,bounce,,,49\n"
    )


def test_what_cannot_be_dumped_is_explained(retick, toy):
    trace = retick.record(toy(), "--frames", 10, "--lean")
    assert "holds only inputs" in retick("dump", trace, "--only", "ball", code=2).stderr
    assert "did you mean controls?" in retick("dump", trace, "--only", "contrls", code=2).stderr
    assert "the last is 10" in retick("dump", trace, "--frames", "11..20", code=2).stderr
