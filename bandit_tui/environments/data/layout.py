"""Decides which shape a table has, or asks."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, TypeAlias

from bandit_tui.core.wording import listed
from bandit_tui.environments.data.cells import any_number, is_missing, number
from bandit_tui.environments.data.keywords import OPEN, USUAL_TITLES, Question, items
from bandit_tui.environments.data.labels import is_total
from bandit_tui.environments.data.sheet import Sheet, plain
from bandit_tui.errors import InputError, printable
from bandit_tui.notation.values import Value

Shape: TypeAlias = Literal["chances", "counts", "log", "table"]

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
_DATE = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d|\d\d?:\d\d")
_REMARKS = re.compile(r"(note|comment|remark)s?")
_INDEX_TITLE = re.compile(r"|unnamed.*|index|row|#|step|t|round|day|week|month|year")
# Titles that say what a column holds, where those of a table would name an arm.
_ROLE_TITLE = re.compile(
    r"(.*[ _])?(arm|action|variant|variation|group|item|id|choice|reward|click|clicked|conversion"
    r"|converted|outcome|success|successe|failure|win|loss|losse|trial|pull|visit|visitor|view"
    r"|impression|count|total|mean|mu|sd|std|sigma|variance|rate|revenue|price|time|timestamp)s?|n"
)


@dataclass(frozen=True)
class Layout:
    shape: Shape
    values: list[int]
    """The columns of numbers, in the order of NEEDS, or one for each arm."""
    names: int | None = None


class Survey:
    """What the first rows of each column hold, totals and footers apart."""

    def __init__(self, sheet: Sheet) -> None:
        rows = [*zip(*sheet.sample, strict=True)]
        if sheet.given.rules > 1:
            rows = [row for row in rows if not any(map(is_total, row[:3]))]
        columns = [*zip(*rows, strict=True)] or sheet.sample
        self.cells = {
            at: [cell for cell in cells if not is_missing(cell)]
            for at, cells in enumerate(columns)
            if any(cells) or any(sheet.header[at : at + 1])
        }
        self._constant = [at for at, cells in enumerate(columns) if len({*cells}) == 1 < len(cells)]
        held = {at: _numbers(cells) for at, cells in self.cells.items()}
        self.numbers = {at: values for at, values in held.items() if values is not None}
        if len(self.cells) > 1 and sheet.header and self._is_index(sheet.header[0]):
            del self.cells[0], self.numbers[0]

    def _is_index(self, title: str) -> bool:
        first = self.numbers.get(0)
        if not first or not _are_whole(first):
            return False
        counts_up = len(first) > 3 and all(b - a == 1 for a, b in pairwise(first))
        # Among other whole numbers, a short column that counts up may be chance.
        clearly = len(first) > 9 or not all(map(_are_whole, self.numbers.values()))
        return bool(_INDEX_TITLE.fullmatch(title.lower())) or (counts_up and clearly)

    def repeats(self, at: int) -> bool:
        return len(set(self.cells.get(at, []))) < len(self.cells.get(at, []))

    def labels(self, besides: list[int]) -> list[int]:
        """The columns that could name arms."""
        return [
            at
            for at, cells in self.cells.items()
            if at not in (*besides, *self._constant) and cells
            if _are_whole(self.numbers.get(at, []))
        ]

    def fits(self, shape: Shape, values: list[int], names: int | None) -> bool:
        """Whether these columns could well hold this shape."""
        held = [self.numbers.get(at) or [-0.5] for at in values]
        repeating = names is not None and self.repeats(names)
        if shape == "counts":  # In a count, either mark groups thousands.
            held = [
                [max(number(c, m) or 0.0 for m in ".,") for c in self.cells.get(at, [])] or [-0.5]
                for at in values
            ]
            return all(map(_are_whole, held)) and min(held[0]) >= 0 and sum(held[0]) < sum(held[1])
        if shape == "log":
            return repeating and values[0] in self.numbers
        named = names is not None or len(self.cells) > len(self.numbers)
        return named and not repeating and min(held[0]) >= 0 and max(held[0]) <= 1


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
        if sheet.header and set(arms) <= set(survey.numbers) and _look_like_arms(sheet, arms):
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
    undated = [at for at in labels if not _DATE.match(survey.cells[at][0])]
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
        f"Which column of {sheet.name} names the arms? {_inventory(sheet, survey)}",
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
    if not survey.numbers:
        raise InputError(f"A column an arm needs numbers. {_inventory(sheet, survey)}")
    if not sheet.header and given.header is None:
        raise Question(
            f"Does line {sheet.start} of {sheet.name} hold the arms' names?",
            given,
            {"It holds names": {"header": True}, "It holds rewards": {"header": False}},
        )
    totals = [at for at in survey.numbers if is_total(sheet.title(at)) and given.rules > 1]
    return Layout("table", [at for at in survey.numbers if at not in totals])


def _span(sheet: Sheet, item: str) -> range:
    ends = re.fullmatch(r"(\d+) ?[-–] ?(\d+)", item)
    first, last = ends.groups() if ends and item not in sheet.header else (item, item)
    return range(sheet.column(first), sheet.column(last) + 1)


def _numbers(cells: list[str]) -> list[float] | None:
    """A column's numbers, unless it is mostly text."""
    numbers = [value for value in map(any_number, cells) if value is not None]
    return numbers if 2 * len(numbers) >= len(cells) else None


