"""The class's average beside the agents, and the true values once they are revealed."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from rich.text import Text

from bandit_tui.charts.chart import Axis, Chart, Series, covering
from bandit_tui.charts.layout import Column, meter, table
from bandit_tui.charts.look import Look
from bandit_tui.classroom.board import Contestant, Standings
from bandit_tui.core.arrays import Array
from bandit_tui.core.wording import format_number
from bandit_tui.play.machine import Record
from bandit_tui.play.report import percent
from bandit_tui.ui.play.scoreboard import YOUR_COLOUR

CLASS_COLOUR = YOUR_COLOUR
MOST_ROWS = 10


def agent_colour(player: Contestant) -> int | None:
    return player.place and player.place + (player.place >= CLASS_COLOUR)


def averaged(standings: Standings) -> list[Contestant]:
    """An assisted game says little of how people play, so it is left out if any is not."""
    return [person for person in standings.people if not person.assisted] or standings.people


def reward_chart(standings: Standings) -> Chart:
    def running_mean(record: Record) -> Array:
        return np.array(np.cumsum(record.rewards) / np.arange(1, len(record.rewards) + 1))

    return _chart(standings, "Mean reward so far", running_mean)


def regret_chart(standings: Standings) -> Chart:
    chart = _chart(standings, "Total regret", lambda record: np.cumsum(record.regrets))
    return replace(chart, y=replace(chart.y, low=0))


def _chart(standings: Standings, title: str, curve: Callable[[Record], Array]) -> Chart:
    assert standings.machine
    pulls = np.arange(1, standings.machine.task.steps + 1)
    series = [
        Series(agent.name, pulls, curve(agent.record), agent_colour(agent))
        for agent in standings.agents
    ]
    if people := averaged(standings):
        mean = np.mean([curve(person.record) for person in people], axis=0)
        series.append(Series("Class", pulls, mean, CLASS_COLOUR))
    y = covering(title, [line.y for line in series])
    return Chart(title, Axis("pull", 1, len(pulls), whole=True), y, tuple(series), named=True)


def truth_lines(standings: Standings, width: int, look: Look) -> list[Text]:
    """The best arms, or each colour's best, with their share of the class's pulls."""
    machine = standings.machine
    assert machine
    task, values = machine.task, machine.all_values.mean(0)
    counts = np.zeros_like(values)
    for person in averaged(standings):
        np.add.at(counts, (machine.contexts, person.record.arms), 1)
    shares = counts / np.maximum(1, counts.sum(1, keepdims=True))
    if task.contexts > 1:
        rows = list(enumerate(values.argmax(1)))[:MOST_ROWS]
        arms = Column("best arm", [f"{look.colour_name(c)}: {arm + 1}" for c, arm in rows], False)
    else:
        rows = [(0, arm) for arm in np.argsort(-values[0], kind="stable")[:MOST_ROWS]]
        arms = Column("arm", [f"{arm + 1:>3}" for _, arm in rows], right=False)
    chances = task.payouts == (0, 1) and task.two_valued
    steady = (machine.all_values == machine.all_values[0]).all()
    heading = ("chance" if chances else "value") if steady else "average"
    truth = Column(heading, [(percent if chances else format_number)(values[row]) for row in rows])
    bar, ink = max(3, min(width - arms.width - truth.width - 12, 40)), look.curve(CLASS_COLOUR)
    pulls = [meter(shares[row], bar, ink, look) + f" {percent(shares[row]):>4}" for row in rows]
    return table([arms, truth, Column("class's pulls", pulls, right=False)], width, look)
