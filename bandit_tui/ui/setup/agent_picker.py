"""The dialog that adds an agent."""

from collections.abc import Callable, Sequence
from functools import partial

from bandit_tui.agents.base import Agent
from bandit_tui.agents.catalog import Catalog, is_built_in
from bandit_tui.errors import printable
from bandit_tui.notation.spec import Spec
from bandit_tui.ui.setup.fields import main_parameter, swept_over_main
from bandit_tui.ui.widgets.dialogs import Option, Picker, matching


def agent_picker(
    catalog: Catalog, swept: bool, check: Callable[[str], None], add: Callable[[str], None]
) -> Picker:
    def option(label: str, detail: str, agent: str) -> Option:
        return Option(label, printable(detail, 200), partial(add, agent), partial(check, agent))

    kinds = sorted(catalog.values(), key=is_built_in)  # The user's own come first.
    listed = matching([option(kind.name, kind.summary(), _starter(kind, swept)) for kind in kinds])

    def source(typed: str) -> Sequence[Option]:
        found = [] if "(" in typed else listed(typed)
        return found or [option(typed, "Add this", typed)]

    return Picker("Add an agent", source, "Type to search, or a whole spec: ucb(c=1)")


def _starter(kind: type[Agent], swept: bool) -> str:
    """With its main parameter written out, so that the legend shows it."""
    spec = Spec(kind)
    if swept:
        return str(swept_over_main(spec))
    main = main_parameter(spec)
    return str(spec.setting(main.name, main.default) if main else spec)
