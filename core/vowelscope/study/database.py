"""The one SQLite file of a study. A transaction makes each change whole, across threads and processes."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from vowelscope.common.errors import StorageError, VowelscopeError

FORMAT = 1
FILE = "study.sqlite"
_WAIT_S = 120
_OF_RECORDING = "recording TEXT NOT NULL REFERENCES recordings ON DELETE CASCADE"
_SCHEMA = (
    "settings (name TEXT PRIMARY KEY, value TEXT)",
    "cards (model TEXT PRIMARY KEY, card TEXT)",
    "experiments (number INTEGER PRIMARY KEY, kind TEXT, result TEXT)",
    """recordings (id TEXT PRIMARY KEY COLLATE NOCASE, fingerprint TEXT, labels TEXT, details TEXT, overview TEXT,
        vowel_means BLOB, window_moments BLOB, window_sample BLOB)""",
    f"sources (key TEXT PRIMARY KEY, {_OF_RECORDING})",
    f"tables ({_OF_RECORDING}, name TEXT, parquet BLOB, PRIMARY KEY (recording, name))",
    f"clips ({_OF_RECORDING}, turn INTEGER, audio BLOB, PRIMARY KEY (recording, turn))",
    f"annotations ({_OF_RECORDING}, start_s REAL, end_s REAL, "
    "excluded INTEGER, note TEXT, PRIMARY KEY (recording, start_s, end_s))",
)


class Database:
    def __init__(self, folder: Path, *, read_only: bool) -> None:
        self.folder, self.read_only, self._thread = folder, read_only, threading.local()

    @property
    def exists(self) -> bool:
        return (self.folder / FILE).is_file() and (self.folder / FILE).stat().st_size > 0

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        """Within another on the same thread, it is part of that one."""
        if write and self.read_only:
            raise VowelscopeError("The demo study is read-only; add your recordings to a study of your own.")
        if outer := getattr(self._thread, "connection", None):
            yield outer
            return
        try:
            with closing(self._connect(write)) as connection:
                self._thread.connection = connection
                connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                self._check_format(connection)
                yield connection
                if write and connection.total_changes:
                    connection.execute("UPDATE settings SET value = hex(randomblob(8)) WHERE name = 'revision'")
                connection.execute("COMMIT" if write else "ROLLBACK")
        except (sqlite3.DatabaseError, PermissionError, FileExistsError, NotADirectoryError) as error:
            raise StorageError(self.folder, error) from error
        finally:
            self._thread.connection = None

    def create_folder(self) -> None:
        self.folder.mkdir(0o700, parents=True, exist_ok=True)
        # Closing any handle on the file would drop this process's locks on it, so never touch one that exists.
        if not (self.folder / FILE).exists():
            (self.folder / FILE).touch(0o600)

    def _connect(self, write: bool) -> sqlite3.Connection:
        if write:
            self.create_folder()
        uri = (self.folder / FILE).as_uri() + ("?immutable=1" if self.read_only else "?mode=rw")
        connection = sqlite3.connect(
            uri if write or self.exists else ":memory:", timeout=_WAIT_S, uri=True, isolation_level=None
        )
        if not write and not connection.execute("PRAGMA user_version").fetchone()[0]:  # still being made
            connection.close()
            connection = sqlite3.connect(":memory:", isolation_level=None)
        connection.row_factory = sqlite3.Row
        connection.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")
        if write and not self.exists:
            connection.execute("PRAGMA auto_vacuum = FULL")
        return connection

    def _check_format(self, connection: sqlite3.Connection) -> None:
        version = connection.execute("PRAGMA user_version").fetchone()[0]
        if version > FORMAT:
            raise VowelscopeError(f"The study in {self.folder} is from a newer Vowelscope; upgrade to open it.")
        if version == 0:
            for table in _SCHEMA:
                connection.execute(f"CREATE TABLE {table}")
            connection.execute("INSERT INTO settings VALUES ('revision', '')")
            connection.execute(f"PRAGMA user_version = {FORMAT}")
