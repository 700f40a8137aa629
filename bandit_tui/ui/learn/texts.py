"""Lays out the pages of Learn."""

from collections.abc import Mapping

from rich.text import Text

from bandit_tui.charts.layout import Column, side_by_side, table, wrapped
from bandit_tui.charts.look import Look
from bandit_tui.errors import printable
from bandit_tui.learn.lessons import Lesson, lessons
from bandit_tui.notation.parameters import Parameter
from bandit_tui.notation.values import write
from bandit_tui.plugins.loading import Catalog

EASY_WIDTH = 84
WELCOME = (
    "These short lessons follow chapter 2 of Sutton and Barto's *Reinforcement Learning: An "
    "Introduction*, second edition. Each ends with something to try: *enter* opens it, and *esc* "
    "brings you back.\n\n"
    "Press *↓* to begin, *z* for a quiz on everything, or *Z* in a lesson for a quiz on that alone."
)


def prose(text: str, width: int, look: Look) -> list[Text]:
    """Indented paragraphs are equations; words between stars are stressed."""
    lines: list[Text] = []
    for paragraph in look.words(text).strip("\n").split("\n\n"):
        if paragraph.startswith("    "):
            lines += [
                part
                for line in paragraph.splitlines()
                for part in wrapped(line[2:], width, look.ink("accent"))
            ]
        else:
            parts = paragraph.replace("q*", "q\0").split("*")
            stressed = (
                (part.replace("\0", "*"), "bold" if at % 2 else "") for at, part in enumerate(parts)
            )
            lines += wrapped(Text.assemble(*stressed), min(width, EASY_WIDTH))
        lines.append(Text())
    return lines[:-1]


def lesson_lines(lesson: Lesson, width: int, look: Look) -> list[Text]:
    invitation = Text.assemble(
        ("enter", look.ink("accent")), f": {look.words(lesson.invitation)}.", style="bold"
    )
    return [*prose(lesson.text, width, look), Text(), *wrapped(invitation, width)]


def front_page(best: Mapping[str, tuple[int, int]], width: int, look: Look) -> list[Text]:
    names = {"all": "All topics"} | {key: lesson.title for key, lesson in lessons().items()}
    taken = [topic for topic in names if topic in best]
    scores = [Text("You have not taken the quiz yet.", look.ink("muted"))]
    if taken:
        columns = [
            Column("quiz", [look.words(names[topic]) for topic in taken], right=False),
            Column("your best", [Text("{} of {}".format(*best[topic]), "bold") for topic in taken]),
        ]
        scores = table(columns, width, look)
    return [*prose(WELCOME, width, look), Text(), *scores]


def hyperparameters(catalog: Catalog, width: int, look: Look) -> list[Text]:
    """Each one once, with the agents that take it."""
    users: dict[tuple[str, str], tuple[Parameter[object], list[str]]] = {}
    for kind in catalog.values():
        for name, parameter in kind.parameters.items():
            users.setdefault((name, parameter.help), (parameter, []))[1].append(kind.name)
    lines, left = [], 18
    for parameter, agents in users.values():
        heading = Text.assemble(
            (parameter.name, "bold"), " ", (parameter.symbol, look.ink("accent"))
        )
        default = Text(f"= {write(parameter.default)}", look.ink("muted"))
        who = "every agent" if len(agents) == len(catalog) else ", ".join(agents)
        words = wrapped(look.words(printable(parameter.help, 200)), width - left)
        about = [*words, *wrapped(who, width - left, look.ink("muted"))]
        lines += [*side_by_side([[heading, default], about], [left, width - left]), Text()]
    return lines[:-1]
