"""Finds the first difference between a student's agent and the rule, and names the mistake.

A random choice is judged by how often each arm comes up, so any way of drawing numbers will do.
"""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from bandit_tui.core.arrays import Array
from bandit_tui.core.wording import listed
from bandit_tui.errors import PluginError
from bandit_tui.learn.code.case import Case, number
from bandit_tui.learn.code.exercises import STEADY_STEPS, Exercise
from bandit_tui.learn.code.mistakes import DRAWN_ONCE, OTHER_ARM
from bandit_tui.learn.code.rules import Rule
from bandit_tui.learn.code.student import Student

DOUBT, PROOF = 5, 17
"""Levels of `surprise`. A right agent reaches PROOF less than once in a million looks."""
SURE_ASKS, QUICK_ASKS, AGENTS_A_LOOK, LOOKS = 12, 2500, 500, 8


def surprise(counts: Array, chances: Array) -> float:
    """n × KL for the arm that strays most. It passes x with probability under 2·arms·exp(−x)."""
    both = np.array([counts, counts.sum() - counts])
    expected = counts.sum() * np.clip([chances, 1 - chances], 1e-300, None)
    return float((both * (np.log(np.maximum(both, 1)) - np.log(expected))).sum(0).max())


def _fits(counts: Array, rule: Rule, case: Case, level: float) -> bool:
    chances = rule.chances(case)
    if case.any_order:
        return not counts[chances == 0].any()
    return surprise(counts, chances) < level


def _strays(kept: Array, rule: Rule, case: Case) -> list[tuple[int, int]]:
    """The pulls, and the arms, at which this memory is not the rule's."""
    right = rule.memories(case)
    if rule.symbol == "H":  # Only differences between preferences matter.
        kept, right = kept - kept[:, :1], right - right[:, :1]
    wrong = ~np.isclose(kept, right, rtol=1e-4, atol=1e-4)
    if rule.symbol == "Q":  # An untried arm's estimate shows in the choices, if it matters.
        wrong &= np.eye(case.arms)[[arm for arm, _ in case.pulls]].cumsum(0) > 0
    return [(int(pull), int(arm)) for pull, arm in np.argwhere(wrong)]


def _tell_memory(case: Case, kept: Array, rule: Rule, arm: int) -> str:
    rows = kept[len(case.pulls) - 1], rule.memories(case)[-1]
    if rule.symbol == "H":
        yours, right = (f"[{', '.join(map(number, row))}]" for row in rows)
        return f"{case.told()} your H is {yours}; it should be {right}."
    yours, right = (number(row[arm]) for row in rows)
    name = "Q" if all(pulled == arm for pulled, _ in case.pulls) else f"Q[{arm}]"
    return f"{case.told(arm)} your {name} is {yours}; it should be {right}."


def _moves_others(kept: Array, case: Case) -> bool:
    """Whether a pull ever changed the estimate of another arm."""
    others = np.eye(case.arms)[[arm for arm, _ in case.pulls[1:]]] == 0
    return bool((np.abs(np.diff(kept, axis=0))[others] > 0).any())


def _tell_shares(counts: Array, chances: Array) -> str:
    yours, right = (
        listed([f"{p:.0%}" for p in row], 9) for row in (counts / counts.sum(), chances)
    )
    return f"your agent pulls the arms {yours} of the time; it should be {right}."


