"""What Compare and Study share: an editor beside charts that a background run keeps filling."""

from functools import partial
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical

from bandit_tui.charts.layout import meter
from bandit_tui.errors import printable
from bandit_tui.files.experiments import LAST, find_experiment, last_path, presets, read_experiment
from bandit_tui.learn.lessons import lesson_on, lessons
from bandit_tui.testbed.experiment import HIGHEST_SEED, Experiment
from bandit_tui.testbed.plan import Plan
from bandit_tui.testbed.result import Result
from bandit_tui.testbed.study import suits_study
from bandit_tui.ui.bench.legend import Legend
from bandit_tui.ui.bench.runner import Progress, Runner
from bandit_tui.ui.page import Page
from bandit_tui.ui.setup.editor import Editor, Purpose
from bandit_tui.ui.setup.state import Setup
from bandit_tui.ui.widgets.dialogs import Option, Picker, matching
from bandit_tui.ui.widgets.files import open_file
from bandit_tui.ui.widgets.keys import key, pair


class Bench(Page):
    preset: ClassVar[str]
    purpose: ClassVar[Purpose]

    BINDINGS: ClassVar[list[BindingType]] = [
        *pair("left", "right", "step"),
        *pair("up,k", "down,j", "select_agent"),
        key("space", "pause", "pause", "Pause or resume the run"),
        key("o", "open", "open", "Open a preset, your last set-up, or a file"),
        key("e", "export", "export", "Export figures, CSV, JSON, the set-up or its command line"),
        key("r", "restart", help="Restart the run"),
        key("n", "new_seed", help="Run again on a new seed"),
        key("v", "fold", help="Fold the set-up panes away, or bring them back"),
        *pair("pageup", "pagedown", "scroll_table", help="Scroll a long table"),
    ]

    def __init__(self) -> None:
        super().__init__()
        opening, mine = self.lab.opening, self.lab.first_page == self.tab
        plan = opening.plan if mine else None
        self._saved = opening.result if mine else None
        experiment = (
            plan.experiment
            if plan
            else self._saved.experiment
            if self._saved
            else presets()[self.preset]
        )
        self.editor, self.legend = Editor(Setup.of(experiment), self.purpose, plan), Legend()
        self.runner = Runner(self, self._reported)
        self.progress: Progress | None = None
        self.shown_setup = self.editor.setup
        """The one that `progress` is of, which the editor may be a moment ahead of."""
        self._running_setup, self.paused = self.editor.setup, False
        self._pause_offered = False

    def charts(self) -> ComposeResult:
        raise NotImplementedError

    def show_results(self) -> None:
        raise NotImplementedError

    def exported(self, result: Result) -> Result:
        """With the charts that are on screen."""
        raise NotImplementedError

    def began(self, fresh: bool) -> None:
        """A run has started, or a saved result has been opened."""

    def body(self) -> ComposeResult:
        with Horizontal(classes="fill"):
            yield self.editor
            with Vertical(classes="fill"):
                yield from self.charts()
        yield self.legend

    def headline(self) -> str:
        return printable(self.editor.setup.experiment.title, 100)

    def topic(self) -> str:
        title, agent = self.editor.setup.experiment.title, self.editor.agent(self.editor.selected)
        for name, lesson in lessons().items():
            if lesson.opens[0] == "experiment" and presets()[lesson.opens[1]].title == title:
                return name
        return lesson_on(agent) if agent else super().topic()

    def on_mount(self) -> None:
        self.legend.reserve(len(self.editor.setup.colours))
        if self._saved:
            self.show_saved(self._saved)
        else:
            self.editor.apply(self.editor.setup, fresh=True)

    def on_unmount(self) -> None:
        self.runner.stop()

    def plugins_reloaded(self) -> None:
        self.editor.apply(self.editor.setup)

    def on_editor_changed(self, event: Editor.Changed) -> None:
        if self.editor.plan is None:
            return
        self._running_setup, self.paused = self.editor.setup, False
        if event.fresh:
            self.progress = None
        self.runner.start(self.editor.plan)
        self.began(event.fresh)
        self.top_bar.redraw()
        self.say()
        self.offer_pause()
        if event.fresh:
            self.show_results()

    def on_editor_looked(self) -> None:
        self.say()
        self.show_results()

    def on_legend_picked(self, event: Legend.Picked) -> None:
        self.editor.agents.choose(event.family)

    def _reported(self, progress: Progress) -> None:
        self.progress, self.shown_setup = progress, self._running_setup
        self.say()
        self.show_results()
        self.offer_pause()

    @property
    def under_way(self) -> bool:
        return (
            self.progress is None
            or self.progress.share < 1
            or self.shown_setup is not self._running_setup
        )

    def offer_pause(self) -> None:
        if self.under_way != self._pause_offered:
            self._pause_offered = self.under_way
            self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return self.under_way if action == "pause" else super().check_action(action, parameters)

    def say(self) -> None:
        failures = self.progress.result.failures if self.progress else []
        spec, note = self.editor.agent(self.editor.selected), self.editor.setup.experiment.note
        if failures and not self.editor.hint:
            self.note.say(f"{failures[0].identity.label} failed. {failures[0].error}", "bad")
        else:
            self.note.say(
                self.editor.hint or printable(note or (spec.kind.summary() if spec else ""), 300)
            )

    def is_hidden(self, family: int) -> bool:
        return self.shown_setup.colours[family] in self.editor.setup.hidden

    def name_in_table(self, family: int, colour: int, label: str) -> Text:
        hidden = Text(f"○ {label}", self.look.ink("muted"))
        return hidden if self.is_hidden(family) else self.look.legend(colour, label)

    def status(self, share: float, words: str) -> Text:
        look = self.look
        words = f"paused at {words}" if self.paused else words
        return Text.assemble(
            (f"{words} ", look.ink("muted")), meter(share, 8, look.ink("accent"), look)
        )

    def run_status(self) -> Text | str:
        if self.progress is None:
            return "paused" if self.paused else "starting"
        share, seconds = self.progress.share, round(self.progress.seconds_left)
        left = (
            f", {seconds // 60}:{seconds % 60:02} left" if seconds > 0 and (not self.paused) else ""
        )
        return self.status(share, f"{share:.0%}{left}") if share < 1 else ""

    def load(self, experiment: Experiment) -> None:
        replaced = self.editor.setup.experiment
        self.editor.apply(Setup.of(experiment), fresh=True, select=len(experiment.agents) - 1)
        if self.editor.display:
            self.set_focus(self.editor.agents)
        if not replaced.note:  # It was no preset, which could simply be opened again.
            self.lab.tell("Press u to get your last set-up back.")

    def open(self, experiment: Experiment, back: bool = False) -> None:
        """In Compare or in Study, whichever suits it."""
        identities = [entry.identity for entry in Plan(experiment, self.lab.catalog).entries]
        tab = "study" if suits_study(experiment, identities) else "compare"
        self.lab.go(tab, lambda page: page.load(experiment), back)

    def show_saved(self, result: Result) -> None:
        self.runner.stop()
        self._running_setup = Setup.of(result.experiment)
        self.editor.display_only(self._running_setup, None, len(result.experiment.agents) - 1)
        self.began(fresh=True)
        self.top_bar.redraw()
        self._reported(Progress(result))

    def _open_if_it_runs(self, experiment: Experiment) -> None:
        self.lab.attempt(partial(self.open, experiment))

    def _open_path(self, path: Path) -> None:
        if path.suffix.lower() != ".json":
            catalog = self.lab.catalog  # Its data file is read off the UI thread, and then cached.
            self.lab.keeper.do(
                lambda: Plan(read_experiment(path), catalog).experiment, self._open_if_it_runs
            )
            return
        from bandit_tui.files.results import read_result

        def show(result: Result) -> None:
            studied = suits_study(result.experiment, [r.identity for r in result.results])
            self.lab.go("study" if studied else "compare", lambda page: page.show_saved(result))

        self.lab.keeper.do(partial(read_result, path), show)

    def action_open(self) -> None:
        options = [Option(name, e.title, partial(self.open, e)) for name, e in presets().items()]
        if last_path().exists():
            options.append(
                Option(
                    LAST, "Your last set-up in Compare", lambda: self.open(find_experiment(LAST))
                )
            )
        file = partial(open_file, self.lab, "Open", (".toml", ".json"), self._open_path)
        options.append(Option("file…", "An experiment (.toml) or a saved result (.json)", file))
        options.append(Option("data…", "Your own arms, from a CSV file", self.editor.action_data))
        self.app.push_screen(Picker("Open", matching(options)))

    def action_export(self) -> None:
        from bandit_tui.ui.bench.exports import offer_exports

        progress = self.progress
        if (
            progress
            and progress.share == 1
            and progress.result.results
            and self.shown_setup is self._running_setup
        ):
            offer_exports(self.lab, self.exported(progress.result))
        else:
            self.lab.tell("There is no finished result to export yet.")

    def action_pause(self) -> None:
        self.paused = not self.paused
        self.runner.pause(self.paused)
        self.show_results()

    def action_restart(self) -> None:
        self.lab.attempt(partial(self.editor.apply, self.editor.setup, fresh=True))

    def action_new_seed(self) -> None:
        setup = self.editor.setup
        seed = (setup.experiment.seed + 1) % HIGHEST_SEED
        self.lab.attempt(partial(self.editor.apply, setup.changed(seed=seed)))

    def action_fold(self) -> None:
        self.editor.display = not self.editor.display
        self.set_focus(self.editor.agents if self.editor.display else None)

    def action_step(self, direction: int) -> None:
        self.editor.parameters.action_step(direction)

    def action_select_agent(self, by: int) -> None:
        self.editor.agents.action_move(by)

    def action_scroll_table(self, by: int) -> None:
        self.legend.scroll_rows(by * max(1, self.legend.size.height - 2))
