"""Every screen and dialog of Compare, Study and Inspect. `make snapshots` rewrites them."""

from pathlib import Path

import pytest

from tests.app.driver import opened

SCREENS = {
    "help": ["?"],
    "palette": [":", *"the"],
    "add-agent": ["a"],
    "bad-value": ["tab", *"1.5", "enter"],
    "open": ["o"],
    "open-file": ["o", *"file", "enter"],
    "export": ["e"],
    "save": ["e", "enter"],
    "replace": ["e", *"toml", "enter", "enter"],
    "command": ["e", *"command", "enter"],
    "inspect-setup": ["i", "v"],
    "inspect-jump": ["i", "j"],
    "inspect-weights": ["i", "w"],
}


@pytest.mark.parametrize("name", SCREENS)
async def test_dialog_snapshots(name, monkeypatch):
    monkeypatch.delenv("TMUX", raising=False)
    Path("figure-2-2.toml").touch()
    async with opened(changes={"runs": 2, "steps": 10}) as driver:
        await driver.press("]", "]", "r")
        await driver.finished()
        driver.app.clear_notifications()
        await driver.press(*SCREENS[name])
        await driver.snapshot(name)