class Examiner:
    def __init__(self, student: Student, exercise: Exercise) -> None:
        self._student, self._exercise = student, exercise
        declared = student.kind.parameters.keys()
        self.cases = [case for case in exercise.cases if case.settings.keys() <= declared]
        self.passed = 0
        self._read: list[tuple[Case, Array]] = []

    def fault(self) -> tuple[str, str] | None:
        """The first difference, and the mistake that would explain it, if one would."""
        if found := self._fault_of_memory():
            return found
        for case in self.cases:
            if (counts := self._wrong_choices(case)) is not None:
                mistake = self._blame_choices(case, counts) or case.trap
                return self._tell_choices(case, counts), mistake
            self.passed += 1
        return self._fault_along_a_run()

    def _fault_along_a_run(self) -> tuple[str, str] | None:
        """Fresh agents that choose rightly between them may each be stuck with one draw."""
        if not (case := self._exercise.steady):
            return None
        counts = self._student.choices_along(case, STEADY_STEPS)
        if _fits(counts, self._exercise.right[0], case, PROOF):
            self.passed += 1
            return None
        shares = _tell_shares(counts, self._exercise.right[0].chances(case))
        return f"Over {STEADY_STEPS} steps of one run {shares}", DRAWN_ONCE

    def _fault_of_memory(self) -> tuple[str, str] | None:
        symbol, read = self._exercise.right[0].symbol, self._read
        for case in (case for case in self.cases if symbol and case.pulls):
            try:
                kept = self._student.memories(case, symbol)
            except PluginError:
                if self._first_stray():  # That came first, and may be the cause.
                    break
                raise
            if kept is None:
                return None if symbol == "H" else ("Keep each arm's estimate in self.Q.", "")
            read.append((case, kept))
        if not (words := self._first_stray()):
            return None
        elsewhere = symbol == "Q" and any(_moves_others(kept, case) for case, kept in read)
        return words, self._blame([]) or OTHER_ARM * elsewhere

    def _first_stray(self) -> str:
        for case, kept in self._read:
            strays = [(_strays(kept, rule, case), rule) for rule in self._exercise.right]
            if all(found for found, _ in strays):
                ((pull, arm), *_), rule = max(strays, key=lambda item: item[0][0][0])
                return _tell_memory(replace(case, pulls=case.pulls[: pull + 1]), kept, rule, arm)
        return ""

    def _quick_look(self, case: Case) -> Array:
        if case.any_order or self._exercise.right[0].chances(case).max() > 1 - 1e-9:
            return self._student.choices(case, SURE_ASKS if len(case.pulls) < 20 else 2)
        return self._student.choices(case, 5, QUICK_ASKS // 5)

    def _wrong_choices(self, case: Case) -> Array | None:
        """Asking one agent again and again is quick, but only fresh agents can prove it wrong:
        a right one may draw its numbers in advance, or count the calls of `choose`."""

        def fits(counts: Array, level: float) -> bool:
            return any(_fits(counts, rule, case, level) for rule in self._exercise.right)

        counts = np.zeros(case.arms)
        with suppress(PluginError):  # If it is a mistake, a fresh agent makes it too.
            counts = self._quick_look(case)
            if fits(counts, DOUBT):
                return None
        if not 0 < counts.sum() <= SURE_ASKS:
            counts = np.zeros(case.arms)
        for look in range(LOOKS):
            if counts.any() and not fits(counts, PROOF):
                return counts
            if look > 1 and fits(counts, DOUBT / 2):
                break
            counts += self._student.choices(case, AGENTS_A_LOOK)
        return None

    def _tell_choices(self, case: Case, counts: Array) -> str:
        chances, shares = self._exercise.right[0].chances(case), counts / counts.sum()
        allowed = np.flatnonzero(chances > 1e-9)
        if len(allowed) == 1 or case.any_order:
            wrong = int(np.where(chances > 1e-9, 0, counts).argmax())
            how = "pulls" if shares[wrong] == 1 else "sometimes pulls"
            wanted = "an untried arm" if len(allowed) > 1 else f"arm {allowed[0]}"
            return f"{case.told()} your agent {how} arm {wrong}; it should pull {wanted}."
        return f"{case.told()} {_tell_shares(counts, chances)}"

    def _blame_choices(self, failed: Case, counts: Array) -> str:
        seen = [(failed, counts)]
        for case in self.cases:
            with suppress(PluginError):  # One fault at a time.
                seen += [(case, self._quick_look(case))] if case is not failed else []
        return self._blame(seen)

    def _blame(self, choices: list[tuple[Case, Array]]) -> str:
        """The mistake that explains all that was read of its memory, and these choices."""
        for name, rule in self._exercise.mistakes:
            remembers = not any(_strays(kept, rule, case) for case, kept in self._read)
            if remembers and all(_fits(counts, rule, case, PROOF) for case, counts in choices):
                return name
        return ""
