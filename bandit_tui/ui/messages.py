"""What screens ask of each other. None imports another: it posts a message, and the app routes."""

from dataclasses import dataclass

from textual.message import Message

from bandit_tui.testbed.experiment import Experiment
from bandit_tui.testbed.result import Result
from bandit_tui.ui.setup.state import Setup


class Request(Message, bubble=False):
    """What a screen is handed when `Go` shows it."""


@dataclass
class Go(Message):
    mode: str
    request: Request | None = None
    back: bool = False
    """Escape returns to the screen that was showing."""


class GoBack(Message):
    pass


@dataclass
class OpenExperiment(Message):
    """In Compare or in Study, whichever suits it. A result is shown without being run again."""

    opened: Experiment | Result
    back: bool = False


@dataclass
class RunAction(Request):
    action: str


@dataclass
class LoadSetup(Request):
    setup: Setup
    selected: int


@dataclass
class StudyAgents(Request):
    setup: Setup
    selected: int


@dataclass
class ShowResult(Request):
    result: Result


@dataclass
class InspectAgent(Request):
    experiment: Experiment
    """With one agent."""
    pulls: str = ""
    """Typed arms and rewards to begin with."""


@dataclass
class PlayNamed(Request):
    name: str
    """Of a game, or a challenge code."""


@dataclass
class PlaySetup(Request):
    setup: Setup


@dataclass
class ShowLesson(Request):
    topic: str


@dataclass
class TakeQuiz(Request):
    topic: str


class PluginsReloaded(Request):
    """Sent to every screen: the app's catalog has new versions of the user's code."""
