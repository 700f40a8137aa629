import functools

import numpy as np
from pytest import approx

from bandit_tui.play.puzzles import BAND, Run, make_puzzle, margin_at


@functools.cache
def worth(records, left):
    """By plain recursion."""
    values = []
    for arm, (wins, losses) in enumerate(records):
        chance = (wins + 1) / (wins + losses + 2)
        won, lost = (
            max(worth((*records[:arm], record, *records[arm + 1 :]), left - 1)) if left > 1 else 0
            for record in ((wins + 1, losses), (wins, losses + 1))
        )
        values.append(chance * (1 + won) + (1 - chance) * lost)
    return values


def test_puzzles_are_right_clear_cut_balanced_and_ever_subtler():
    rng, explores, checked = np.random.default_rng(0), [], 0
    for level in list(range(20)) * 6:
        puzzle = make_puzzle(level, rng)
        second, best = np.sort(puzzle.worth)[-2:]
        assert margin_at(level) <= best - second < BAND * margin_at(level)
        explores.append(puzzle.explores)
        assert ("worth finding out" in puzzle.reasons.for_the_best()) == puzzle.explores
        if puzzle.left <= 6:
            paid = map(puzzle.evidence.paid, range(len(puzzle.worth)))
            records = tuple((int(each.sum()), int((1 - each).sum())) for each in paid)
            assert puzzle.worth == approx(worth(records, puzzle.left))
            checked += 1
    assert checked > 10 and np.mean(explores) == approx(0.5, abs=0.12)
    assert margin_at(0) > margin_at(5) > margin_at(10) > margin_at(99) == 0.01


def test_three_misses_end_a_run():
    run = Run([True, False, True, False, False])
    assert (run.solved, run.lives) == (2, 0)