def _are_whole(values: list[float]) -> bool:
    return all(value.is_integer() for value in values)


def _look_like_arms(sheet: Sheet, columns: Mapping[int, list[float]]) -> bool:
    """Whether these columns hold one kind of thing, unlike an arm's number beside its reward."""
    titles = [sheet.title(at).lower() for at in columns]
    if len(titles) < 2 or any(map(_ROLE_TITLE.fullmatch, titles)):
        return False
    # Names that differ only at the end, as "A" and "B" or "arm 9" and "arm 10" do.
    alike = len({re.sub(r"(\d+|.)$", "", title) for title in titles}) == 1 or "control" in titles
    varying = [held for held in columns.values() if len(set(held)) > 1] or [*columns.values()]
    # A safe arm always pays the same, within the range of the others.
    every = [value for held in varying for value in held]
    low, high = min(every, default=0), max(every, default=0)
    odd = [held for held in columns.values() if any(held) and not low <= held[0] <= high]
    if len({(set(held) <= {0, 1}, _are_whole(held)) for held in varying + odd if any(held)}) > 1:
        return False
    if alike or not every:
        return alike
    overlap = max(map(min, filter(None, varying))) <= min(map(max, filter(None, varying)))
    if not _are_whole(every):
        sizes = [max(map(abs, held)) for held in varying if any(held)]
        return overlap or max(sizes) <= 10 * min(sizes)
    first = varying[0]
    rising = len(first) > 2 and all(a < b for a, b in pairwise(first))
    return overlap and not rising and len(columns) > 2


def _inventory(sheet: Sheet, survey: Survey) -> str:
    numbers = [printable(sheet.title(at), 30) for at in survey.numbers]
    texts = [printable(sheet.title(at), 30) for at in survey.cells if at not in survey.numbers]
    kinds = ("numbers", numbers, 30), ("text", texts, 6)
    return " ".join(f"Columns of {kind}: {listed(x, most)}." for kind, x, most in kinds if x)


def _what_it_holds(
    sheet: Sheet, survey: Survey, roles: Mapping[str, int], shapes: list[Shape]
) -> Question:
    """Columns are filled in only where no others could be meant."""
    roles = dict(roles)
    texts = [at for at in survey.labels([]) if at not in survey.numbers]
    dates = [
        at
        for at in texts
        if _DATE.match(survey.cells[at][0]) or _INDEX_TITLE.fullmatch(sheet.title(at).lower())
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
    if dated and not (shapes or sheet.given.roles) and _look_like_arms(sheet, columns):
        answers[MEANINGS["table"]] = {"table": True}
    for shape in () if answers else sure or shapes or NEEDS:
        known = roles | (dict(zip(NEEDS[shape], numbers, strict=True)) if sure else {})
        answers[MEANINGS[shape]] = {
            role: sheet.reference(known[role]) if role in known else OPEN
            for role in ("arm", *NEEDS[shape])
        }
    if len(answers) == len(NEEDS) and not sheet.given.roles:
        answers[MEANINGS["table"]] = {"columns": OPEN}
    doubt = f"Say what {sheet.name} holds. {_inventory(sheet, survey)}"
    if "columns" in answers.get(MEANINGS["table"], ()):
        doubt += " If every column of numbers is an arm, add table=True."
    return Question(doubt, sheet.given, answers)
