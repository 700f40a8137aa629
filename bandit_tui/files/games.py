"""Finds a game by its name, its file or its code."""

from dataclasses import replace
from datetime import date
from pathlib import Path

from bandit_tui.errors import unknown
from bandit_tui.files.experiments import presets, read_experiment
from bandit_tui.play.challenge import decode, looks_like_code
from bandit_tui.play.daily import DAILY, daily_seed, day_of
from bandit_tui.play.game import Game
from bandit_tui.play.result_code import decode_result, looks_like_result
from bandit_tui.play.rules import Rules, fresh_seed
from bandit_tui.testbed.experiment import Experiment

DEFAULT_GAME = "quick"


def find_game(name: str | None = None) -> Experiment:
    """On a fresh seed, unless a code, a file or today's date gives one."""
    name, games = name or DEFAULT_GAME, presets("games")
    if name.lower() in games:
        return replace(games[name.lower()], seed=fresh_seed())
    if name.lower() == DAILY:
        return daily_game(date.today())
    if Path(name).suffix.lower() == ".toml":
        return read_experiment(Path(name), seed=fresh_seed())
    if looks_like_result(name):
        return _titled(decode_result(name).rules.setup)
    if not looks_like_code(name):
        raise unknown("game", name, [*games, DAILY])
    return _titled(decode(name))


def find_result(name: str | None) -> Game | None:
    """The finished game, if this is a result code."""
    if not name or name.lower().endswith(".toml") or not looks_like_result(name):
        return None
    coded = decode_result(name)
    game = Game(Rules(_titled(coded.rules.setup)), coded.arms)
    game.assisted = coded.assisted
    return game


def new_game(name: str | None) -> Game:
    """A result code sets its score to beat."""
    if not (friend := find_result(name)):
        return Game(Rules(find_game(name)))
    game = Game(friend.rules)
    game.challenged_by(friend.arms)
    return game


def daily_game(day: date) -> Experiment:
    return replace(presets("games")[DEFAULT_GAME], seed=daily_seed(day), title=f"Daily {day}")


def daily_date(setup: Experiment) -> date | None:
    """The day whose machine this is, if any."""
    day = day_of(setup.seed)
    return day if day and makeup(daily_game(day)) == makeup(setup) else None


def makeup(setup: Experiment) -> tuple[object, ...]:
    """Equal for the same machine and opponents."""
    return setup.environment, setup.agents, setup.steps, setup.seed


def _titled(setup: Experiment) -> Experiment:
    if day := daily_date(setup):
        return daily_game(day)
    known = (replace(game, seed=setup.seed) for game in presets("games").values())
    alike = (game for game in known if makeup(game) == makeup(setup))
    return next(alike, replace(setup, title="Challenge"))
