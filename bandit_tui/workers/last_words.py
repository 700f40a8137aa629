"""Where a worker was when it died or was stopped, even within a call that blocks its heartbeat."""

import faulthandler
import os
import re
import signal
from pathlib import Path
from typing import NoReturn

from bandit_tui.errors import printable

_FRAME = re.compile(r'File "([^<].*)", line (\d+) in')
_NOT_USERS = f"{Path(__file__).parent.parent}{os.sep}", f"{Path(os.__file__).parent}{os.sep}"


def leave_last_words(pipe: int) -> None:
    """In a worker: from now on a crash, SIGTERM or `os._exit` first writes the stack there."""
    leave, worker = os._exit, os.getpid()

    def traced_exit(status: int) -> NoReturn:
        if os.getpid() == worker:
            faulthandler.dump_traceback(pipe, all_threads=False)
        leave(status)

    os._exit = traced_exit
    faulthandler.enable(pipe, all_threads=False)
    faulthandler.register(signal.SIGTERM, pipe, all_threads=False, chain=True)


def place_in(stack: bytes) -> str:
    """The innermost line of a user's."""
    for file, line in _FRAME.findall(stack.decode("unicode_escape", "replace")):
        if is_users(file):
            return f"{printable(Path(file).name)}, line {line}: "
    return ""


def is_users(file: str) -> bool:
    """Neither ours nor a library's."""
    return not (file.startswith(_NOT_USERS) or re.search("(site|dist)-packages", file))
