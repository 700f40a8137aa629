"""Agreement with an independent float64 simulator, which played one run at a time."""

import json
import math
from pathlib import Path

import pytest

from bandit_tui.testbed.experiment import MEASURES
from bandit_tui.testbed.optional_curves import OPTIONAL_CURVES
from tests.support import one

ROWS = [
    row
    for name in ("simulated.json", "open.json")
    for row in json.loads(Path(__file__).with_name(name).read_text())
]


@pytest.mark.parametrize("row", ROWS, ids=lambda row: f"{row['agent']} on {row['environment']}")
def test_agrees_with_the_reference(row):
    runs = 4000 if row["steps"] <= 1000 and "linear" not in row["environment"] else 1000
    charts = [name for name in OPTIONAL_CURVES if any(name in at for at in row["at_step"].values())]
    sizes = {"runs": runs, "steps": row["steps"], "seed": 11}
    result = one(row["agent"], row["environment"], charts=charts, **sizes)
    pairs = [(result.summary[measure].mean, row[measure]) for measure in MEASURES]
    for step, curves in row["at_step"].items():
        for name, known in curves.items():
            ours = result.curves[name][..., int(step) - 1]
            pairs += zip(ours, known, strict=True) if name == "arms" else [(ours, known)]
    for ours, known in pairs:
        # A pull that the reference never saw has no sd there, so it takes that of our own share.
        sd = known["sd"] or math.sqrt(max(ours * (1 - ours), 0) * (known["mean"] == 0))
        margin = 0.00002 + 4.5 * sd * math.sqrt(1 / row["runs"] + 1 / runs)
        assert ours == pytest.approx(known["mean"], abs=margin)
    spread = result.summary["mean_reward"].se * math.sqrt(runs)
    assert spread == pytest.approx(row["mean_reward"]["sd"], rel=0.15)
