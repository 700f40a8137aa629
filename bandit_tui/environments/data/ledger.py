"""Accounts for every line: it is used, or left out for a reason, or the file is refused."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bandit_tui.core.wording import counted, listed
from bandit_tui.environments.data.body import Body
from bandit_tui.environments.data.cells import DASH, any_number, is_missing
from bandit_tui.environments.data.keywords import Question, items, joined
from bandit_tui.environments.data.labels import ALL_OF, is_total
from bandit_tui.environments.data.layout import Layout
from bandit_tui.environments.data.sheet import Sheet, is_words, plain
from bandit_tui.environments.data.sums import Sums, first_release_totals
from bandit_tui.errors import InputError, printable
from bandit_tui.notation.values import Value

Rows = NDArray[np.integer]
KINDS = {"chances": "a chance from 0 to 1", "counts": "a count"}
LINES_KEPT = 1000
EMPTY = "empty"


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
        starts = [line for line in self.lines if line - 1 not in self.lines[:50]][:5]
        ends = [line for line in self.lines if line + 1 not in self.lines[:51]]
        spans = [f"{a}" if a == b else f"{a}–{b}" for a, b in zip(starts[:4], ends, strict=False)]
        rest = self.count - sum(b - a + 1 for a, b in zip(starts[:4], ends, strict=False))
        where = listed([*spans, *([f"{rest:,} more"] if rest else [])])
        rows = counted(self.count, "empty line" if self.reason == EMPTY else "row")
        why = "" if self.reason == EMPTY else f" {self.reason}"
        return f"{rows}{why} (line{'s' * (self.count > 1)} {where})"


class Ledger:
    def __init__(self, sheet: Sheet, layout: Layout, body: Body) -> None:
        self._sheet, self._layout, self._body = sheet, layout, body
        self._keep = {label.lower() for label in items(sheet.given.keep)}
        self.used = np.ones(len(body.lines), bool)
        self.left_out: list[LeftOut] = []
        self._note("above the table", range(1, sheet.start))
        self.drop(EMPTY, body.empty)
        skipped = {label.lower() for label in items(sheet.given.skip)}
        self.drop("as skip says", self._labelled([x for x in body.labels if x.lower() in skipped]))
        self._drop_repeated_names()
        if sheet.given.rules > 1:
            self._drop_footer()
        self.drop("with a blank cell", np.isnan(body.values).all(0))
        if sheet.given.rules == 1:
            unnamed = np.array([not n for n in body.names])[body.codes] & (layout.names is not None)
            self.drop("with no arm", unnamed & (layout.shape == "log"))
            self.drop("of totals", self._mask(first_release_totals(body, self.used, unnamed)))
        else:
            self._drop_summaries()
        self._refuse_unreadable()
        if sheet.last:
            self._note("below the table", range(sheet.last + 1, sheet.length() + 1))

    def drop(self, reason: str, rows: NDArray[np.bool_] | np.bool_) -> None:
        self._note(reason, self._body.lines[rows & self.used])
        self.used &= ~rows

    def of_used(self, column: NDArray[Any]) -> NDArray[Any]:
        """Without a copy, if it can: a log may have millions of rows."""
        return column if self.used.all() else column[..., self.used]

    def _note(self, reason: str, lines: Rows | range) -> None:
        if len(lines):
            self.left_out.append(LeftOut(reason, len(lines), [*map(int, lines[:LINES_KEPT])]))

    def _mask(self, rows: Rows | list[int] | slice) -> NDArray[np.bool_]:
        mask = np.zeros_like(self.used)
        mask[rows] = True
        return mask

    def _labelled(self, labels: list[str]) -> NDArray[np.bool_]:
        return self._mask([row for label in labels for row in self._body.labels[label].tolist()])

    def _drop_repeated_names(self) -> None:
        """As where files were joined."""
        names = [*map(plain, self._sheet.header)]
        again = [at for at, row in self._body.unreadable.items() if [*map(plain, row)] == names]
        self.drop("repeating the names", self._mask(again))

    def _drop_footer(self) -> None:
        """A gap, and then a heading or a narrow row that is no record, ends the table."""
        body, sheet, named = self._body, self._sheet, self._layout.names is not None
        held = np.isfinite(body.values)
        records = np.array(held.any(0) if self._layout.shape == "table" else held.all(0))
        records &= ~np.isinf(body.values).any(0)
        after_gap = np.flatnonzero(body.empty[:-1] & ~records[1:] & self.used[1:]) + 1
        for at in after_gap[-20:].tolist():
            known = named and body.codes[at] in body.codes[:at][records[:at]]
            if known or not records[:at].any():
                continue  # A pull with a blank or a bad reward.
            cells = [cell for cell in sheet.row(int(body.lines[at])) if cell]
            heading = len(cells) == 1 and is_words(cells[0])
            if not records[at:].any() and (heading or len(cells) < sum(map(bool, sheet.header))):
                self.drop("below the table", self._mask(slice(at, None)))
                return
            if heading and named and self._new_arms_from(at):
                raise Question(
                    f"{sheet.name}, line {body.lines[at]}: does the table end above "
                    f"'{printable(cells[0])}'?",
                    sheet.given,
                    {"It ends": self._up_to(at), "It goes on": self._adding("skip", cells[0])},
                )

    def _new_arms_from(self, at: int) -> bool:
        codes = self._body.codes
        later = codes[at + 1 :][self.used[at + 1 :]]
        return not np.isin(later, codes[:at]).all()

    def _drop_summaries(self) -> None:
        body, layout, given = self._body, self._layout, self._sheet.given
        groups = {
            label: rows[self.used[rows]]
            for label, rows in body.labels.items()
            # A label that every row has, such as a segment, sums up none of them.
            if label.lower() not in self._keep and 0 < self.used[rows].sum() < self.used.sum()
        }
        blanks = {label.lower() for label in items(given.blank)}
        names = [name.lower() for name in body.names]
        nameless = np.array(
            [(is_missing(n) or n in blanks) and n not in self._keep for n in names], bool
        )
        unnamed = nameless[body.codes] & self.used & (layout.names is not None)
        data = self.used & ~unnamed & ~self._labelled([*groups])
        sums = Sums(body, data) if any(not is_total(label) for label in groups) else None
        totals, open_ = [], []
        for label, rows in groups.items():
            if is_total(label) or (sums and sums.explain(label, rows)):
                totals.append(label)
            elif not ALL_OF.fullmatch(label) and self._may_sum_up(rows, data):
                open_.append(label)
        self.drop("of totals", self._labelled(totals))
        # "None" is what Python prints for a blank, and what people call a control.
        for code in np.unique(body.codes[unnamed & self.used]).tolist():
            if body.names[code].lower() == "none" and "none" not in blanks:
                answers = {"It is an arm": "keep", "It is a blank": "blank"}
                raise self._asking("an arm", [body.names[code]], body.codes == code, answers)
        if open_:
            answers = {"It is data": "keep", "It is a summary": "skip"}
            raise self._asking("data, or a summary", open_, self._labelled(open_[:1]), answers)
        self.drop("with no arm", unnamed)

    def _may_sum_up(self, rows: Rows, data: NDArray[np.bool_]) -> bool:
        values, others = self._body.values[-1, rows], self._body.values[-1, data]
        if len(others) < 2:
            return False
        if self._layout.shape == "chances":
            return bool(((others.min() <= values) & (values <= others.max())).all())
        if self._layout.shape == "counts":
            return bool(values.sum() >= np.nansum(others))
        return len(rows) == 1

    def _asking(
        self, doubt: str, labels: list[str], rows: NDArray[np.bool_], answers: dict[str, str]
    ) -> Question:
        line, name = self._body.lines[rows.argmax()], self._sheet.name
        return Question(
            f"{name}, line {line}: is '{printable(labels[0])}' {doubt}?",
            self._sheet.given,
            {meaning: self._adding(keyword, labels[0]) for meaning, keyword in answers.items()},
        )

    def _adding(self, keyword: str, item: str) -> dict[str, Value]:
        return {keyword: joined(getattr(self._sheet.given, keyword), item)}

    def _up_to(self, at: int) -> dict[str, Value]:
        last = self._body.lines[:at][self.used[:at]].max(initial=self._sheet.start)
        return {"lines": f"{self._sheet.start}-{last}"}

    def _refuse_unreadable(self) -> None:
        body, sheet, layout = self._body, self._sheet, self._layout
        faulty = np.isinf(body.values).any(0) & self.used
        if not faulty.any():
            return
        at = int(faulty.argmax())
        row, place = sheet.row(int(body.lines[at])), f"{sheet.name}, line {body.lines[at]}"
        cell = row[layout.values[int(np.isinf(body.values[:, at]).argmax())]]
        value, answers = any_number(cell), {}
        problem = f"'{printable(cell)}' is not {KINDS.get(layout.shape, 'a number')}."
        fix = "Correct it, or choose another column."
        glue = re.fullmatch(r"[\w.-]+([^\w.,\s-]+)[\w.-]+(\1[\w.-]+)*", cell)
        if any(row[sheet.width :]):
            problem = f"{len(row)} cells, but {sheet.width} columns."
            fix = "Put quotes around a cell that holds the separator."
        elif DASH.fullmatch(cell):
            problem, fix = f"is '{printable(cell)}' a zero, or a blank?", ""
            answers = {f"It is a {word}": self._adding(word, cell) for word in ("zero", "blank")}
        elif value is not None and layout.shape == "chances" and 1 < value <= 100:
            if "%" not in cell and not sheet.given.percent:
                answers = {"If these are percentages": {"percent": True}}
        elif value is not None and not (
            layout.shape in KINDS and (value < 0 or value % 1 or value > 1)
        ):
            problem, fix = (
                f"'{printable(cell)}' has another decimal mark than the rest.",
                "Use one.",
            )
        elif glue and sheet.width == 1 and not sheet.given.separator:
            answers = {"If it is several cells": {"separator": glue[1]}}
        elif (
            cell.isprintable()
            and not re.search(r"[1-9]", cell)
            and 2 * faulty.sum() < self.used.sum()
        ):
            answers = {"If it is a blank": self._adding("blank", cell)}
        if self.used[:at].sum() > 1 and not DASH.fullmatch(cell):
            later = np.isfinite(body.values[:, at:]).all(0) & self.used[at:]
            if not later.any() or body.empty[at - 1]:
                answers["If the table ends above it"] = self._up_to(at)
        message = f"{place}: {problem} {fix}".strip()
        raise Question(message, sheet.given, answers) if answers else InputError(message)
