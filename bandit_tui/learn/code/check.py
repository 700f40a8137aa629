"""Marks an exercise. A student's file runs only in a worker, so it may hang or exit."""

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from bandit_tui.agents.catalog import AGENTS
from bandit_tui.errors import InputError, PluginError, printable
from bandit_tui.learn.code.case import USUAL
from bandit_tui.learn.code.examiner import Examiner
from bandit_tui.learn.code.exercises import EXERCISES, Exercise, exercise_named
from bandit_tui.learn.code.mistakes import UNTRIED
from bandit_tui.learn.code.student import Student
from bandit_tui.plugins.apart import apart
from bandit_tui.plugins.imprint import Imprint
from bandit_tui.plugins.loading import Catalog, catalog_with
from bandit_tui.plugins.origin import Origin, globals_restored, origins
from bandit_tui.plugins.outside import outside
from bandit_tui.plugins.plain import PlainAgent
from bandit_tui.plugins.source import Source
from bandit_tui.testbed.executor import LocalExecutor
from bandit_tui.testbed.experiment import Experiment
from bandit_tui.testbed.plan import Plan
from bandit_tui.testbed.result import Result
from bandit_tui.testbed.simulation import Simulation
from bandit_tui.workers.worker import impatient

RACE_RUNS, RACE_STEPS = 101, 100
"""Over 100 runs, judging a result has no need to import SciPy."""
SLOWEST_RACER = 1e-4
"""Seconds a step. Any slower, and the race would keep the answer waiting."""
PATIENCE_SECONDS = 1.5
"""For one call. The histories take tens of thousands, so a right answer's are far shorter."""


@dataclass(frozen=True)
class Mark:
    exercise: str
    """Empty if the file could not be loaded."""
    difference: str = ""
    """The first thing that is wrong. Empty if all is right."""
    mistake: str = ""
    """The classic mistake that would explain it."""
    cases: int = 0
    """The histories after which it chose as it should."""
    race: Result | None = None
    """Its result, and then the built-in agent's."""

    @property
    def right(self) -> bool:
        return not self.difference

    @property
    def sentences(self) -> list[str]:
        if self.right:
            return [f"It follows the rule on all {self.cases} histories."]
        return [
            self.difference,
            *[f"That is what happens when {self.mistake}."] * bool(self.mistake),
        ]


@impatient(PATIENCE_SECONDS)
def check_file(path: Path) -> list[Mark]:
    """A mark for each exercise in it. Raises `InputError` if it cannot be read or has none."""
    try:
        source = Source.read(path)
        found = apart(frozenset([source]), _exercises_in, source)
    except PluginError as error:
        return [Mark("", str(error))]
    if not found:
        raise InputError(
            f"{printable(path.name)} has no PlainAgent with an `exercise`. Start one with "
            "`bandit-tui new mine.py --exercise ucb`."
        )
    return [_check(Origin(source, name), exercise_named(found[name]), True) for name in found]


@impatient(PATIENCE_SECONDS)
def check_agent(kind: type, race: bool = False) -> Mark:
    """For an agent in a catalog. Whatever is wrong with it, this returns a mark."""
    (origin,), name = origins([kind]), getattr(kind, "exercise", "")
    try:
        exercise = exercise_named(name)
    except InputError as error:
        return Mark(printable(name), str(error))
    with globals_restored([kind]):
        return _check(origin, exercise, race)


def _check(origin: Origin, exercise: str, race: bool) -> Mark:
    owner = frozenset([origin.source] if origin.source else [])
    try:
        return apart(owner, _examine, origin, exercise, race)
    except PluginError as error:
        return Mark(exercise, str(error))


def _exercises_in(source: Source) -> dict[str, str]:
    module = Origin(source, "").call(source.load)
    return {
        name: str(exercise)
        for name, kind in vars(module).items()
        if isinstance(kind, type) and kind.__module__ == module.__name__
        if (exercise := getattr(kind, "exercise", ""))
    }


def _examine(origin: Origin, name: str, race: bool) -> Mark:
    kind = origin.load()
    if not issubclass(kind, PlainAgent):
        return Mark(name, f"An exercise is a PlainAgent: write class {kind.__name__}(PlainAgent).")
    # Under a name of ours, since its own may be that of the built-in agent.
    catalog = catalog_with([type(kind.__name__, (kind,), {"name": "yours"})])
    with _hushed():
        student = Student(origin)
        mark, form = _best_mark(student, name)
        races = race and mark.right and student.pace < SLOWEST_RACER
        return _raced(mark, form, catalog) if races else mark


