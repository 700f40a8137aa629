"""The app and the command line, timed through a real pseudo-terminal: python -m benchmarks.app"""

import random
import re
import time
from functools import partial
from pathlib import Path
from statistics import median

import psutil

from benchmarks.timing import heading, row, scratch_home, seconds
from tests.support import command
from tests.terminal import Terminal

LEFT, RIGHT, UP, DOWN = "\x1b[D", "\x1b[C", "\x1b[A", "\x1b[B"
SIZE = 120, 40


def report(name, times):
    row(name, f"{median(times) * 1e3:.0f}", f"{max(times) * 1e3:.0f}")


def latency(terminal, keys, wanted, rest=0.05):
    began = terminal.send(keys)
    taken = terminal.expect(wanted) - began
    terminal.watch(rest)
    return taken


def selecting(terminal, times):
    """Moves the selection to and fro, which redraws the panes, the table and both charts."""
    moves = [(UP, "▸● ε-greedy ε=0.01"), (DOWN, "▸● ε-greedy ε=0.1 ")] * (times // 2)
    return [
        latency(terminal, key, "│" + wanted, random.uniform(0.03, 0.1)) for key, wanted in moves
    ]


def starting():
    frames, curves = [], []
    for _ in range(5):
        with Terminal(size=SIZE) as terminal:
            frames.append(terminal.expect("q quit") - terminal.began)
            curve = re.compile(
                "[\u2801-\u28ff]{3}.*\n.*Optimal action|Optimal action(.|\n)*[\u2801-\u28ff]"
            )
            curves.append(terminal.expect(curve.search) - terminal.began)
    report("first frame", frames)
    report("first curve", curves)


def comparing():
    with Terminal(size=SIZE) as terminal:
        terminal.expect("leader")
        edits = []
        for epsilon in (0.2, 0.3, 0.5, 0.7, 1):
            began = terminal.send(RIGHT)
            terminal.expect(lambda text, label=f"● ε-greedy ε={epsilon} ": text.count(label) == 2)
            ended = time.perf_counter()
            while terminal.read(0.3):
                ended = time.perf_counter()
            edits.append(ended - began)
        report("an edit, to the last byte of its charts", edits)
    with Terminal("--steps", "200000", size=SIZE) as terminal:
        terminal.expect("left")
        report("a key, while both cores simulate", selecting(terminal, 60))
    swept = "epsilon_greedy(epsilon=1/sqrt(t), initial=[0, 1, 2, 3, 4])"
    with Terminal("-a", swept, "--steps", "1e8", "--runs", "2", size=SIZE) as terminal:
        terminal.expect("Testbed", 120)
        terminal.send("\t\t" + DOWN * 3)
        terminal.expect("◂ 0 ▸")
        seeds = [latency(terminal, RIGHT, f"◂ {seed} ▸") for seed in range(1, 21)]
        report("an edit, while a plan of 10⁸ steps is checked", seeds)


def inspecting():
    for agent, environment in (("ucb", "gaussian"), ("kl_ucb", "bernoulli")):
        with Terminal(
            "-a", agent, "-e", environment, "--steps", "10000", "--runs", "2", size=SIZE
        ) as terminal:
            terminal.expect("leader")
            terminal.send("i")
            terminal.expect("Step 1:")
            steps = [latency(terminal, RIGHT, f"Step {n}:") for n in range(2, 30)]
            report(f"a step in Inspect, {agent}", steps)
            report(
                f"a jump to step 10,000, {agent}", [latency(terminal, "j10000\r", "Step 10,000:")]
            )


def quizzing():
    with Terminal("quiz", size=SIZE) as terminal:
        answers, questions = [], []
        report("the quiz's first question", [terminal.expect("Question 1 ") - terminal.began])
        for number in range(2, 11):
            terminal.watch(0.1)
            typed = "Type a number" in terminal.text
            answers.append(latency(terminal, "1\r" if typed else "1", "for the lesson"))
            questions.append(latency(terminal, "\r", f"Question {number} "))
        report("a quiz answer", answers)
        report("the next question", questions)


def commands(folder):
    rng, log = random.Random(0), Path(folder, "log.csv")
    rows = (
        f"2027-01-02 10:{n % 60:02},item {rng.randrange(50)},{rng.gauss(0, 1):.5f}\n"
        for n in range(10**6)
    )
    log.write_text("time,arm,reward\n" + "".join(rows))
    for name, words in {
        "`run fig2.2`": ["run", "fig2.2"],
        "`run fig2.6`": ["run", "fig2.6"],
        "`run fig2.6 --json`": ["run", "fig2.6", "--json"],
        "`run fig2.2 -o figure.pdf`": ["run", "-o", Path(folder, "figure.pdf")],
        "`run` on a log of a million distinct rewards": [
            "run",
            "-e",
            f'data("{log}")',
            "--runs",
            "2",
        ],
        "`list`": ["list"],
    }.items():
        report(name, [seconds(partial(command, *words), repeats=1)[0] for _ in range(3)])


def bandwidth():
    heading("Output at 120×40, true colour", "while", "kB/s")
    with Terminal(size=SIZE, env={"COLORTERM": "truecolor"}) as terminal:
        terminal.expect("leader")
        terminal.watch(1)
        process = psutil.Process(terminal.process.pid)
        before = sum(process.cpu_times()[:2])
        sent = terminal.watch(5)
        row(f"idle (CPU {(sum(process.cpu_times()[:2]) - before) / 5:.1%})", sent / 5e3)
        terminal.send("r")
        row("Figure 2.2 unfolds", f"{terminal.watch(2) / 2e3:.0f}")
        terminal.send("i ]]]]")
        terminal.watch(1)
        row("Inspect plays 200 steps a second", f"{terminal.watch(3) / 3e3:.0f}")
    for name, words in (
        ("a million runs refine the curves", ["--runs", "1e6"]),
        ("Exercise 2.11 runs", ["ex2.11"]),
    ):
        with Terminal(*words, size=SIZE, env={"COLORTERM": "truecolor"}) as terminal:
            terminal.expect("left")
            row(name, f"{terminal.watch(6) / 6e3:.0f}")


if __name__ == "__main__":
    with scratch_home() as home:
        heading("The app at 120×40, in ms", "what", "median", "worst")
        for section in (
            starting,
            comparing,
            inspecting,
            quizzing,
            partial(commands, home),
        ):
            section()
        bandwidth()
