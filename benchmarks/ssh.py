"""The app through a real OpenSSH server on loopback: python -m benchmarks.ssh

Needs sshd, ssh and tmux. The server takes one throwaway key, and stops at the end.
"""

import getpass
import os
import shlex
import shutil
import socket
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median

from benchmarks.app import LEFT, RIGHT, SIZE, selecting
from benchmarks.timing import heading, row, scratch_home
from tests.support import COMMAND, wait_until
from tests.terminal import Terminal

LOOPBACK = "127.0.0.1"
SLOW_BYTES_A_SECOND = 256_000 / 8


@contextmanager
def server(folder):
    for name in ("host", "user"):
        subprocess.run(
            ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / name], check=True
        )
    with socket.create_server((LOOPBACK, 0)) as spare:
        port = spare.getsockname()[1]
    options = {
        "ListenAddress": f"{LOOPBACK}:{port}",
        "HostKey": folder / "host",
        "AuthorizedKeysFile": folder / "user.pub",
        "PidFile": folder / "pid",
        "StrictModes": "no",
        "AuthenticationMethods": "publickey",
        "UsePAM": "yes",
    }
    words = [word for name, value in options.items() for word in ("-o", f"{name}={value}")]
    with subprocess.Popen([shutil.which("sshd"), "-D", "-f", os.devnull, *words]) as sshd:
        try:
            wait_until((folder / "pid").exists, seconds=5)
            yield port
        finally:
            sshd.terminate()


def throttled(port):
    """The port of a relay, good for one connection, that carries 256 kbit/s each way."""
    listener = socket.create_server((LOOPBACK, 0))

    def carry(source, sink):
        with suppress(OSError):  # Either end may close first.
            while data := source.recv(320):
                time.sleep(len(data) / SLOW_BYTES_A_SECOND)
                sink.sendall(data)

    def relay():
        with (
            listener,
            listener.accept()[0] as near,
            socket.create_connection((LOOPBACK, port)) as far,
        ):
            for end in (near, far):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            threading.Thread(target=carry, args=(far, near), daemon=True).start()
            carry(near, far)

    threading.Thread(target=relay, daemon=True).start()
    return listener.getsockname()[1]


def connect(folder, port, line):
    variables = [f"{name}={folder}" for name in os.environ if name.startswith("XDG_")]
    remote = shlex.join(["env", "LANG=C.UTF-8", *variables, *line])
    options = [
        "-F",
        os.devnull,
        "-i",
        folder / "user",
        "-o",
        f"UserKnownHostsFile={folder / 'known'}",
    ]
    options += ["-o", "StrictHostKeyChecking=accept-new", "-o", "LogLevel=error", "-t", "-p", port]
    return Terminal(*options, f"{getpass.getuser()}@{LOOPBACK}", remote, size=SIZE, program="ssh")


def measure(name, terminal):
    terminal.expect("leader")
    terminal.watch(1.5)
    idle = terminal.watch(3) / 3e3
    terminal.send("r")
    running = terminal.watch(2) / 2e3
    terminal.send("[[r")
    terminal.watch(5)
    keys = selecting(terminal, 30)
    for key in ([LEFT] * 3 + [RIGHT] * 3) * 15 + [RIGHT]:  # An arrow held down for three seconds.
        terminal.send(key)
        terminal.watch(1 / 30)
    released = time.perf_counter()
    caught_up = terminal.expect(lambda text: text.count("● ε-greedy ε=0.2") == 2) - released
    row(name, idle, f"{running:.0f}", f"{median(keys) * 1e3:.0f}", f"{caught_up * 1e3:.0f}")


if __name__ == "__main__":
    with scratch_home() as home, server(folder := Path(home)) as port:
        heading(
            "Over SSH at 120×40",
            "link",
            "idle kB/s",
            "running kB/s",
            "a key while running, ms",
            "after a held key, ms",
        )
        for name, through in (("loopback", port), ("256 kbit/s", throttled(port))):
            with connect(folder, through, [COMMAND]) as terminal:
                measure(name, terminal)
        tmux = ["tmux", "-f", os.devnull, "-S", str(folder / "tmux")]
        try:
            with connect(folder, port, [*tmux, "new", COMMAND]) as terminal:
                terminal.expect("leader")
                terminal.send("\x02d")
                terminal.status()
            with connect(folder, throttled(port), [*tmux, "attach"]) as terminal:
                measure("tmux, reattached at 256 kbit/s", terminal)
        finally:
            subprocess.run([*tmux, "kill-server"], check=False)
