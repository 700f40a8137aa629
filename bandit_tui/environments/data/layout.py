"""Decides which shape a table has, or asks."""

import re
from dataclasses import dataclass
from typing import Literal, TypeAlias

from bandit_tui.core.wording import listed
from bandit_tui.environments.data.cells import is_total
from bandit_tui.environments.data.columns import Sample, look_like_arms, samples_of
from bandit_tui.environments.data.keywords import OPEN, ROLES, Question, items, usual_role
from bandit_tui.environments.data.sheet import Sheet
from bandit_tui.errors import InputError, printable
from bandit_tui.notation.values import Value

Shape: TypeAlias = Literal["chances", "counts", "log", "table"]
Roles: TypeAlias = dict[str, int]

NEEDS: dict[Shape, tuple[str, ...]] = {
    "log": ("reward",),
    "counts": ("successes", "trials"),
    "chances": ("chance",),
}
MEANINGS: dict[Shape, str] = {
    "log": "A row is a pull",
    "counts": "A row has an arm's counts",
    "chances": "A row has an arm's chance",
    "table": "A column is an arm",
}
_REMARKS = re.compile(r"(?i)(note|comment|remark)s?")


@dataclass(frozen=True)
class Layout:
    shape: Shape
    values: list[int]
    """The columns of numbers, in the order of NEEDS, or one for each arm."""
    names: int | None = None


def find_layout(sheet: Sheet) -> Layout:
    """Keywords come first, then columns titled as a keyword, then those with a usual title."""
    if not sheet.sample:
        raise InputError(f"{sheet.name} has no rows under line {sheet.start}. Add the data.")
    given, samples = sheet.given, samples_of(sheet)
    named = {role: sheet.column(name) for role, name in given.roles.items()}
    if len(set(named.values())) < len(named):
        raise InputError("Two keywords name the same column. Give each its own.")
    if given.table or given.columns or given.ordered:
        if named:
            raise InputError(
                f"table, columns and ordered are for a column an arm. Omit them, or {min(named)}."
            )
        return _table(sheet, samples)
    asked = [shape for shape, needs in NEEDS.items() if set(needs) & set(named)]
    if len(asked) > 1:
        raise InputError("Give reward, or successes and trials, or chance: each is another shape.")

    titled = {role: found[0] for role in ROLES if len(found := sheet.find(role)) == 1}
    exact = {role: at for role, at in titled.items() if at not in named.values()} | named
    roles = exact if given.first_rules else _usual_roles(samples, exact) | exact
    shapes = asked or _shapes(exact) or _shapes(roles)
    if len(shapes) == 1 and shapes[0] in _shapes(roles):
        values = [roles[role] for role in NEEDS[shapes[0]]]
        if "arm" in exact or shapes == ["log"]:
            return Layout(shapes[0], values, roles["arm"])
        return Layout(shapes[0], values, _names(sheet, samples, values, roles.get("arm")))
    if not shapes and not named:
        if len(samples) == 1:
            return Layout("chances", [samples[0].at])
        arms = [s for s in samples if given.first_rules or not _REMARKS.fullmatch(s.title)]
        if given.first_rules or (sheet.header and look_like_arms(arms)):
            return Layout("table", [sample.at for sample in arms])
    raise _what_it_holds(sheet, samples, roles, shapes)


def _shapes(roles: Roles) -> list[Shape]:
    """Those that have all their columns."""
    whole = [shape for shape, needs in NEEDS.items() if set(needs) <= set(roles)]
    return [shape for shape in whole if shape != "log" or "arm" in roles]


def _usual_roles(samples: list[Sample], known: Roles) -> Roles:
    """Each role for which exactly one column has a usual title."""
    found: dict[str, list[int]] = {}
    for sample in samples:
        role = usual_role(sample.title, sample.binary)
        if role and sample.at not in known.values():
            found.setdefault(role, []).append(sample.at)
    return {role: columns[0] for role, columns in found.items() if len(columns) == 1}


