"""bandit-tui run --plugin labelled_rows.py -e 'labelled("flowers.csv")' -a linucb -a ucb"""

import csv
from pathlib import Path

import numpy as np

from bandit_tui import Environment, Text


class Labelled(Environment):
    """Classification as a bandit: each step shows a row, and guessing its label wins."""

    name, positional = "labelled", "file"
    payouts = (0, 1)
    file = Text(None, "A CSV file: a row of names, then rows of numbers that end in a label.")

    def start(self):
        _, *rows = filter(None, csv.reader(Path(self.file).read_text("utf-8").splitlines()))
        self.names, self.labels = np.unique([row[-1] for row in rows], return_inverse=True)
        self.arms = len(self.names)
        numbers = np.array([row[:-1] for row in rows], float)
        scaled = (numbers - numbers.mean(0)) / numbers.std(0).clip(1e-12)
        self.table = np.column_stack([scaled, np.ones(len(rows))])
        self.row = np.zeros(self.runs, int)

    def features(self, t):
        self.row = self.rng.integers(len(self.table), size=self.runs)
        return self.table[self.row].T

    def values(self, t):
        return np.arange(self.arms)[:, None] == self.labels[self.row]

    def pay(self, t, arm):
        return arm == self.labels[self.row]