def _best_mark(student: Student, name: str) -> tuple[Mark, Exercise]:
    """It must be right for each kind of reward whose parameters it declares, or else for any."""
    declared = student.kind.parameters.keys()
    forms = [form for form in EXERCISES[name] if declared.isdisjoint(form.unless)]
    claimed = [form for form in forms if not declared.isdisjoint(form.marks)]

    def progress(marked: tuple[Mark, Exercise]) -> tuple[bool, bool, int]:
        return marked[0].right, bool(marked[0].mistake), marked[0].cases

    kinds: dict[bool, list[tuple[Mark, Exercise]]] = {}
    for form in claimed or forms:
        kind = kinds.setdefault(bool(claimed) and form.cases[0].wins, [])
        if not any(mark.right for mark, _ in kind):
            kind.append((_mark(student, name, form), form))
    return min((max(kind, key=progress) for kind in kinds.values()), key=progress)


def _mark(student: Student, name: str, form: Exercise) -> Mark:
    for needed, value in form.needs.items():
        if needed not in student.kind.parameters:
            return Mark(name, f"Declare the parameter in the class: {needed} = Number({value}).")
    examiner, before = Examiner(student, form), _outside(student.kind)
    try:
        difference, mistake = examiner.fault() or ("", "")
    except PluginError as error:
        difference, mistake = _raised(error, student, name)
    leaked = [key for key, value in _outside(student.kind).items() if before.get(key) != value]
    if difference and leaked:  # It can pass for nearly any other mistake.
        mistake = f"{printable(min(leaked))} is kept from run to run: create it in start, on self"
    return Mark(name, difference, mistake, examiner.passed)


def _outside(kind: type) -> dict[str, bytes]:
    return {v.name: Imprint(v.value).content for v in outside(kind).values()}


def _raised(error: PluginError, student: Student, name: str) -> tuple[str, str]:
    cause, said = error.__cause__, str(error).rstrip(".")
    if isinstance(cause, NotImplementedError | TimeoutError) or not student.doing:
        return f"{said.replace('NotImplementedError: ', '')}.", ""
    case, fed = student.doing
    story = f"{replace(case, pulls=case.pulls[:fed]).told()}: {said}."
    untried = len({arm for arm, _ in case.pulls[:fed]}) < case.arms
    if name == "ucb" and untried and isinstance(cause, ArithmeticError | ValueError):
        return story, UNTRIED
    divided = name != "gradient" and isinstance(cause, ZeroDivisionError)
    return story, UNTRIED if divided else case.trap


def _raced(mark: Mark, form: Exercise, catalog: Catalog) -> Mark:
    declared = catalog["yours"].parameters
    explores = {"epsilon": 0.1 if "epsilon" in declared else 0}
    settings = {key: USUAL[key] for key in declared if key in USUAL} | explores | dict(form.needs)
    shown = [*form.needs, *({"epsilon"} & AGENTS[form.rival].parameters.keys() - form.needs.keys())]
    agents = (
        _spec("yours", {key: value for key, value in settings.items() if key in declared}),
        _spec(form.rival, {key: settings[key] for key in shown}),
    )
    experiment = Experiment(form.environment, agents, RACE_RUNS, RACE_STEPS)
    try:
        found = Simulation(Plan(experiment, catalog), LocalExecutor(1)).finish()
    except InputError as error:
        return replace(mark, difference=f"In the race: {error}")
    if found.failures:
        return replace(mark, difference=f"In the race: {found.failures[0].error}")
    named = zip(found.results, ("yours", "built-in"), strict=True)
    results = [replace(r, identity=replace(r.identity, label=label)) for r, label in named]
    return replace(mark, race=Result(experiment, results, []))  # Its catalog cannot be sent.


def _spec(name: str, settings: dict[str, float]) -> str:
    return f"{name}({', '.join(f'{key}={value}' for key, value in settings.items())})"


@contextmanager
def _hushed() -> Iterator[None]:
    """A print in `choose` would come tens of thousands of times, and bury the answer."""
    with (
        Path(os.devnull).open("w", encoding="utf-8") as nowhere,
        redirect_stdout(nowhere),
        warnings.catch_warnings(action="ignore"),
        np.errstate(all="ignore"),
    ):
        yield
