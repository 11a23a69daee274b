"""The one SQLite file of a study. A transaction makes each change whole, across threads and processes."""

import sqlite3
import threading
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import quote

from vowelscope.common.errors import DamagedStudyError, StorageError, VowelscopeError
from vowelscope.networks.catalogue import DEFAULT_MODEL
from vowelscope.study.store.schema import FORMAT, STATEMENTS

FILE = "study.sqlite"
_WAIT_S = 120
_PAGES_HELD_BACK = 25_000  # 100 MB: a long edit locks readers out only once it has to write to the file
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class _BusyError(StorageError):
    def __str__(self) -> str:
        return f"The study in {self.args[0]} is busy with another change; try again when that has finished."


class _Open(threading.local):
    connection: sqlite3.Connection | None = None
    writing = False


class Database:
    def __init__(self, folder: Path, *, read_only: bool, migrate: Callable[[], None]) -> None:
        """`migrate` is called inside one transaction, where the file is of an older format."""
        self.folder = folder
        self.read_only = read_only
        self._migrate = migrate
        self._open = _Open()
        self._remembered: dict[str, dict[Hashable, Any]] = {}  # under one revision at most

    @property
    def exists(self) -> bool:
        file = self.folder / FILE
        return file.is_file() and file.stat().st_size > 0

    @property
    def revision(self) -> str:
        return self.rows("SELECT value FROM settings WHERE name = 'revision'")[0][0]

    def remembered[Value](self, function: Callable[..., Value], *arguments: Hashable) -> Value:
        """`function(*arguments)`, computed once until the next write. The value is shared, so leave it as it is."""
        if self._open.connection and self._open.writing:  # the revision moves only at the commit
            return function(*arguments)
        revision = self.revision
        values = self._remembered.get(revision, {})
        self._remembered = {revision: values}
        if (function, arguments) not in values:
            values[function, arguments] = function(*arguments)
        return values[function, arguments]

    def rows(self, sql: str, *values: object) -> list[sqlite3.Row]:
        with self.transaction() as connection:
            return connection.execute(sql, values).fetchall()

    def run(self, sql: str, *values: object) -> None:
        self.run_each(sql, [values])

    def run_each(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        with self.transaction(write=True) as connection:
            for values in rows:
                connection.execute(sql, values)

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        """Within another on the same thread, it is part of that one."""
        if write and self.read_only:
            raise VowelscopeError("The demo study is read-only; add your recordings to a study of your own.")
        if self._open.connection:
            if write and not self._open.writing:
                raise RuntimeError("A study cannot be changed inside a transaction that only reads.")
            yield self._open.connection
            return
        try:
            with closing(self._connect(write)) as connection, self._begun(connection, write=write):
                yield connection
        except (sqlite3.DatabaseError, PermissionError, FileExistsError, NotADirectoryError) as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code in _DAMAGE:
                raise DamagedStudyError(self.folder, self._what_is_left()) from error
            if code == sqlite3.SQLITE_BUSY:
                raise _BusyError(self.folder) from error
            raise StorageError(self.folder, error) from error

    @contextmanager
    def _begun(self, connection: sqlite3.Connection, *, write: bool) -> Iterator[None]:
        connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        self._open.connection, self._open.writing = connection, write
        try:
            if _format(connection) == 0:
                _create(connection)
            yield
            if write and connection.total_changes:
                connection.execute("UPDATE settings SET value = hex(randomblob(8)) WHERE name = 'revision'")
            connection.execute("COMMIT" if write else "ROLLBACK")
        finally:
            self._open.connection = None

    def _connect(self, write: bool) -> sqlite3.Connection:
        """To a file of today's format. A study that is not made yet reads as an empty one."""
        if write:
            self._create_file()
        elif not self.exists:
            return _connection("file::memory:")
        connection = self._connect_to_file()
        try:
            version = _format(connection)
            if version > FORMAT:
                raise VowelscopeError(f"The study in {self.folder} is from a newer Vowelscope; upgrade to open it.")
            if 0 < version < FORMAT:
                self._upgrade()
        except BaseException:
            connection.close()
            raise
        if version == 0 and not write:
            connection.close()
            return _connection("file::memory:")
        if version == 0:
            connection.execute("PRAGMA auto_vacuum = FULL")
        return connection

    def _connect_to_file(self) -> sqlite3.Connection:
        return _connection(uri_of(self.folder / FILE) + ("?immutable=1" if self.read_only else "?mode=rw"))

    def _create_file(self) -> None:
        self.folder.mkdir(0o700, parents=True, exist_ok=True)
        # Closing any handle on the file would drop this process's locks on it, so never touch one that exists.
        if not (self.folder / FILE).exists():
            (self.folder / FILE).touch(0o600)

    def _upgrade(self) -> None:
        with closing(self._connect_to_file()) as connection:
            connection.execute("PRAGMA foreign_keys = OFF")  # or replacing a table would delete all that hangs on it
            with self._begun(connection, write=True):
                if _format(connection) < FORMAT:  # another process may have been first
                    self._migrate()
                    connection.execute(f"PRAGMA user_version = {FORMAT}")

    def _what_is_left(self) -> str:
        try:
            with closing(self._connect_to_file()) as connection:
                for table in ("people", "recordings", "analyses", "scorings"):
                    connection.execute(f"SELECT * FROM {table}").fetchall()
        except sqlite3.DatabaseError:
            return f"`sqlite3 {FILE} .recover` saves what can still be read, and its trained models are not touched"
        return "`vowelscope export speakers` still saves its labels and measures"


def uri_of(path: PurePath) -> str:
    """SQLite takes no host name, so a Windows network path goes whole into the path: file:////server/share."""
    return "file:///" + quote(path.as_posix().removeprefix("/"), safe="/:", errors="surrogateescape")


def _connection(uri: str) -> sqlite3.Connection:
    connection = sqlite3.connect(uri, timeout=_WAIT_S, uri=True, isolation_level=None)
    connection.row_factory = sqlite3.Row
    connection.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")
    connection.execute(f"PRAGMA cache_spill = {_PAGES_HELD_BACK}")
    return connection


def _format(connection: sqlite3.Connection) -> int:
    return connection.execute("PRAGMA user_version").fetchone()[0]


def _create(connection: sqlite3.Connection) -> None:
    for statement in STATEMENTS:
        connection.execute(statement)
    connection.executemany("INSERT INTO settings VALUES (?, ?)", [("revision", ""), ("model", DEFAULT_MODEL)])
    connection.execute(f"PRAGMA user_version = {FORMAT}")
