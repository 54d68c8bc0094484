"""npm's msgpack-rpc-lite, which .ci/socket installs into the build folder, drives the daemon."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from daemons import TIMEOUT


def test_a_client_that_shares_no_code_with_ours_steps_queries_and_forks(
    start_daemon, build, retick
):
    modules = build / "socket-client/node_modules"
    if not (shutil.which("node") and modules.is_dir()):
        assert "RETICK_NEEDS_NODE" not in os.environ
        pytest.skip("node or msgpack-rpc-lite is not here; .ci/socket installs them")

    daemon = start_daemon()
    command = ["node", Path(__file__).parent / "node/drive.js", daemon.socket]
    environment = {**os.environ, "NODE_PATH": str(modules)}
    seen = json.loads(subprocess.check_output(command, env=environment, timeout=TIMEOUT))

    assert seen["parent"]["frame"] == 400 and seen["parent"]["values"]["car[0].speed"] > 5
    assert seen["past"] == seen["halfway"]
    assert seen["fork"] == seen["parent"]
    assert seen["table"]["rows"] == [[seen["parent"]["values"]["car[0].speed"]]]
    assert seen["refusal"]["code"] == "no_session"
    retick("verify", daemon.folder)
