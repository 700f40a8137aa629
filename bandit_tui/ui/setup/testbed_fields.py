"""The fields of the Testbed pane: the environment, and how long and how often it is played."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from bandit_tui.core.task import Task
from bandit_tui.environments.catalog import parse_environment
from bandit_tui.errors import InputError, printable
from bandit_tui.notation.parameters import Whole
from bandit_tui.notation.values import Value
from bandit_tui.notation.vary import as_written, read_varied
from bandit_tui.plugins.loading import Catalog
from bandit_tui.ui.setup.fields import Field, field_for, is_default
from bandit_tui.ui.setup.state import Setup

COUNTED_BY_LISTS = ("arms", "contexts")


def testbed_fields(
    setup: Setup,
    catalog: Catalog,
    task: Task | None,
    editable: Sequence[Whole],
    edit: Callable[[Setup], None],
) -> list[Field]:
    experiment = setup.experiment
    sizes = [_size_field(setup, size, edit) for size in editable]
    try:
        variables = as_written(experiment.vary)
        spec = parse_environment(experiment.environment, catalog.environments, variables)
    except InputError:  # Only a saved result is shown unchecked.
        return sizes

    def use(text: str) -> None:
        edit(setup.changed(environment=text))

    def next_kind(direction: int) -> None:
        kinds = [name for name in catalog.environments if name != "data"]  # That needs a file.
        place = kinds.index(spec.kind.name) + direction if spec.kind.name in kinds else 0
        use(kinds[place % len(kinds)])

    def apply(name: str, value: Value) -> None:
        tidy = is_default(spec.kind.parameters[name], value)
        changed = spec.without(name) if tidy else spec.setting(name, value)
        if name == "means" and spec.kind.built_in:
            changed = changed.without(*COUNTED_BY_LISTS)
        use(str(changed))

    values: dict[str, Any] = dict(spec.values)
    listed = isinstance(values.get("means"), tuple) or values.get("changes")
    if task and spec.kind.built_in and listed:
        values |= {name: float(getattr(task, name)) for name in COUNTED_BY_LISTS}
    help = f"type: {spec.kind.summary()} D opens a data file."
    kind = Field("type", spec.kind.name, help, next_kind, use, str(spec))
    own = [
        field_for(p, values[name], partial(apply, name), variables)
        for name, p in spec.kind.parameters.items()
    ]
    linked = [_vary_field(setup, edit)] if any(size.name == "runs" for size in editable) else []
    last = [field for field in sizes if field.name == "score_from"]
    return [kind, *(field for field in sizes if field not in last), *own, *last, *linked]


def _vary_field(setup: Setup, edit: Callable[[Setup], None]) -> Field:
    def enter(text: str) -> None:
        varied = tuple(filter(None, map(str.strip, text.split(";"))))
        read_varied(varied)
        edit(setup.changed(vary=varied))

    def step(direction: int) -> None:
        raise InputError("Press enter to type this value.")

    text = "; ".join(setup.experiment.vary)
    help = "vary: a name that any field may use, with its values: gap=evenly(0.1, 1, 10)."
    return Field("vary", printable(text) or "–", help, step, enter, text, is_default=not text)


def _size_field(setup: Setup, size: Whole, edit: Callable[[Setup], None]) -> Field:
    name, experiment = size.name, setup.experiment

    def resize(value: Value) -> None:
        changes = {name: size.bind(size.checked(value))}
        if name == "steps":  # Keep scoring the same share of the run.
            skipped = (experiment.score_from - 1) * changes[name] // experiment.steps
            changes["score_from"] = 1 + skipped
        edit(setup.changed(**changes))

    field = replace(field_for(size, float(getattr(experiment, name)), resize), sweep=None)
    if name == "seed":
        return replace(field, step=lambda by: resize(float(max(0, experiment.seed + by))))
    return field
