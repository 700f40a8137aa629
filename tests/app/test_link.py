"""Where the link's speed cannot be seen, even the frames that keys ask for keep to the budget."""

import pytest

from bandit_tui.ui.terminal.link import BYTES_A_SECOND, Link


@pytest.mark.parametrize("names", [("TMUX", "SSH_CONNECTION"), ("TMUX",), ("SSH_CONNECTION",)])
async def test_a_held_key_is_held_back_only_in_tmux_over_ssh(names, monkeypatch):
    for name in ("TMUX", "STY", "SSH_CONNECTION"):
        monkeypatch.delenv(name, raising=False)
    for name in names:
        monkeypatch.setenv(name, "set")
    frames = [BYTES_A_SECOND // 4, 100 * BYTES_A_SECOND, 1]
    link = Link(len, lambda: frames.pop(0))
    monkeypatch.setattr(link, "_answering_until", float("inf"))
    for _ in range(3):
        link.send_when_clear()
    assert frames == [1] * (len(names) == 2)
