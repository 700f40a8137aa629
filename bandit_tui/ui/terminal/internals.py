"""Every use of Textual's private names. A test fails when one of them moves."""

import signal
import sys
from collections.abc import Callable
from encodings import utf_8
from typing import IO, Any, Protocol, cast

from rich.console import RenderableType
from textual import constants
from textual._compositor import LayoutUpdate
from textual.app import App
from textual.driver import Driver
from textual.screen import Screen
from textual.strip import Strip

# Under the kitty protocol, keypads and other alphabets send keys that no binding names. Without it
# the terminal translates them, as it does for the shell.
cast(Any, constants).DISABLE_KITTY_KEY = True


class Wire(Protocol):
    written: int
    """Bytes sent so far."""

    def write(self, data: str) -> None: ...


class Internals(App[None]):
    _drawn: Screen[Any] | None = None

    def get_driver_class(self) -> type[Driver]:
        return super().get_driver_class() if sys.platform == "win32" else SturdyDriver

    @property
    def wire(self) -> Wire | None:
        """The way to a POSIX terminal, if that is where the app runs."""
        return cast(Wire, self._driver) if hasattr(self._driver, "written") else None

    def frame(self) -> list[Strip]:
        """What is on the screen, for tests and screenshots."""
        return self.screen._compositor.render_strips()

    def frame_painted(self) -> None:
        """Called after each frame."""

    def _display(self, screen: Screen[Any], renderable: RenderableType | None) -> None:
        if renderable is not None and not self._batch_count and screen is not self._drawn:
            # Textual drops a new screen's first frames, and may then draw a part over the old one.
            self._drawn = screen
            if not isinstance(renderable, LayoutUpdate):
                renderable = screen._compositor.render_update(True, self._background_screens)
        super()._display(screen, renderable)
        if renderable is not None and self.is_running and not self._closed:
            self.frame_painted()


class _Decoder(utf_8.IncrementalDecoder):
    """Textual's is strict, so that one byte that is not UTF-8 would end the app."""

    def __init__(self) -> None:
        super().__init__(errors="replace")

    def decode(self, input: Any, final: bool = False) -> str:
        if not input:
            raise EOFError
        return super().decode(input, final)


class _Output:
    """Drops what a vanished terminal cannot take. An error would leave Textual waiting for ever."""

    def __init__(self, file: IO[str]) -> None:
        self._file, self.fileno, self._gone = file, file.fileno, False

    def write(self, text: str) -> None:
        self._attempt(lambda: self._file.write(text))

    def flush(self) -> None:
        self._attempt(self._file.flush)

    def _attempt(self, action: Callable[[], object]) -> None:
        try:
            if not self._gone:
                action()
        except OSError:
            self._gone = True


if sys.platform != "win32":
    from textual.drivers import linux_driver

    class SturdyDriver(linux_driver.LinuxDriver):
        """Survives stray bytes and a dropped connection."""

        written = 0

        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **options)
            # Textual draws on stderr, which may have been sent to a log.
            self._file = cast(Any, _Output(cast(IO[str], sys.__stdout__)))
            # The driver looks this name up in its module, and offers no other way in.
            cast(Any, linux_driver).getincrementaldecoder = lambda encoding: _Decoder

        def write(self, data: str) -> None:
            self.written += len(data.encode(errors="replace"))
            super().write(data)

        def run_input_thread(self) -> None:
            try:
                super().run_input_thread()
            except (OSError, EOFError):
                self._app.call_later(self._app.exit, return_code=128 + signal.SIGHUP)
