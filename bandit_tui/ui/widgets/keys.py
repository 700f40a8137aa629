"""A key is declared once; the footer, the help and the palette are all made from that."""

from textual.binding import Binding

_NAMES = {
    "left": "←",
    "right": "→",
    "up": "↑",
    "down": "↓",
    "escape": "esc",
    "pageup": "pgup",
    "pagedown": "pgdn",
    "question_mark": "?",
    "exclamation_mark": "!",
    "comma": ",",
    "full_stop": ".",
    "plus": "+",
    "minus": "-",
    "left_square_bracket": "[",
    "right_square_bracket": "]",
    "colon": ":",
}


def key(keys: str, action: str, footer: str = "", help: str = "", shown_as: str = "") -> Binding:
    """Without `footer` it stays out of the footer; without `help`, out of the help as well."""
    first = keys.partition(",")[0]
    display = shown_as or _NAMES.get(first, first)
    return Binding(keys, action, footer, show=bool(footer), key_display=display, tooltip=help)


def pair(
    back: str, forth: str, action: str, footer: str = "", help: str = "", size: int = 1
) -> list[Binding]:
    """Two keys that call `action` with -size and size, and are listed as one."""
    names = [_NAMES.get(name, name) for name in (keys.partition(",")[0] for keys in (back, forth))]
    shown_as = "".join(names) if names[0] in "←↑" else " ".join(names)
    return [
        key(back, f"{action}({-size})"),
        key(forth, f"{action}({size})", footer, help, shown_as),
    ]
