import os
import threading
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bandit_tui import InputError
from bandit_tui.text_files import decode, read_text


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
def test_any_unicode_text_reads_back(text):
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        assert decode(text.encode(encoding), "a.txt") == text


@given(st.lists(st.sampled_from(["Café", "€5", "£", "naïve", "–", "“ß”", "°"]), min_size=1))
def test_windows_1252_reads_back(words):
    text = "\n".join(words)
    assert decode(text.encode("cp1252"), "a.txt") == text


def test_an_empty_file_is_read_without_a_word(capfd, caplog):
    Path("empty.txt").touch()
    assert read_text(Path("empty.txt"), 1) == ""
    assert capfd.readouterr() == ("", "") and not caplog.text


def test_a_pipe_past_the_limit_is_refused():
    os.mkfifo("pipe")
    writer = threading.Thread(target=Path("pipe").write_bytes, args=[b"x" * 1_000_001])
    writer.start()
    with pytest.raises(InputError, match="over the limit of 1 MB"):
        read_text(Path("pipe"), 1)
    writer.join()
