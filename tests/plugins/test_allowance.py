"""An allowance stops users' code that takes too much, and names its line."""

from pathlib import Path

import psutil
import pytest

from bandit_tui import InputError
from bandit_tui.plugins.loading import catalog_with
from bandit_tui.workers import allowance
from bandit_tui.workers.allowance import Allowance
from tests.support import wait_until


def failure(line, seconds=0.2):
    Path("é.py").write_text(f"import os, subprocess, time\n{line}\n")
    with Allowance(seconds, megabytes=200), pytest.raises(InputError) as raised:
        catalog_with([Path("é.py")])
    return str(raised.value)


def test_a_call_that_never_returns_to_python_is_stopped_at_its_line():
    assert failure("sum(range(10**15))").startswith("é.py, line 2: it went over the time limit")


def test_sleeping_is_no_way_round_it(monkeypatch):
    monkeypatch.setattr(allowance, "CLOCK_FACTOR", 1)
    monkeypatch.setattr(allowance, "LEAST_WAIT", 0)
    assert failure("time.sleep(1000)").startswith("é.py, line 2: it slept or waited")


def test_a_crash_names_its_line():
    crash = "import ctypes, resource; resource.setrlimit(resource.RLIMIT_CORE, (0, 0)); "
    assert failure(crash + "ctypes.string_at(0)", 30) == (
        "é.py, line 2: its process was ended by signal 11."
    )


def test_processes_that_it_started_end_with_it():
    failure("open('pid', 'w').write(str(subprocess.Popen(['sleep', '100']).pid))", 30)
    pid = int(Path("pid").read_text())

    def ended():
        try:
            return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    assert wait_until(ended)
