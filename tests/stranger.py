"""Run code as someone would who has neither edgewise nor Numba, and who can reach nothing beyond loopback."""

import os
import subprocess
import sys

LOOPBACK_ONLY = """
import socket, sys

is_guarding = True

def refuse_other_hosts(event, arguments):
    if is_guarding and event == "socket.getaddrinfo" and arguments[0] not in ("127.0.0.1", "localhost"):
        raise socket.gaierror(f"the tests stay on loopback, and do not look up {arguments[0]}")

sys.addaudithook(refuse_other_hosts)
"""
_WITHOUT_THE_PACKAGE = """
sys.modules.update(edgewise=None, numba=None)
"""


def run_python(code, folder, *, with_package=False, stdin=None, **variables):
    """Returns the standard output. The caches are empty."""
    kept = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    environment = kept | {"HF_HOME": str(folder / "stranger"), **variables}
    command = [sys.executable, "-c", LOOPBACK_ONLY + ("" if with_package else _WITHOUT_THE_PACKAGE) + code]
    done = subprocess.run(command, input=stdin, capture_output=True, text=True, cwd=folder, env=environment)
    assert done.returncode == 0, done.stderr[-3000:]
    return done.stdout
