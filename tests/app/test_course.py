"""The course, through the keys."""

import os
import time
from dataclasses import replace
from pathlib import Path

from bandit_tui.cli.launching import is_newcomer
from bandit_tui.files.experiments import presets
from bandit_tui.files.store import Store
from bandit_tui.learn.lessons import exercises, find_part, parts
from bandit_tui.learn.pictures import score_of, trace_of
from bandit_tui.play.game import Game, Rivals
from bandit_tui.play.rules import Rules
from bandit_tui.testbed.plan import Plan
from bandit_tui.ui.learn.contents import choices
from bandit_tui.ui.widgets.dialogs import matching
from tests.app.driver import opened
from tests.learning.solutions import filled_in
from tests.support import command


def keys_for(part, right):
    """The wrong ones are given first, so the right ones carry on from there."""
    if part.task == "pick":
        return [str(part.right if right else part.right % len(part.options) + 1)]
    if part.task == "calculate":
        return [*str(part.right + 0.02 * (not right)), "enter"]
    if part.task == "tune":
        values = part.dial.values
        place = next(at for at, v in enumerate(values) if part.goal.met_by(score_of(part, v)))
        turns = place - part.dial.start
        return [*["right" if turns > 0 else "left"] * abs(turns) * right, "enter"]
    if part.task == "play":
        setup = replace(part.experiment(), seed=part.seeds[right], agents=("bayes_optimal",))
        machine = Game(Rules(setup)).machine
        worst = [machine.values[0].argmin()] * setup.steps
        arms = Rivals(machine).records[0].arms if right else worst
        return ["enter", *(str(arm + 1) for arm in arms)]
    trace, keys = trace_of(part, ""), []
    for t in part.steps if right else part.steps[:1]:
        arm = trace.moment(t).arm
        update = [*f"{trace.estimates[t - 1, arm] + (not right):.2f}", "enter"]
        keys += update if part.task == "update" else [str((arm + (not right)) % 3 + 1)]
    return keys


def save(path, text):
    """At a later time than before, however coarse the clock."""
    path.write_text(text)
    os.utime(path, ns=(later := time.time_ns(), later))


async def give(driver, part, right):
    if part.task != "write":
        await driver.press(*keys_for(part, right))
        return
    name = part.key.partition("/")[2]
    await driver.still()
    save(Path(f"{name}.py"), filled_in(name) + ("" if right else "    return ("))
    await driver.until(lambda: driver.page.attempt.solved if right else driver.page.attempt.wrong)


async def assert_whole(driver):
    """The text, the picture and the task are all in sight."""
    screen, page = await driver.still(), driver.page
    assert page.picture.size.height >= 7, screen
    assert page.text.region.y == 1 and page.box.region.bottom <= 23, screen
    assert sum(bool(line.strip("│ ")) for line in screen.splitlines()) >= 14, screen


async def test_every_task_refuses_a_wrong_answer_and_ticks_a_right_one():
    async with opened(page="learn") as driver:
        for part in parts():
            assert driver.page.part is part
            await give(driver, part, right=False)
            await assert_whole(driver)
            assert driver.page.attempt.wrong and part.key not in driver.page.ticks
            await give(driver, part, right=True)
            await assert_whole(driver)
            assert f"✓ {part.heading}" in driver.text
            await driver.press("enter")
        await driver.until(f"{len(parts())} of {len(parts())} done")
    assert Store().ticks() == {part.key for part in parts()}


async def test_it_carries_on_where_it_was_left_and_a_shown_answer_earns_no_tick():
    for part in parts()[:2]:
        Store().save_tick(part.key)
    async with opened(page="learn") as driver:
        await driver.until("The price of not knowing")
        await driver.press("h")
        await driver.until("Hint: Each pull gives up")
        await driver.press("A", *"40", "enter")
        await driver.until("Beat greedy")
        await driver.press("up", *"4o", "escape", "enter")
        await driver.until("Not quite.")
    assert len(Store().ticks()) == 2


