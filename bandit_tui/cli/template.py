"""`bandit-tui new`: a working agent or environment to start from."""

import keyword
from pathlib import Path
from string import Template

from bandit_tui.agents.catalog import AGENTS
from bandit_tui.core.wording import shell_line
from bandit_tui.environments.catalog import ENVIRONMENTS
from bandit_tui.errors import InputError, printable
from bandit_tui.files.experiments import PRESETS
from bandit_tui.notation.syntax import normal_name

IMPORTED = ("Agent", "Number", "PlainAgent", "PlainEnvironment")


def write_agent(path: Path, start: str = "agent") -> str:
    """From one of the templates among the presets. Returns the command that runs it."""
    path = path if path.suffix else Path(f"{path}.py")
    name = normal_name(path.stem)
    if path.suffix != ".py" or not (name.isidentifier() and name.isascii() and name[0].isalpha()):
        raise InputError(
            f"'{printable(path.name)}' cannot name an agent. Use a name like my_agent.py."
        )
    noun, taken = ("environment", ENVIRONMENTS) if start == "environment" else ("agent", AGENTS)
    if name in taken:
        raise InputError(f"There is already an {noun} '{name}'. Use a name like my_{name}.py.")
    title = name.title().replace("_", "")
    if keyword.iskeyword(title) or title in IMPORTED:
        title = f"My{title}"
    template = Template((PRESETS / f"{start}.py.txt").read_text("utf-8"))
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(template.substitute(name=name, title=title, file=shell_line([path.name])))
    except FileExistsError as error:
        raise InputError(
            f"{printable(str(path))} exists and was left alone. Use another name."
        ) from error
    except OSError as error:
        raise InputError(f"Cannot write {printable(str(path))}: {error.strerror}.") from error
    uses = ["-e", name] if start == "environment" else ["-a", name, "-a", "epsilon_greedy"]
    return shell_line(["bandit-tui", "--plugin", str(path), *uses])
