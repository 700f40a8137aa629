"""A seeded random walk of keys, clicks, pastes and resizes.

For a long one: MONKEY_EVENTS=10000 MONKEY_SEEDS=5 pytest tests/app/test_monkey.py
"""

import asyncio
import os
import random
from pathlib import Path

import pytest
from textual import events
from textual.geometry import Size

from bandit_tui.cli.template import write_agent
from bandit_tui.testbed import experiment
from tests.app.driver import opened

EVENTS, SEEDS = (
    int(os.environ.get(f"MONKEY_{name}", usual)) for name, usual in (("EVENTS", 600), ("SEEDS", 3))
)
KEYS = [
    *"csiplcsipl",
    *"abdefghjkmnortuvwxyz0123456789ACDEFHLMPRSVWZ!?:,.<>+-[]",
    *["left", "right", "up", "down", "enter", "tab", "escape", "space"] * 5,
    *("pageup", "pagedown", "home", "end", "backspace", "delete", "shift+tab"),
]
PASTES = [
    "0", "1", "3", "1e50", "-1e-50", "1/t", "1/n^2", "[0.2, 0.8]", "[1, [2, 3]]", "{3: [1, 2]}",
    "doubling(1/4, 2)", "9**9**9", "[bold]x[/", "\x1b[2J\x07", "漢字", "arms.csv", "mine", "duel",
    "ucb(c=[1, 2])", "thompson", "bayes", "contextual(arms=3, drift=1)", "bernoulli(arms=2)",
    "theme", "draw",
]  # fmt: skip
SIZES = [(80, 24), (80, 24), (120, 36), (200, 50), (60, 18), (1, 1), (30, 7), (5, 40)]


def mouse(rng, size):
    x, y = rng.randrange(size.width), rng.randrange(size.height)
    kinds = rng.choice(
        [(events.MouseDown, events.MouseUp)] * 3
        + [(events.MouseScrollUp,), (events.MouseScrollDown,)]
    )
    return [kind(None, x, y, 0, 0, 1, False, False, False, x, y) for kind in kinds]


@pytest.mark.parametrize("seed", range(SEEDS))
async def test_nothing_crashes_the_app(seed, home, monkeypatch):
    rng, visited = random.Random(seed), set()
    write_agent(Path("mine.py"))
    Path("arms.csv").write_text("arm,reward\n[b]漢字,1\nB,2.5\nB,0\n")
    # The walk may type any file name, and must not wander out of its folder or quit.
    monkeypatch.setattr(
        "bandit_tui.ui.widgets.files.data_path", lambda name: home / Path(name).name.strip(".")
    )
    monkeypatch.setattr("bandit_tui.ui.app.BanditApp.leave", lambda app, status=0: None)
    monkeypatch.setattr(experiment.SIZES["runs"], "high", 5000)
    async with opened(plugins=(Path("mine.py"),)) as driver:
        app = driver.app
        for count in range(EVENTS):
            roll = rng.random()
            if count % 100 == 0:  # Every screen gets its turn, wherever the walk has led.
                driver.post(*["escape"] * 5, "csipl"[count // 100 % 5])
            elif roll < 0.75:
                driver.post(rng.choice(KEYS))
            elif roll < 0.9:
                for event in mouse(rng, app.size):
                    app.post_message(event)
            elif roll < 0.98:
                app.post_message(events.Paste(rng.choice(PASTES)))
                driver.post("enter")
            else:
                size = Size(*rng.choice(SIZES))
                app._driver._size = size
                app.post_message(events.Resize(size, size))
            await driver.settle()
            await asyncio.sleep(rng.choice([0, 0, 0.02]))
            assert driver.text.replace("\n", "").isprintable()
            visited.add(app.current_mode)
        assert app.is_running
    assert visited >= {"compare", "study", "inspect", "play", "learn"}