def _names(sheet: Sheet, samples: list[Sample], values: list[int], usual: int | None) -> int | None:
    """For a row an arm: the column with a usual title, or with a different text in every row."""
    labels = [s for s in samples if s.at not in values and s.cells and s.whole]
    if not sheet.given.first_rules:
        labels = [s for s in labels if not s.constant]
        undated = [s for s in labels if not s.dates]
        labels = undated if any(s.is_text or s.at == usual for s in undated) else labels
    distinct = [s.at for s in labels if s.is_text and not s.repeats]
    repeating = [s.at for s in labels if s.repeats]
    if usual is not None and (usual in distinct or not distinct):
        return usual
    if distinct and usual not in repeating:
        return distinct[0]
    if not repeating:
        return None
    if len(labels) == 1 and labels[0].is_text:
        return labels[0].at
    doubt = f"Which column of {sheet.name} names the arms? {_inventory(samples)}"
    raise Question(doubt, sheet.given, {"Name it": {"arm": OPEN}})


def _table(sheet: Sheet, samples: list[Sample]) -> Layout:
    given = sheet.given
    if given.columns:
        chosen = [at for item in items(given.columns) for at in _span(sheet, item)]
        if not chosen or len(set(chosen)) < len(chosen):
            raise InputError('columns must name each arm once, as in "a, b, c" or "2-40".')
        return Layout("table", chosen)
    arms = [s.at for s in samples if not s.is_text and (given.first_rules or not is_total(s.title))]
    if not arms:
        raise InputError(f"A column an arm needs numbers. {_inventory(samples)}")
    if not sheet.header and given.header is None:
        raise Question(
            f"Does line {sheet.start} of {sheet.name} hold the arms' names?",
            given,
            {"It holds names": {"header": True}, "It holds rewards": {"header": False}},
        )
    return Layout("table", arms)


def _span(sheet: Sheet, item: str) -> range:
    ends = re.fullmatch(r"(\d+) ?[-–] ?(\d+)", item)
    first, last = ends.groups() if ends and item not in sheet.header else (item, item)
    return range(sheet.column(first), sheet.column(last) + 1)


def _what_it_holds(
    sheet: Sheet, samples: list[Sample], roles: Roles, shapes: list[Shape]
) -> InputError:
    """Columns are filled in only where no others could be meant."""
    doubt = f"Say what {sheet.name} holds. {_inventory(samples)}"
    texts = [s for s in samples if s.is_text and not s.dates and not s.constant]
    numbers = [s for s in samples if not s.is_text and s.at != roles.get("arm")]
    if texts and {"successes", "trials"} <= {usual_role(cell) for cell in texts[0].cells}:
        return InputError(f"{sheet.name} has its counts in rows. Transpose it, to a row an arm.")
    if not (texts or roles) and look_like_arms(numbers):
        return Question(doubt, sheet.given, {MEANINGS["table"]: {"table": True}})
    texts = [s for s in texts if s.at == roles.get("arm", s.at)]
    if len(texts) == 1:
        roles = {"arm": texts[0].at} | roles
        shape, only = _only_reading(texts[0], numbers)
        if only and only | roles == roles | only and shape in (shapes or NEEDS):
            shapes, roles = [shape], roles | only
    answers: dict[str, dict[str, Value]] = {
        MEANINGS[shape]: {
            role: sheet.reference(roles[role]) if role in roles else OPEN
            for role in ("arm", *NEEDS[shape])
        }
        for shape in shapes or NEEDS
    }
    if not (shapes or sheet.given.roles):
        answers[MEANINGS["table"]] = {"columns": OPEN}
        doubt += " If every column of numbers is an arm, add table=True."
    return Question(doubt, sheet.given, answers)


def _only_reading(arm: Sample, numbers: list[Sample]) -> tuple[Shape, Roles]:
    """The roles of the columns beside the arms' names, if they are so few as to leave no choice."""
    if any(not s.numbers or re.search(r"(\b|_)id$", s.title.lower()) for s in numbers):
        return "log", {}
    if len(numbers) == 1 and arm.repeats:
        return "log", {"reward": numbers[0].at}
    if len(numbers) == 1 and all(0 <= value <= 1 for value in numbers[0].numbers):
        return "chances", {"chance": numbers[0].at}
    if len(numbers) == 2 and not arm.repeats and all(s.whole for s in numbers):
        fewer, more = sorted(numbers, key=lambda sample: sum(sample.numbers))
        return "counts", {"successes": fewer.at, "trials": more.at}
    return "log", {}


def _inventory(samples: list[Sample]) -> str:
    numbers = [printable(s.title, 30) for s in samples if not s.is_text]
    texts = [printable(s.title, 30) for s in samples if s.is_text]
    kinds = ("numbers", numbers, 30), ("text", texts, 6)
    return " ".join(f"Columns of {kind}: {listed(x, most)}." for kind, x, most in kinds if x)
