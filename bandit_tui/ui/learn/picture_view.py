"""A lesson's picture: a chart, a step of a run, or machines."""

from collections.abc import Callable, Sequence

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.containers import Vertical

from bandit_tui.charts.chart import Axis, Chart
from bandit_tui.charts.deciders import value_axis
from bandit_tui.learn.attempts import Illustration
from bandit_tui.learn.layout import step_height, step_lines
from bandit_tui.learn.pictures import RunStep
from bandit_tui.play.evidence import Evidence
from bandit_tui.play.game import Game
from bandit_tui.ui.shell import InApp
from bandit_tui.ui.widgets.chart_view import ChartView
from bandit_tui.ui.widgets.lines import Lines
from bandit_tui.ui.widgets.machines.card import Scene
from bandit_tui.ui.widgets.machines.row import Machines, Motion, latest_payout
from bandit_tui.ui.work import InTurn

SHORTEST_CHART = 6


class PictureView(InApp, Vertical):
    def __init__(self) -> None:
        super().__init__()
        self.chart, self.arms, self.machines = ChartView(), Lines(self._arms, "arms"), Machines()
        self._step: tuple[RunStep, Axis] | None = None
        self._pulls, self._simulating = 0, InTurn()

    def compose(self) -> ComposeResult:
        yield from (self.arms, self.chart, self.machines)

    def clear(self) -> None:
        self._step, self._pulls = None, 0
        self.chart.show(None)
        self.chart.annotate(self.look.words("simulating…"))
        self.workers.cancel_group(self, "simulate")
        self.chart.display = self.arms.display = self.machines.display = False

    def show(self, picture: Illustration, names: Sequence[str]) -> None:
        if isinstance(picture, Game):
            self._show_game(picture)
        elif isinstance(picture, RunStep):
            before = self._step[1] if self._step else None
            self._step = picture, value_axis(picture.trace, picture.moment, before)
            self.arms.display = True
            self.arms.redraw()
            self.on_resize()
            self.chart.annotate()
            self.chart.show(lambda: picture.history)
        else:
            self.chart.display = True
            self._show_chart(picture, names)

    def on_resize(self) -> None:
        """A step's history takes the rows that the step cannot use."""
        if self._step:
            self.arms.styles.max_height = rows = step_height(self._step[0])
            self.chart.display = self.size.height - rows >= SHORTEST_CHART

    @work(exclusive=True, group="simulate")
    async def _show_chart(self, describe: Callable[[], Chart], names: Sequence[str]) -> None:
        chart, look = await self._simulating(describe), self.look
        keys = (look.legend(at, look.words(name)) for at, name in enumerate(names))
        self.chart.annotate(Text("  ").join(keys))
        self.chart.show(lambda: chart)

    def _show_game(self, game: Game) -> None:
        pulls, truth = len(game.arms), game.machine.values if game.over else None
        if self.machines.display and pulls == self._pulls:
            return
        motion: Motion = "" if not pulls else "reveal" if game.over else "pull"
        scene = Scene(Evidence.of(game, pulls), latest_payout(game, self.look), truth)
        self.machines.display, self._pulls = True, pulls
        self.machines.show(scene, game.arms[-1] if pulls else None, motion)

    def _arms(self, width: int, height: int) -> Sequence[Text]:
        return step_lines(*self._step, width, height, self.look) if self._step else []
