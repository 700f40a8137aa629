from dataclasses import replace
from pathlib import Path

import pytest

from bandit_tui.files.experiments import presets
from bandit_tui.files.store import Store
from bandit_tui.play.challenge import encode
from bandit_tui.play.rules import Rules
from tests.app.driver import opened


def playing(name="quick", size=(80, 24), **changes):
    return opened(page="play", size=size, rules=Rules(replace(presets("games")[name], **changes)))


async def test_every_way_to_pull_and_no_pull_is_lost():
    async with playing() as driver:
        await driver.press("2", "space", "right", "enter", "9", "1")
        await driver.click(" 2 ─", offset=1)
        await driver.until("Pull 6 of 30")
        assert driver.page.game.arms == [1, 1, 2, 0, 1]


@pytest.mark.parametrize("name", presets("games"))
@pytest.mark.parametrize("size", [(80, 24), (200, 50)])
async def test_a_key_held_past_the_last_pull_leaves_the_debrief_up(name, size):
    async with playing(name, size) as driver:
        await driver.press("2", *"1" * 110, "space", "enter")
        await driver.until("Good or lucky?")
        report = "\n".join(line.plain for line in driver.page.report.text_lines(size[0] - 3))
        wanted = [
            "less regret than",
            "really worth",
            "exploiting",
            "Your style",
            "Everybody's choices",
        ]
        assert all(words in report for words in wanted)
        assert encode(driver.page.game.rules) in report
        assert ("Against perfect play" in report) == (name == "duel")
        assert max(map(len, report.splitlines())) <= size[0] - 4


async def test_the_screen_depends_on_nothing_that_the_player_has_not_seen():
    screens = []
    for hidden in (-50, 900):
        environment = f"gaussian(means=[1, 2, 3], changes={{9: [1, {hidden}, 3]}})"
        async with playing(environment=environment, agents=("ucb",)) as driver:
            await driver.press(*"12312")
            screens.append(await driver.still())
    assert screens[0] == screens[1]


async def test_more_arms_than_fit():
    async with playing(environment="gaussian(arms=40)") as driver:
        await driver.press("down", "down", "right", "enter", "0")
        assert driver.page.game.arms == [21, 9]
        await driver.until("of 40")


async def test_the_colour_of_the_machine_is_also_named():
    async with playing("colours") as driver:
        for _ in range(6):
            await driver.until(("BLUE", "ORANGE")[driver.page.game.context] + " machine")
            await driver.press("1")


async def test_an_unfinished_game_is_carried_on_and_the_coach_marks_it():
    async with playing() as driver:
        await driver.press(*"123", "a")
        await driver.until("Beta(")
        rewards = driver.page.game.rewards
    async with opened(page="play") as driver:
        await driver.until("Pull 4 of 30")
        assert (driver.page.game.rewards, driver.page.game.assisted) == (rewards, True)


async def test_history_reopens_a_debrief_and_exports_every_pull():
    async with playing(steps=3) as driver:
        await driver.press(*"123")
        await driver.until("Good or lucky?")
        code = encode(driver.page.game.rules)
        await driver.press("n", "h")
        await driver.until("won-drew-lost")
        await driver.press("e", "enter")
        await driver.until("Saved")
        assert len(Path("bandit-games.csv").read_text().splitlines()) == 1 + 4 * 3
        await driver.press("enter")
        await driver.until("Good or lucky?")
        await driver.press("o", *code.lower(), "enter")
        await driver.until(lambda: "assisted" in driver.text and "Pull 1 of 3" in driver.text)
    assert len(Store().games()) == 1


async def test_a_damaged_store_never_stops_play():
    Store().path.parent.mkdir(parents=True)
    Store().path.write_text("rubbish" * 99)
    async with playing(steps=3) as driver:
        await driver.press(*"123")
        await driver.until(
            lambda: "Good or lucky?" in driver.text and "not being kept" in driver.text
        )
    assert Store().path.read_text() == "rubbish" * 99


async def test_a_bad_length_is_answered_with_the_limit_of_a_game():
    async with playing() as driver:
        await driver.press("v", "tab", "tab", "down", "0", "enter")
        await driver.until("10,000")
        assert "100,000,000" not in driver.text


async def test_a_game_is_set_up_in_the_app():
    async with playing() as driver:
        await driver.press(
            "v", "d", "a", *"kl_ucb", "enter", "tab", "tab", "down", *"12", "enter", "v"
        )
        await driver.until(lambda: "Pull 1 of 12" in driver.text and "KL-UCB" in driver.text)
