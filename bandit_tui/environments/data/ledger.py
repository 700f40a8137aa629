"""Accounts for every line: it is used, or left out for a reason, or the file is refused."""

import re
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bandit_tui.core.wording import counted, listed
from bandit_tui.environments.data.body import Body
from bandit_tui.environments.data.cells import DASH, any_number, is_missing, is_total
from bandit_tui.environments.data.keywords import Question, items
from bandit_tui.environments.data.layout import Layout
from bandit_tui.environments.data.sheet import Sheet, is_words
from bandit_tui.environments.data.summaries import first_rules_totals, last_row_sums_up, sort_labels
from bandit_tui.errors import InputError, printable
from bandit_tui.notation.values import Value

Mask: TypeAlias = NDArray[np.bool_]
KINDS = {"chances": "a chance from 0 to 1", "counts": "a count"}
LINES_KEPT = 1000


@dataclass(frozen=True)
class LeftOut:
    reason: str
    count: int
    lines: list[int]
    """The first LINES_KEPT."""

    @property
    def kind(self) -> str:
        """The reason, to stand alone."""
        return re.sub("^(with a|with|of) ", "", self.reason)

    def __str__(self) -> str:
        """`3 rows with no arm (lines 4–5 and 9)`"""
        runs = np.split(self.lines, np.flatnonzero(np.diff(self.lines) > 1) + 1)[:4]
        spans = [f"{run[0]}–{run[-1]}" if len(run) > 1 else f"{run[0]}" for run in runs]
        rest = self.count - sum(map(len, runs))
        where = listed([*spans, f"{rest:,} more"] if rest else spans)
        rows = f"{counted(self.count, 'row')} {self.reason}"
        rows = counted(self.count, "empty line") if self.reason == "empty" else rows
        return f"{rows} (line{'s' * (self.count > 1)} {where})"