async def test_a_dial_moves_the_picture_and_a_prediction_hides_it():
    async with opened(page="learn", lesson="values/tune") as driver:
        before = await driver.still()
        await driver.click(" 0.05 ", 1)
        assert await driver.still() != before and "ε=0.05" in driver.text
        await driver.press("o", *"step sizes", "enter")
        await driver.still()
        assert [line.label for line in driver.page.picture.chart.plotted.chart.series] == ["ε=0.1"]
        await driver.click("[2]")
        await driver.still()
        assert len(driver.page.picture.chart.plotted.chart.series) == 2


async def test_a_steps_history_fills_a_tall_screen_and_gives_no_answer_away():
    async with opened(page="learn", size=(120, 36)) as driver:
        page = driver.page
        for part in (part for part in parts() if part.picture == "run"):
            page.open(part)
            screen = await driver.still()
            used = page.picture.arms.size.height + page.picture.chart.size.height
            assert page.box.region.bottom == 35 and page.picture.size.height - used < 6, screen
            if part.task == "update":
                before = page.attempt.trace.moment(part.steps[0]).estimates
                drawn = page.picture.chart.plotted.chart.series[-len(before) :]
                assert [line.y[-1] for line in drawn] == list(before)


async def test_each_exercise_is_found_by_number_and_can_be_explored():
    async with opened(page="learn") as driver:
        found = matching(choices(print, (), {}, driver.app.look))
        assert all(found(part.exercise)[0].act.args == (part,) for part in exercises())
        for number, words in (("2.2", "typed pull 1 of 5"), ("2.10", "Exercise 2.10 · a clue")):
            await driver.press("o", *number, "enter", "v")
            await driver.until(words)
            await driver.press("escape")
            assert driver.page.part is find_part(number)
        await driver.press("o", *"2.7", "enter", "v")
        await driver.until("Does Q converge?")


async def test_a_lesson_starts_the_file_and_runs_none_unasked():
    Path("old.py").write_text(filled_in("gradient") + "open('ran', 'w')\n")
    async with opened(page="learn", lesson="code/gradient") as driver:
        await driver.until("Saving old.py checks it")
        await driver.press("up")
        await driver.until("Press enter to start my_ucb.py")
        await driver.press("enter")
        await driver.until("my_ucb.py, line 22: write the choice here.")
    assert not Path("ran").exists()


async def test_a_newcomer_is_shown_the_way_in():
    plan = Plan(replace(presets()["fig2.2"], runs=10))
    async with opened(plan=plan, newcomer=True) as driver:
        await driver.until("New to bandits? Press l")
        await driver.press("?")
        await driver.until("A bandit is a row of slot machines")
        await driver.press("escape", "right")
        await driver.until(lambda: "New to bandits?" not in driver.text)
        await driver.press("l")
        await driver.until("Your hand on a lever")


def test_a_first_start_is_one_with_nothing_kept():
    assert is_newcomer()
    Store().ticks()
    assert is_newcomer()
    Store().save_tick(parts()[0].key)
    assert not is_newcomer()


def test_learn_names_what_it_cannot_find(home):
    (home / "plain.py").write_text("x = 1\n")
    for where, words in (("2.12", "Unknown lesson '2.12'"), ("plain.py", "holds no exercise")):
        refused = command("learn", where)
        assert refused.returncode == 2 and words in refused.stderr


async def test_course_snapshots():
    async with opened(page="learn") as driver:
        await driver.press(*"1122233")
        await driver.snapshot("learn-lever")
        await driver.press("o")
        await driver.snapshot("learn-contents")
        await driver.press(*"confidence", "enter", "2")
        await driver.snapshot("learn-choose")
        await driver.press("o", *"2.4", "enter", *"0.225", "enter")
        await driver.snapshot("learn-solved")
