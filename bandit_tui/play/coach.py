"""What an agent makes of a person's history."""

from bandit_tui.agents.base import Agent
from bandit_tui.core.draws import Draws
from bandit_tui.errors import PluginError
from bandit_tui.loop.history import Follower, History
from bandit_tui.loop.play import play, unrecorded
from bandit_tui.notation.spec import Spec
from bandit_tui.play.machine import Machine, Record
from bandit_tui.plugins.watch import watched

COACH_BLOCK = 1 << 20  # Draws of its own, so that its advice says nothing of the opponents' play.


def follow(spec: Spec[Agent], machine: Machine, record: Record) -> tuple[int, str]:
    """Has an agent learn a person's pulls. Gives its next, and why."""
    history, t = History(record.arms, record.rewards, machine.seen), len(record.arms) + 1
    draws = Draws(machine.rules.setup.seed, COACH_BLOCK)
    with watched(spec, machine.rules.environment, machine.task, draws):
        player = Follower(machine.as_dealt(spec), machine.task, draws, history)
        play(history, [(player, unrecorded)], range(1, t))
        arm = int(player.choose(t, history.observe(t))[0])
        return arm, player.again().why(t, arm)


def advice(machine: Machine, record: Record) -> list[tuple[int | None, str]]:
    """For each opponent, the arm that it would pull next in this unfinished game, and why."""
    picks: list[tuple[int | None, str]] = []
    for opponent in machine.rules.opponents:
        try:
            picks.append(machine.apart(opponent, follow, opponent, machine, record))
        except PluginError as error:
            picks.append((None, str(error)))
    return picks
