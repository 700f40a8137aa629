"""The app: its screens, and what they share."""

import importlib
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from textual.screen import Screen

from bandit_tui.agents.plugins import catalog_with
from bandit_tui.charts.look import Glyphs, Look, Palette
from bandit_tui.errors import InputError
from bandit_tui.files.preferences import Preferences
from bandit_tui.testbed.study import suits_study
from bandit_tui.ui.bench.cache import OutcomeCache
from bandit_tui.ui.keeper import Keeper
from bandit_tui.ui.opening import Opening
from bandit_tui.ui.terminal.host import Host
from bandit_tui.ui.themes import TERMINAL_THEME, THEMES
from bandit_tui.ui.widgets.canvas import Canvas

if TYPE_CHECKING:
    from bandit_tui.ui.bench.compare import ComparePage
    from bandit_tui.ui.page import Page

PAGES = {
    "compare": "bench.compare:ComparePage",
    "study": "bench.study:StudyPage",
    "inspect": "inspect.page:InspectPage",
    "play": "play.page:PlayPage",
    "learn": "learn.page:LearnPage",
    "quiz": "learn.quiz:QuizPage",
}
WATCH_SECONDS = 0.3


class BanditApp(Host):
    CSS_PATH = "app.tcss"
    TITLE = "bandit-tui"
    ENABLE_COMMAND_PALETTE = False  # The app has its own, which also works in ASCII.
    ALLOW_SELECT = False

    def __init__(self, opening: Opening, preferences: Preferences | None = None) -> None:
        super().__init__()
        self.opening, self.catalog = opening, opening.catalog
        self.keeper, self.outcomes = Keeper(self), OutcomeCache()
        self.pages: dict[str, Page] = {}
        self.way_back: dict[str, str] = {}
        """From a screen to the one that opened it."""
        self.best_scores: dict[str, tuple[int, int]] = {}
        self.copied = ""
        self._saved = self.preferences = preferences or Preferences()
        self._plugin_times = self._modified()
        self.HORIZONTAL_BREAKPOINTS = [(0, "narrow"), (110, "wide"), (170, "vast")]
        self.animation_level = "none"
        for theme in THEMES:
            self.register_theme(theme)
        self.prefer(self.preferences)
        for name in PAGES:
            self.add_mode(name, partial(self.page, name))

    @property
    def first_page(self) -> str:
        plan, result = self.opening.plan, self.opening.result
        if plan and suits_study(plan.experiment, [entry.identity for entry in plan.entries]):
            return "study"
        if result and suits_study(result.experiment, [r.identity for r in result.results]):
            return "study"
        return self.opening.page or "compare"

    async def on_mount(self) -> None:
        await self.switch_mode(self.first_page)
        if self.preferences != self._saved:
            self.keeper.keep("preferences", self.preferences.save)
        if self.opening.plugins:
            self.set_interval(WATCH_SECONDS, self._reload_plugins)
        self.set_timer(0.3, self.read_scores)

    def page(self, name: str) -> "Page":
        """Made when first needed, so that the first frame waits for one screen alone."""
        if name not in self.pages:
            module, kind = PAGES[name].split(":")
            self.pages[name] = getattr(importlib.import_module(f"bandit_tui.ui.{module}"), kind)()
        return self.pages[name]

    @property
    def compare(self) -> "ComparePage":
        return cast("ComparePage", self.page("compare"))

    def go(
        self, name: str, then: Callable[[Any], object] | None = None, back: bool = False
    ) -> None:
        """Shows a screen and hands it to `then`. With `back`, Escape returns from it."""
        if back and name != self.current_mode:
            self.way_back[name] = self.current_mode
        elif name != self.current_mode:
            self.way_back.pop(name, None)

        self._switch(name, then)

    def go_back(self) -> None:
        self._switch(self.way_back.pop(self.current_mode), None)

    def _switch(self, name: str, then: Callable[[Any], object] | None) -> None:
        async def switch() -> None:
            await self.switch_mode(name)
            if then:
                self.attempt(partial(then, self.page(name)))

        self.call_next(switch)

    def attempt(self, action: Callable[[], object]) -> None:
        try:
            action()
        except InputError as error:
            self.tell(str(error), error=True)

    def tell(self, message: str, error: bool = False) -> None:
        self.clear_notifications()
        severity: Any = "error" if error else "information"
        self.notify(message, severity=severity, timeout=8 if error else 4, markup=False)

    def copy(self, text: str) -> None:
        self.copy_to_clipboard(text)
        self.copied = text

    def read_scores(self) -> None:
        def show(scores: dict[str, tuple[int, int]]) -> None:
            self.best_scores = scores
            for page in self.pages.values():
                page.scores_changed()

        self.keeper.fetch(lambda: self.keeper.store.best_quizzes(), show)

    def prefer(self, preferences: Preferences) -> None:
        """As far as this terminal can follow them."""
        self.preferences = preferences
        few_colours = self.console.color_system in ("standard", "windows", None)
        native = self.no_color or few_colours or preferences.theme == "terminal"
        palette = preferences.theme
        if native:
            palette = "none" if self.no_color else "ansi" if few_colours else "any"
        encoding = getattr(sys.__stderr__, "encoding", "utf-8").lower().replace("-", "")
        glyphs = preferences.glyphs if encoding == "utf8" or self.is_headless else "ascii"
        self.look = Look(cast(Glyphs, glyphs), cast(Palette, palette))
        self.ascii_filter.enabled = glyphs == "ascii"
        self.theme = TERMINAL_THEME if native else preferences.theme
        if self.is_running:
            self.keeper.keep("preferences", preferences.save)
            self.call_after_refresh(self.redraw)

    def redraw(self) -> None:
        screens: list[Screen[Any]] = [*self.pages.values(), *self.screen_stack]
        for screen in screens:
            for canvas in screen.query(Canvas):
                canvas.redraw()

    def _modified(self) -> list[tuple[int, int] | None]:
        def stamp(path: Path) -> tuple[int, int] | None:
            try:
                return (status := path.stat()).st_mtime_ns, status.st_size
            except OSError:  # Some editors remove a file just before they write it.
                return None

        return [stamp(path) for path in self.opening.plugins]

    def _reload_plugins(self) -> None:
        times = self._modified()
        if times == self._plugin_times or None in times:
            return
        self._plugin_times = times
        try:
            self.catalog = catalog_with(self.opening.plugins)
        except InputError as error:
            self.tell(f"Not reloaded. {error}", error=True)
            return
        self.tell("Your plug-in changed, and is being run again.")
        for page in self.pages.values():
            if page.is_mounted:
                self.attempt(page.plugins_reloaded)
