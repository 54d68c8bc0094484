"""Whom the live page's server answers, and what it takes from them."""

import re
from pathlib import Path

import pytest
from daemons import wait_until
from live_pages import BINARY, Closed

FORBIDDEN, UNAVAILABLE = 403, 503
POLICY_VIOLATION, TOO_LARGE = 1008, 1009


@pytest.fixture
def served(serve, toy):
    return serve("play", toy(), "-o", "run.rtk")


def test_it_listens_on_loopback_alone(served):
    folder = Path(f"/proc/{served.process.pid}")
    own = {str(link.readlink()) for link in (folder / "fd").iterdir()}
    tables = [folder / "net" / name for name in ("tcp", "tcp6", "udp", "udp6")]
    lines = [line.split() for t in tables if t.exists() for line in t.read_text().splitlines()[1:]]
    bound = [line[1] for line in lines if f"socket:[{line[9]}]" in own]
    assert bound == [f"0100007F:{served.port:04X}"]


def test_each_run_has_a_token_of_its_own(served, serve, toy):
    other = serve("play", toy(), "-o", "other.rtk")
    assert re.fullmatch("/[0-9a-f]{32}", served.path) and other.path != served.path
    assert served.request(other.path)[0] == served.upgrade(other.path)[0] == FORBIDDEN


def test_the_page_is_neither_kept_nor_framed_nor_told_of(served):
    code, head, tab = served.request()
    assert code == 200
    for header in ("cache-control: no-store", "x-frame-options: deny", "policy: no-referrer"):
        assert header in head
    page = tab.take(int(re.search(r"content-length: (\d+)", head)[1])).decode()
    assert "default-src 'none'" in page and page.rstrip().endswith("</html>")


def test_no_other_path_is_served(served):
    token = served.path
    for path in ["/", "/run.rtk", token[:-1], f"{token}0", f"{token}/run.rtk", "/../run.rtk"]:
        assert served.request(path)[0] == served.upgrade(path)[0] == FORBIDDEN, path
    assert served.request(method="POST", Content_Length=0)[0] == FORBIDDEN
    assert served.request("/" + "a" * 10_000)[0] not in (200, 101)
    assert served.tab().frame == 0


def test_the_host_must_be_this_machine(served):
    for host in [None, "example.test", f"example.test:{served.port}", "127.0.0.1", "127.0.0.1:1"]:
        assert served.request(Host=host)[0] == FORBIDDEN, host
        assert served.upgrade(Host=host, Origin=f"http://{host}")[0] == FORBIDDEN, host

    local = f"localhost:{served.port}"
    assert served.upgrade(Host=local, Origin=f"http://{local}")[0] == 101


def test_the_origin_must_be_the_page(served):
    ours = f"http://{served.host}"
    for origin in ["null", "http://example.test", f"{ours}.example.test", "http://127.0.0.1:1"]:
        assert served.request(Origin=origin)[0] == served.upgrade(Origin=origin)[0] == FORBIDDEN
    assert served.upgrade(Origin=None)[0] == FORBIDDEN
    assert served.upgrade(Upgrade="h2c")[0] == FORBIDDEN


def test_a_bad_message_closes_its_tab_and_no_other(served):
    good = served.tab()
    messages = [b"", b"step", b"[]", b'["jump"]', b'["step", 1]', b'["key", 999, 1]', b'["key", 0]']
    messages += [b'["key", 0, 1.5]', b'["seek", -1]', b'["seek", 0.5]', b'["speed", 0]', b"\xff"]
    for message, code in [*((m, POLICY_VIOLATION) for m in messages), (b" " * 257, TOO_LARGE)]:
        tab = served.tab()
        tab.send(message, BINARY)
        with pytest.raises(Closed) as closed:
            tab.receive()
        assert closed.value.args == (code,), message
        tab.close()

    good.send(b'["st', final=False)
    good.send(b'ep"]' + b" " * 248, opcode=0)
    good.until(lambda: good.frame == 1)


def test_a_ninth_tab_is_refused_until_one_closes(served):
    tabs = [served.tab() for _ in range(8)]
    assert served.upgrade()[0] == UNAVAILABLE
    tabs[0].close()
    wait_until(lambda: served.upgrade()[0] == 101)


def test_a_port_that_is_taken_is_an_error_and_leaves_no_trace(retick, toy, served):
    result = retick("play", toy(), "-o", "other.rtk", "--port", served.port, code=2)
    assert f"cannot listen at {served.host}" in result.stderr
    assert not (retick.folder / "other.rtk").exists()
