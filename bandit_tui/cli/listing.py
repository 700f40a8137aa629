"""`bandit-tui list`: everything that can be named, from the declarations themselves."""

from collections.abc import Iterator, Mapping

from rich.text import Text

from bandit_tui.agents.base import Agent
from bandit_tui.agents.catalog import Catalog
from bandit_tui.charts.layout import side_by_side, wrapped
from bandit_tui.charts.look import Look
from bandit_tui.environments.catalog import ENVIRONMENTS
from bandit_tui.errors import printable
from bandit_tui.files.experiments import presets
from bandit_tui.notation.spec import Component
from bandit_tui.notation.values import write
from bandit_tui.testbed.experiment import Experiment

NAME_WIDTH = 24


def listing(catalog: Catalog, width: int, look: Look) -> Iterator[Text]:
    def row(name: Text, words: str, style: str = "text") -> list[Text]:
        text = wrapped(look.words(printable(words, 400)), width - NAME_WIDTH, look.ink(style))
        return side_by_side([wrapped(name, NAME_WIDTH - 1), text], [NAME_WIDTH, width - NAME_WIDTH])

    def components(kinds: Mapping[str, type[Component]]) -> Iterator[Text]:
        for name, kind in kinds.items():
            yield from row(Text(name, look.ink("accent")), kind.summary())
            for key, parameter in kind.parameters.items():
                if parameter is not Agent.cue:
                    default = "" if parameter.default is None else f"={write(parameter.default)}"
                    yield from row(Text(f"  {key}{default}"), parameter.help, "muted")
            if issubclass(kind, Agent) and kind.source:
                yield from row(Text(), f"From {kind.source}.", "muted")

    def experiments(named: Mapping[str, Experiment]) -> Iterator[Text]:
        for name, experiment in named.items():
            yield from row(Text(name, look.ink("accent")), f"{experiment.title}. {experiment.note}")
            setup = f"{', '.join(experiment.agents)} on {experiment.environment}"
            yield from row(Text(), f"{setup}; {experiment.steps:,} steps", "muted")

    sections = {
        "Agents (-a)": [
            *components(catalog),
            *row(Text("any of them: cue=True"), Agent.cue.help, "muted"),
        ],
        "Environments (-e)": components(ENVIRONMENTS),
        "Presets": experiments(presets()),
        "Games": experiments(presets("games")),
    }
    for title, lines in sections.items():
        yield from (Text(title, "bold"), *lines, Text())
