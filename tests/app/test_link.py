"""Where the link's speed cannot be seen, even the frames that keys ask for keep to the budget."""

from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from bandit_tui.ui.terminal.link import BYTES_A_SECOND, Link


@pytest.mark.parametrize("names", [("TMUX", "SSH_CONNECTION"), ("TMUX",), ("SSH_CONNECTION",)])
async def test_a_held_key_is_held_back_only_in_tmux_over_ssh(names, monkeypatch):
    for name in ("TMUX", "STY", "SSH_CONNECTION"):
        monkeypatch.delenv(name, raising=False)
    for name in names:
        monkeypatch.setenv(name, "set")
    holds = []

    @contextmanager
    def batch_update():
        holds.append(True)
        yield

    wire = SimpleNamespace(written=0, write=len)
    link = Link(SimpleNamespace(batch_update=batch_update), wire)
    monkeypatch.setattr(link, "_answering_until", float("inf"))
    wire.written = BYTES_A_SECOND // 4
    link.frame_painted()
    assert not holds
    wire.written = 100 * BYTES_A_SECOND
    link.frame_painted()
    assert bool(holds) == (len(names) == 2)
