"""Decides which shape a table has, or asks."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from bandit_tui.environments.data.keywords import OPEN, USUAL_TITLES, Question, items
from bandit_tui.environments.data.labels import is_total
from bandit_tui.environments.data.sheet import Sheet, plain
from bandit_tui.environments.data.survey import (
    DATE,
    INDEX_TITLE,
    Shape,
    Survey,
    inventory,
    look_like_arms,
)
from bandit_tui.errors import InputError
from bandit_tui.notation.values import Value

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
_REMARKS = re.compile(r"(note|comment|remark)s?")


@dataclass(frozen=True)
class Layout:
    shape: Shape
    values: list[int]
    """The columns of numbers, in the order of NEEDS, or one for each arm."""
    names: int | None = None


def find_layout(sheet: Sheet) -> Layout:
    if not any(map(any, sheet.sample)):
        raise InputError(f"{sheet.name} has no rows under line {sheet.start}. Add the data.")
    given, survey = sheet.given, Survey(sheet)
    named = {role: sheet.column(name) for role, name in given.roles.items()}
    if len(set(named.values())) < len(named):
        raise InputError("Two keywords name the same column. Give each its own.")
    if given.table or given.columns or given.ordered:
        if named:
            raise InputError(
                f"table, columns and ordered are for a column an arm. Omit them, or {min(named)}."
            )
        return _table(sheet, survey)

    titled = {role: at for role in USUAL_TITLES if (at := sheet.find(role)) is not None}
    roles = {role: at for role, at in titled.items() if at not in named.values()} | named
    asked = [shape for shape, needs in NEEDS.items() if set(needs) & set(named)]
    if len(asked) > 1:
        raise InputError("Give reward, or successes and trials, or chance: each is another shape.")
    shapes = asked or [shape for shape in NEEDS if _has_all(shape, roles)]
    usual = _usual_roles(sheet, survey, roles) if given.rules > 1 else roles
    if not (asked or shapes):
        shapes = [
            shape
            for shape in NEEDS
            if _has_all(shape, usual) and survey.fits(shape, *_columns(shape, usual))
        ]
        shapes = ["counts"] if shapes == ["counts", "chances"] else shapes
    if len(shapes) == 1 and _has_all(shapes[0], usual):
        values, names = _columns(shapes[0], roles if _has_all(shapes[0], roles) else usual)
        if names is None:
            names = _names(sheet, survey, shapes[0], values, usual.get("arm"))
        return Layout(shapes[0], values, names)
    if not shapes and not named:
        if len(survey.cells) == 1:
            return Layout("chances", [*survey.cells])
        if given.rules == 1:
            return _table(sheet, survey)
        remarks = [at for at in survey.cells if _REMARKS.fullmatch(plain(sheet.title(at)))]
        arms = {at: survey.numbers.get(at, []) for at in survey.cells if at not in remarks}
        if sheet.header and set(arms) <= set(survey.numbers) and look_like_arms(sheet, arms):
            return Layout("table", [*arms])
    raise _what_it_holds(sheet, survey, usual, shapes)


def _has_all(shape: Shape, roles: Mapping[str, int]) -> bool:
    return all(role in roles for role in NEEDS[shape]) and (shape != "log" or "arm" in roles)


def _columns(shape: Shape, roles: Mapping[str, int]) -> tuple[list[int], int | None]:
    return [roles[role] for role in NEEDS[shape]], roles.get("arm")


def _usual_roles(sheet: Sheet, survey: Survey, known: Mapping[str, int]) -> dict[str, int]:
    """With each role for which exactly one column has a usual title."""
    roles = dict(known)
    free = {at: plain(sheet.title(at)) for at in survey.cells if at not in known.values()}
    for role, usual in USUAL_TITLES.items():
        found = [at for at, title in free.items() if re.fullmatch(usual, title)]
        if role == "reward":  # Otherwise it may be a day's clicks.
            found = [at for at in found if set(survey.numbers.get(at, [2])) <= {0, 1}]
        if len(found) == 1:
            roles.setdefault(role, found[0])
    return roles


def _names(
    sheet: Sheet, survey: Survey, shape: Shape, values: list[int], usual: int | None
) -> int | None:
    """For a row an arm, the column of names: the one with a different text in every row."""
    labels = survey.labels(values)
    undated = [at for at in labels if not DATE.match(survey.cells[at][0])]
    if sheet.given.rules > 1 and any(at not in survey.numbers or at == usual for at in undated):
        labels = undated
    texts = [at for at in labels if at not in survey.numbers]
    distinct = [at for at in texts if not survey.repeats(at)]
    if usual is not None and (usual in distinct or not distinct):
        return usual
    if distinct and (usual is None or not survey.repeats(usual)):
        return distinct[0]
    if not any(map(survey.repeats, labels)) or (len(labels) == 1 and texts):
        return texts[0] if texts else None
    chosen = dict(zip(NEEDS[shape], map(sheet.reference, values), strict=True))
    raise Question(
        f"Which column of {sheet.name} names the arms? {inventory(sheet, survey)}",
        sheet.given,
        {MEANINGS[shape]: {"arm": OPEN, **chosen}},
    )


def _table(sheet: Sheet, survey: Survey) -> Layout:
    given = sheet.given
    if given.columns:
        chosen = [at for item in items(given.columns) for at in _span(sheet, item)]
        if not chosen or len(set(chosen)) < len(chosen):
            raise InputError('columns must name each arm once, as in "a, b, c" or "2-40".')
        return Layout("table", chosen)
    totals = [at for at in survey.numbers if is_total(sheet.title(at)) and given.rules > 1]
    if len(survey.numbers) == len(totals):
        raise InputError(f"A column an arm needs numbers. {inventory(sheet, survey)}")
    if not sheet.header and given.header is None:
        raise Question(
            f"Does line {sheet.start} of {sheet.name} hold the arms' names?",
            given,
            {"It holds names": {"header": True}, "It holds rewards": {"header": False}},
        )
    return Layout("table", [at for at in survey.numbers if at not in totals])


def _span(sheet: Sheet, item: str) -> range:
    ends = re.fullmatch(r"(\d+) ?[-–] ?(\d+)", item)
    first, last = ends.groups() if ends and item not in sheet.header else (item, item)
    return range(sheet.column(first), sheet.column(last) + 1)


def _what_it_holds(
    sheet: Sheet, survey: Survey, roles: Mapping[str, int], shapes: list[Shape]
) -> Question:
    """Columns are filled in only where no others could be meant."""
    roles = dict(roles)
    texts = [at for at in survey.labels([]) if at not in survey.numbers]
    dates = [
        at
        for at in texts
        if DATE.match(survey.cells[at][0]) or INDEX_TITLE.fullmatch(sheet.title(at).lower())
    ]
    if len(texts := [at for at in texts if at not in dates]) == 1:
        roles.setdefault("arm", texts[0])
    arm = roles.get("arm")
    numbers = sorted(set(survey.numbers) - {arm}, key=lambda at: sum(survey.numbers[at]))
    sure: list[Shape] = [
        shape
        for shape in shapes or NEEDS
        if arm is not None
        and len(NEEDS[shape]) == len(numbers)
        and all(roles.get(role, at) == at for role, at in zip(NEEDS[shape], numbers, strict=True))
        and survey.fits(shape, numbers, arm)
        and (shape != "counts" or "trials" in roles or not survey.repeats(arm))
    ]
    columns = {at: survey.numbers[at] for at in numbers}
    dated = dates and not texts
    answers: dict[str, dict[str, Value]] = {}
    if dated and not (shapes or sheet.given.roles) and look_like_arms(sheet, columns):
        answers[MEANINGS["table"]] = {"table": True}
    for shape in () if answers else sure or shapes or NEEDS:
        known = roles | (dict(zip(NEEDS[shape], numbers, strict=True)) if sure else {})
        answers[MEANINGS[shape]] = {
            role: sheet.reference(known[role]) if role in known else OPEN
            for role in ("arm", *NEEDS[shape])
        }
    if len(answers) == len(NEEDS) and not sheet.given.roles:
        answers[MEANINGS["table"]] = {"columns": OPEN}
    doubt = f"Say what {sheet.name} holds. {inventory(sheet, survey)}"
    if "columns" in answers.get(MEANINGS["table"], ()):
        doubt += " If every column of numbers is an arm, add table=True."
    return Question(doubt, sheet.given, answers)
