"""Sends the units of work to a Dask cluster."""

import logging
from typing import Any

from bandit_tui.errors import InputError, printable
from bandit_tui.testbed.unit import Report, Unit, advance_all

PATIENCE_SECONDS = 10


class ClusterCrew:
    """Dask itself reruns the share of a worker that dies."""

    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError as error:
            raise InputError('--scheduler needs Dask. Install it: pip install ".[dask]"') from error
        logging.getLogger("distributed").setLevel(logging.CRITICAL)  # Errors are reported below.
        self._dask: Any = distributed
        self._address = printable(address)
        try:
            self._client = self._dask.Client(
                address, timeout=PATIENCE_SECONDS, set_as_default=False
            )
        except (OSError, ValueError, TypeError) as error:
            problem = f"No Dask scheduler answers at {self._address}."
            raise InputError(f"{problem} Check the address, such as tcp://host:8786.") from error
        self.size = self.hands(0)

    def hands(self, seconds_left: float) -> int:
        """One share a worker: threads in one process would only queue for Python's lock."""
        try:
            self._client.wait_for_workers(1, timeout=PATIENCE_SECONDS)
            return max(1, len(self._client.nthreads()))
        except OSError as error:
            problem = f"The cluster at {self._address} has no workers, or has gone."
            raise InputError(f"{problem} Start one with `dask worker`.") from error

    def run(self, shares: list[list[Unit]]) -> list[list[Report]]:
        futures = [self._client.submit(advance_all, Sealed(share), pure=False) for share in shares]
        return [self._wait(future) for future in futures]

    def close(self) -> None:
        self._client.close()

    def _wait(self, future: Any) -> list[Report]:
        while True:
            try:
                reports: list[Report] = future.result(timeout=2)
                return reports
            except TimeoutError:
                self.hands(0)
            except Exception as error:
                raise InputError(
                    f"The cluster failed: {type(error).__name__}: {printable(str(error), 200)} "
                    "Check that its workers are up, with this version of bandit-tui."
                ) from error


class Sealed(list[Unit]):
    """A list that Dask passes on whole, where it would search a plain one for tasks."""
