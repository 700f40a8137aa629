import zlib
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bandit_tui import InputError
from bandit_tui.files.experiments import presets
from bandit_tui.files.games import find_game
from bandit_tui.play import challenge
from bandit_tui.play.challenge import decode, encode
from bandit_tui.play.game import Game, Rivals
from bandit_tui.play.rules import Rules
from bandit_tui.testbed.experiment import Experiment

CODE = encode(Rules(replace(presets("games")["quick"], seed=4_000_000_000)))


def forged(text):
    packer = zlib.compressobj(wbits=-15)
    return challenge._spelt(b"\0" + packer.compress(text) + packer.flush())


@pytest.mark.parametrize("name", presets("games"))
def test_a_built_in_game_has_a_short_code(name):
    setup = find_game(name)
    assert len(encode(Rules(setup))) <= 27
    assert find_game(encode(Rules(setup))) == setup


@given(st.integers(0, 10**15), st.integers(1, 500), st.floats(0.01, 1))
def test_any_set_up_survives_its_code(seed, steps, chance):
    agents = (f"epsilon_greedy(epsilon=min({chance!r},1/t))", "kl_ucb")
    rules = Rules(Experiment(f"bernoulli(means=[{chance!r}, 0.5])", agents, steps=steps, seed=seed))
    assert Rules(decode(encode(rules))).setup == rules.setup


GOLDEN = {
    "B1-083YQ-8W634-0CY90": ([0.8075788, 0.4198107], [21.0, 22.0, 20.0]),
    "B1-083YP-8YZER-0CJNR": ([-0.3940688, -0.915718], [128.5134356, 110.2309772, 92.9421517]),
    "B1-083YP-6TYT4-3G06X-H": (
        [44.9633171, 40.9778071],
        [4718.9089286, 4750.5661071, 4783.8018861],
    ),
    "B1-083YQ-8XTGW-0N898": ([-2.9675269, 0.693786], [89.4875592, 99.3568638, 90.0737512]),
    "B1-083YP-8ZC7R-0D3HR": ([0.4198107, 0.6259308], [36.0]),
}


@pytest.mark.parametrize("code", GOLDEN)
def test_a_code_of_version_1_gives_the_same_game_for_ever(code):
    values, scores = GOLDEN[code]
    machine = Game(Rules(find_game(code))).machine
    assert machine.values[-1, :2].tolist() == pytest.approx(values, abs=1e-6)
    ours = [record.rewards.sum() for record in Rivals(machine).records.values()]
    assert ours == pytest.approx(scores, abs=1e-6)


def test_case_spacing_and_lookalike_letters_do_not_matter():
    for typed in (
        CODE.lower(),
        CODE.replace("-", "\u2013") + ".",
        CODE.replace("-", " "),
        CODE.replace("-", ""),
        CODE.replace("0", "O").replace("1", "l"),
    ):
        assert find_game(typed) == find_game(CODE)


def test_every_slip_of_one_letter_is_detected():
    letters = CODE.replace("-", "")
    slips = {
        letters[:at] + other + letters[at + 1 :]
        for at in range(len(letters))
        for other in ["", *challenge.CROCKFORD]
    }
    slips |= {
        letters[:at] + letters[at : at + 2][::-1] + letters[at + 2 :] for at in range(len(letters))
    }
    for slip in slips - {letters}:
        with pytest.raises(InputError, match="mistyped"):
            decode(slip)


def test_a_code_can_name_no_file_and_no_plug_in(home):
    (home / "arms.csv").write_text("0.2\n0.8\n")
    with pytest.raises(InputError, match="no file"):
        encode(Rules(Experiment('data("arms.csv")', ("ucb",), steps=5)))
    with pytest.raises(InputError, match="names a file"):
        decode(forged(b'5\nDATA("arms.csv")\nucb'))
    with pytest.raises(InputError, match="Unknown agent"):
        Rules(decode(forged(b"5\ngaussian\nmy_agent")))
    with pytest.raises(InputError, match="mistyped"):
        decode(forged(b"5\ngaussian\n" + b" " * 10**6))


@settings(max_examples=300)
@given(
    st.text() | st.binary(max_size=30).map(forged) | st.binary(max_size=30).map(challenge._spelt)
)
def test_any_code_gives_a_game_or_a_clear_error(code):
    try:
        assert Rules(find_game(code)).opponents
    except InputError as error:
        assert str(error).isprintable()
