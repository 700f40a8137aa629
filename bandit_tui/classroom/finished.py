"""A tournament's checkpoint: the result of each entry that has played to the end, in SQLite."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from bandit_tui.errors import InputError, printable
from bandit_tui.files.checkpoint import FORMAT
from bandit_tui.files.results import parse_result, to_json
from bandit_tui.testbed.plan import Plan
from bandit_tui.testbed.result import Result
from bandit_tui.workers.opened import files_read

APPLICATION_ID = int.from_bytes(b"BTto")
_SCHEMA = "CREATE TABLE finished (key TEXT PRIMARY KEY, read TEXT, seconds REAL, result BLOB)"


class Finished:
    """A result is found again only while all that made it is unchanged."""

    def __init__(self, path: Path, limits: object) -> None:
        self._path, self._limits = path, limits
        with self._opened() as db:
            if not db.execute("SELECT 1 FROM sqlite_master").fetchone():
                db.executescript(f"BEGIN; {_SCHEMA}; PRAGMA application_id = {APPLICATION_ID}; END")
            if db.execute("PRAGMA application_id").fetchone() != (APPLICATION_ID,):
                raise sqlite3.DatabaseError("it is not a tournament's")

    def find(self, plan: Plan) -> tuple[Result, float] | None:
        """With the seconds that it took."""
        with self._opened() as db:
            query = "SELECT read, seconds, result FROM finished WHERE key = ?"
            for read, seconds, result in db.execute(query, [self._key(plan)]).fetchall():
                if all(_stamp(Path(file)) == stamp for file, stamp in json.loads(read).items()):
                    return parse_result(result, printable(self._path.name)), seconds
        return None

    def add(self, plan: Plan, result: Result, seconds: float, own: Path) -> None:
        """Which entry read a file is not known, but none depends on code outside its `own` path."""
        files = (f for f in files_read() if f.suffix != ".py" or f.is_relative_to(own.absolute()))
        read = json.dumps({str(file): _stamp(file) for file in files})
        with self._opened() as db:
            row = self._key(plan), read, seconds, to_json(result)
            db.execute("REPLACE INTO finished VALUES (?, ?, ?, ?)", row)

    def _key(self, plan: Plan) -> str:
        code = [(source.paths[0], source.digest) for source in plan.catalog.sources]
        data = [problem.environment.fingerprint() for problem in plan.problems]
        makeup = FORMAT, plan.experiment.to_mapping(), code, data, self._limits
        return hashlib.sha256(json.dumps(makeup, default=str).encode()).hexdigest()

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(
                sqlite3.connect(self._path.absolute(), timeout=60, isolation_level=None)
            ) as db:
                yield db
        except sqlite3.Error as error:
            raise InputError(
                f"Cannot use the checkpoint {printable(str(self._path))}: {error}. It was left "
                "alone; name another file, or delete it."
            ) from error


def _stamp(file: Path) -> list[int] | None:
    return [(status := file.stat()).st_size, status.st_mtime_ns] if file.is_file() else None
