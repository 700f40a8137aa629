"""Where the app keeps its own files."""

import pytest

from bandit_tui.errors import InputError
from bandit_tui.files.experiments import find_experiment
from bandit_tui.files.preferences import Preferences


def test_without_a_home_folder_only_what_is_kept_there_is_refused(monkeypatch):
    def homeless(name):
        raise RuntimeError("could not determine the home directory")

    monkeypatch.setattr("bandit_tui.files.preferences.user_config_path", homeless)
    monkeypatch.setattr("bandit_tui.files.experiments.user_state_path", homeless)
    assert Preferences.load() == Preferences()
    with pytest.raises(InputError, match="Set HOME"):
        find_experiment("last")