class Ledger:
    def __init__(self, sheet: Sheet, layout: Layout, body: Body) -> None:
        self._sheet, self._layout, self._body = sheet, layout, body
        self._given = given = sheet.given
        self.used = np.ones(len(body.lines), bool)
        self.left_out: list[LeftOut] = []
        self._note("above the table", range(1, sheet.start))
        self.drop("empty", body.mask(body.empty))
        self.drop("repeating the names", body.mask(body.names_again))
        self.drop("as skip says", self._labelled(items(given.skip)))
        if not given.first_rules:
            self._drop_footer()
        self.drop("with a blank cell", np.isnan(body.values).all(0))
        if given.first_rules:
            self.drop("with no arm", self._named([""]) & (layout.shape == "log"))
            self.drop("of totals", first_rules_totals(body, self.used, self._named([""])))
        else:
            self._drop_summaries()
        self._refuse_unreadable()
        if not (given.first_rules or given.lines) and (at := last_row_sums_up(body, self.used)):
            doubt = f"{self._place(at)}: is this row data, or a summary of those above?"
            whole: dict[str, Value] = {"lines": f"{sheet.start}-"}
            raise Question(doubt, given, {"It is data": whole, "It is a summary": self._up_to(at)})
        if sheet.last:
            self._note("below the table", range(sheet.last + 1, sheet.length() + 1))

    def drop(self, reason: str, rows: Mask | np.bool_) -> None:
        self._note(reason, self._body.lines[rows & self.used])
        self.used &= ~rows

    def of_used(self, column: NDArray[Any]) -> NDArray[Any]:
        """Without a copy, if it can: a log may have millions of rows."""
        return column if self.used.all() else column[..., self.used]

    def _note(self, reason: str, lines: NDArray[np.integer] | range) -> None:
        if len(lines):
            self.left_out.append(LeftOut(reason, len(lines), [*map(int, lines[:LINES_KEPT])]))

    def _labelled(self, labels: list[str]) -> Mask:
        wanted, body = {label.lower() for label in labels}, self._body
        return body.mask(*(rows for label, rows in body.labels.items() if label.lower() in wanted))

    def _named(self, names: list[str]) -> Mask:
        wanted = set() if self._layout.names is None else set(names)
        return np.array([name in wanted for name in self._body.names], bool)[self._body.codes]

    def _drop_footer(self) -> None:
        """After a gap or a total, a narrow row with no record and no arm ends the table."""
        body, table = self._body, self._layout.shape == "table"
        held = np.isfinite(body.values)
        records = np.array(held.any(0) if table else held.all(0)) & ~np.isinf(body.values).any(0)
        width = max(sum(map(bool, self._sheet.header)), 2)
        breaks = body.mask(body.empty) | self._labelled([*filter(is_total, body.labels)])
        for at in np.flatnonzero(breaks[:-1] & (self.used & ~records & ~breaks)[1:])[-20:] + 1:
            cells = [cell for cell in self._sheet.row(body.lines[at]) if cell]
            known = body.names[body.codes[at]] and body.codes[at] in body.codes[:at][records[:at]]
            if known or len(cells) >= width or not (records[:at].any() and is_words(cells[0])):
                continue  # A pull with a blank or a bad reward.
            if not records[at:].any():
                self.drop("below the table", body.lines >= body.lines[at])
                return
            if not held[:, at].any() and self._layout.names is not None:
                doubt = f"{self._place(at)}: does the table end above '{printable(cells[0])}'?"
                on = self._given.adding("skip", cells[0])
                raise Question(doubt, self._given, {"It ends": self._up_to(at), "It goes on": on})

    def _drop_summaries(self) -> None:
        """Totals, other rows that sum up the rest, and rows with no arm."""
        body, given, shape = self._body, self._given, self._layout.shape
        keep, blanks = ({x.lower() for x in items(said)} for said in (given.keep, given.blank))
        missing = [x for x in body.names if is_missing(x) or x.lower() in blanks]
        missing = [x for x in missing if x.lower() not in keep]
        groups = {x: at[self.used[at]] for x, at in body.labels.items() if x.lower() not in keep}
        # A label that every row has, such as a segment, sums up none of them.
        groups = {x: rows for x, rows in groups.items() if 0 < len(rows) < self.used.sum()}
        data = self.used & ~self._named(missing) & ~self._labelled([*groups])
        totals, doubts = sort_labels(groups, body, data, shape)
        self.drop("of totals", self._labelled(totals))
        if doubts:
            raise self._asking(doubts, self._labelled(doubts), "a summary", "skip")
        # Python prints "None" for a blank, and people for a control. A report's "NA" is a region.
        words = ({"none"} if shape == "log" else {"none", "na"}) - blanks
        doubts = [name for name in missing if name.lower() in words]
        if (rows := self._named(doubts) & self.used).any():
            raise self._asking(doubts, rows, "a blank", "blank")
        unnamed = self._named([""]) & self.used
        if 1 < data.sum() <= unnamed.sum() and np.bincount(body.codes[data]).max() == 1:
            raise InputError(
                f"{self._place(unnamed.argmax())}: this row and others have no arm, as under "
                "merged cells. Write the arm in every row."
            )
        self.drop("with no arm", self._named(missing))

    def _asking(self, labels: list[str], rows: Mask, otherwise: str, keyword: str) -> Question:
        quoted = listed((f"'{printable(label)}'" for label in labels), 4)
        return Question(
            f"{self._place(rows.argmax())}: {'are' if labels[1:] else 'is'} {quoted} data, "
            f"or {otherwise}?",
            self._given,
            {
                "It is data": self._given.adding("keep", *labels),
                f"It is {otherwise}": self._given.adding(keyword, *labels),
            },
        )

    def _place(self, at: int | np.integer) -> str:
        return f"{self._sheet.name}, line {self._body.lines[at]}"

    def _up_to(self, at: int | np.integer) -> dict[str, Value]:
        last = self._body.lines[:at][self.used[:at]].max(initial=self._sheet.start)
        return {"lines": f"{self._sheet.start}-{last}"}

    def _refuse_unreadable(self) -> None:
        body, sheet, layout, given = self._body, self._sheet, self._layout, self._given
        faulty = np.isinf(body.values).any(0) & self.used
        if not faulty.any():
            return
        at = faulty.argmax()
        row = sheet.row(body.lines[at])
        cell = row[layout.values[np.isinf(body.values[:, at]).argmax()]]
        value, answers = any_number(cell), dict[str, dict[str, Value]]()
        fix = "choose another column" if sheet.width > 1 else 'give a separator="::" or the like'
        kind = KINDS.get(layout.shape, "a number")
        problem = f"'{printable(cell)}' is not {kind}. Correct it, or {fix}."
        if any(row[sheet.width :]):
            fix = "Name each column, or put quotes around a cell that holds the separator."
            problem = f"{len(row)} cells, but {sheet.width} columns. {fix}"
        elif DASH.fullmatch(cell):
            answers = {f"It is a {word}": given.adding(word, cell) for word in ("zero", "blank")}
            doubt = f"{self._place(at)}: is '{printable(cell)}' a zero, or a blank?"
            raise Question(doubt, given, answers)
        elif value is None:
            if 2 * faulty.sum() < self.used.sum() and not re.search(r"[1-9]", cell):
                answers["If it is a blank"] = given.adding("blank", cell)
        elif layout.shape not in KINDS or (layout.shape == "chances" and 0 <= value <= 1):
            problem = f"'{printable(cell)}' has another decimal mark than the rest. Use one."
        elif layout.shape == "chances" and 1 < value <= 100 and "%" not in cell:
            answers["If these are percentages"] = {"percent": True}
        if self.used[:at].sum() > 1 and (at - 1 in body.empty or faulty[at:][self.used[at:]].all()):
            answers["If the table ends above it"] = self._up_to(at)
        raise Question(f"{self._place(at)}: {problem}", given, answers)
