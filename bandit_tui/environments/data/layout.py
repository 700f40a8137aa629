"""Decides which shape a file has, or says which keyword would settle it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, TypeAlias

from bandit_tui.environments.data.cells import any_number, is_missing
from bandit_tui.environments.data.sheet import Sheet
from bandit_tui.errors import InputError, printable

Shape: TypeAlias = Literal["chances", "counts", "log", "table"]

ROLES = ("arm", "reward", "successes", "trials", "chance")
NEEDS: dict[Shape, tuple[str, ...]] = {
    "log": ("reward", "arm"),
    "counts": ("successes", "trials"),
    "chances": ("chance",),
}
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


def find_layout(sheet: Sheet, keywords: Mapping[str, str], table: bool) -> Layout:
    given = {role: sheet.column(name) for role, name in keywords.items()}
    if len(set(given.values())) < len(given):
        raise InputError("Two keywords name the same column. Give each its own.")
    numbers = {at: _numbers(sheet.sample[at]) for at in _data_columns(sheet)}
    numeric = {at: values for at, values in numbers.items() if values is not None}
    if table:
        if given or not numeric:
            raise InputError(f"table=True needs numbers, and no other column. {_columns(sheet)}")
        if not sheet.header and sheet.has_header is None:
            raise InputError(f"Is the first row of {sheet.name} names? Add header=True or False.")
        return Layout("table", list(numeric))

    titled = {role: sheet.find(role) for role in ROLES}
    roles = {role: at for role, at in titled.items() if at is not None and at not in given.values()}
    roles |= given
    asked = [shape for shape, needs in NEEDS.items() if (set(needs) - {"arm"}) & set(given)]
    shapes = asked or [shape for shape, needs in NEEDS.items() if set(needs) <= set(roles)]
    if len(shapes) == 1:
        return _by_roles(sheet, shapes[0], roles, numbers)
    if not shapes and not given:
        if len(numbers) == 1:
            return Layout("chances", list(numbers))
        if sheet.header and numeric == numbers and _look_like_arms(sheet, numeric):
            return Layout("table", list(numeric))
    raise InputError(
        f'Say what {sheet.name} holds: arm="…", reward="…" for a row a pull; successes="…", '
        'trials="…" or chance="…" for a row an arm; or table=True for a column an arm. '
        + _columns(sheet)
    )


def _by_roles(
    sheet: Sheet, shape: Shape, roles: Mapping[str, int], numbers: Mapping[int, list[float] | None]
) -> Layout:
    for role in NEEDS[shape]:
        if role not in roles:
            raise InputError(f'Add {role}="COLUMN" to say which it is. {_columns(sheet)}')
    values = [roles[role] for role in NEEDS[shape] if role != "arm"]
    if "arm" in roles:
        return Layout(shape, values, roles["arm"])
    labels = [at for at, held in numbers.items() if at not in values and _are_labels(held)]
    texts = [at for at in labels if numbers[at] is None]
    repeating = [at for at in labels if len(set(sheet.sample[at])) < len(sheet.sample[at])]
    if distinct := [at for at in texts if at not in repeating]:
        return Layout(shape, values, distinct[0])
    if not repeating or (len(labels) == 1 and texts):
        return Layout(shape, values, texts[0] if texts else None)
    raise InputError(f'Add arm="COLUMN" to say which column names the arms. {_columns(sheet)}')


def _columns(sheet: Sheet) -> str:
    return f"Its columns are {printable(', '.join(map(sheet.title, range(sheet.width))), 200)}."


def _numbers(cells: list[str]) -> list[float] | None:
    """A column's numbers, unless it is mostly text."""
    values = [any_number(cell) for cell in cells if not is_missing(cell)]
    numbers = [value for value in values if value is not None]
    return numbers if 2 * len(numbers) >= len(values) else None


def _are_whole(values: list[float]) -> bool:
    return all(value.is_integer() for value in values)


def _are_labels(values: list[float] | None) -> bool:
    return values is None or (bool(values) and _are_whole(values))


def _data_columns(sheet: Sheet) -> list[int]:
    """All but an index, and those with neither a title nor a cell."""
    used = [
        at for at, cells in enumerate(sheet.sample) if any(cells) or any(sheet.header[at : at + 1])
    ]
    first = _numbers(sheet.sample[0])
    if len(used) < 2 or not sheet.header or not first or not _are_whole(first):
        return used
    others = [value for cells in sheet.sample[1:] for value in _numbers(cells) or ()]
    counts_up = len(first) > 3 and all(b - a == 1 for a, b in pairwise(first))
    titled = _INDEX_TITLE.fullmatch(sheet.header[0].lower())
    # Among other whole numbers, a short column that counts up may be chance.
    return (
        used[1:] if titled or (counts_up and (len(first) > 9 or not _are_whole(others))) else used
    )


def _look_like_arms(sheet: Sheet, columns: Mapping[int, list[float]]) -> bool:
    """Whether these columns hold one kind of thing, unlike an arm's number beside its reward."""
    titles = [sheet.title(at).lower() for at in columns]
    if any(map(_ROLE_TITLE.fullmatch, titles)):
        return False
    kinds = {(set(held) <= {0, 1}, _are_whole(held)) for held in columns.values() if any(held)}
    if len(kinds) > 1:
        return False
    # Names that differ in their last character, as "A" and "B" or "arm 1" and "arm 2" do.
    if len({title[:-1] for title in titles}) == 1 or "control" in titles:
        return True
    first = next(iter(columns.values()))
    rising = len(first) > 2 and all(a < b for a, b in pairwise(first))
    return not (_are_whole(first) and (rising or len(columns) == 2))
