"""The Board screen, and handing in from Play."""

import re
import shutil
from pathlib import Path

import pytest

from bandit_tui.classroom.board import Board
from bandit_tui.classroom.folder import HandIn
from bandit_tui.play.game import Game
from bandit_tui.ui.board import page
from tests.app.driver import opened
from tests.classroom.games import code, hand_in, played, rules

FOLDER = Path("class")


@pytest.fixture(autouse=True)
def folder(monkeypatch):
    FOLDER.mkdir()
    monkeypatch.setattr(page, "LOOK_SECONDS", 0.02)
    monkeypatch.setattr(Path, "absolute", lambda path: "/var/tmp" / path)


async def select(driver, name):
    """Once the ladder is laid out: the note below it may name the player first."""
    await driver.until("1 player")
    await driver.still()
    await driver.click(name)


async def test_snapshots_of_the_board():
    async with opened(page="board", board=Board(FOLDER, rules())) as driver:
        await driver.until("Thompson")
        await driver.snapshot("board-waiting")
        names = ["[bold]Zoë", "a name that is too long for its column", *map(str, range(3, 41))]
        lines = [f"{name}: {code(n, assisted=n == 4)}" for n, name in enumerate(names)]
        (FOLDER / "notes.txt").write_text("Bring chalk")
        Path("codes.txt").write_text("\n".join(lines))
        Path("codes.txt").rename(FOLDER / "codes.txt")
        await driver.until("40 players")
        await driver.snapshot("board")
        await driver.press("m", "A")
        await driver.snapshot("board-revealed")
        await driver.press("A", "down", "enter")
        await driver.snapshot("board-review")
        await driver.press("escape", "!")
        await driver.until("notes.txt  It holds no result code.")


async def test_the_review_keeps_the_secret_until_it_is_revealed():
    hand_in(FOLDER, "Ann", played(1))
    async with opened(page="board", board=Board(FOLDER)) as driver:
        await select(driver, "Ann")
        await driver.press("enter", "m")
        hidden = await driver.still()
        assert "The game of Ann" in hidden and "true" not in hidden
        await driver.press("escape", "A", "enter")
        assert "★ true" in await driver.still()


@pytest.mark.parametrize("name", ["Ann", "Thompson"])
async def test_a_review_names_its_player_once_and_is_not_addressed_to_them(name):
    hand_in(FOLDER, "Ann", played(1))
    async with opened(page="board", board=Board(FOLDER), size=(120, 50)) as driver:
        await select(driver, name)
        await driver.press("A", "enter")
        screens = [await driver.still()]
        assert screens[0].count(f"● {name}") == 1
        for key in "jm":
            await driver.press(key)
            screens.append(await driver.still())
        assert f"{name}'s regret beat" in screens[-1]
        assert not re.search(r"(?i)\byou", "".join(screens))


async def test_each_colours_best_arm_is_revealed_and_names_survive_a_small_window():
    hand_in(FOLDER, "Annabelle", game := played(1, game="colours"))
    async with opened(page="board", board=Board(FOLDER)) as driver:
        await driver.until("Annabelle")
        await driver.press("A")
        blue, orange = game.machine.all_values[0].argmax(1) + 1
        await driver.until(f"Blue: {blue}")
        assert f"Orange: {orange}" in driver.text
        await driver.pilot.resize_terminal(60, 18)
        assert "Annabelle  " in await driver.still()


async def test_the_selection_follows_its_player_and_trouble_passes():
    hand_in(FOLDER, "Ann", played(1))
    async with opened(page="board", board=Board(FOLDER)) as driver:
        await select(driver, "Ann")
        best = Game(rules(), [2] * 30)
        hand_in(FOLDER, "Bo", best)
        await driver.until("Latest: Bo.")
        ladder = driver.page.ladder
        assert ladder.rungs[ladder.selected][1].name == "Ann"
        await driver.press("c", "p", "L")
        assert driver.app.current_mode == "board"
        shutil.rmtree(FOLDER)
        await driver.until("There is no folder")
        FOLDER.mkdir()
        await driver.until("Waiting for the first game")
        await driver.press("down", "right", "enter", "A", "m", "end", "question_mark")
        await driver.until("Reveal the true values")


async def test_play_hands_in_its_challenge_once_and_no_other_game():
    place = HandIn.checked(FOLDER, "Ann", rules())
    async with opened(page="play", game=Game(rules()), hand_in=place) as driver:
        await driver.still()
        await driver.press(*"1" * 30)
        await driver.until("Handed in as Ann")
        await driver.press("n")
        await driver.until("Pull 1 of 30")
        await driver.press(*"1" * 30)
        await driver.until("Accuracy")
    (person,) = Board(FOLDER).read().people
    assert person.record.arms.tolist() == [0] * 30 and len(list(FOLDER.iterdir())) == 1


async def test_a_game_that_cannot_be_handed_in_leaves_its_code():
    place = HandIn.checked(FOLDER, "Ann", rules())
    async with opened(page="play", game=Game(rules()), hand_in=place) as driver:
        await driver.still()
        FOLDER.rmdir()
        await driver.press(*"1" * 30)
        await driver.until("Not handed in")
        await driver.still()
        assert "Give your teacher this code: R2-" in driver.app.writes.finish()[0]
