"""A recording's tables, as Parquet, and the sound of its turns."""

import io
from collections.abc import Collection, Iterable, Sequence

import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from vowelscope.common.errors import VowelscopeError
from vowelscope.study.store.database import Database
from vowelscope.study.store.register import Record

CACHE = "cache:"  # tables whose names start so go when the utterances change
FORMANT_TERMS = f"{CACHE}formant terms"


class Frames:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, record: Record, name: str) -> pd.DataFrame | None:
        rows = self._database.rows("SELECT parquet FROM tables WHERE recording = ? AND name = ?", record.key, name)
        return _read(record, rows[0][0]).to_pandas(use_threads=False) if rows else None

    def gathered(self, records: Iterable[Record], name: str) -> pd.DataFrame:
        """The rows of this table in all the recordings that have it, with each one's `key` as the index."""
        sql = "SELECT key, parquet FROM recordings CROSS JOIN tables ON recording = key AND tables.name = ?"
        stored = dict(map(tuple, self._database.rows(sql, name)))
        tables = {record.key: _read(record, stored[record.key]) for record in records if record.key in stored}
        if not tables:
            return pd.DataFrame()
        frame = pa.concat_tables(tables.values(), promote_options="permissive").to_pandas(use_threads=False)
        return frame.set_axis(pd.Index(list(tables)).repeat(list(map(len, tables.values()))))

    def put(self, record: Record, name: str, frame: pd.DataFrame) -> None:
        """An empty table is not kept."""
        if frame.empty:
            self.drop(record, [name])
            return
        self._database.run("REPLACE INTO tables VALUES (?, ?, ?)", record.key, name, _written(_as_arrow(frame)))

    def scatter(self, name: str, frame: pd.DataFrame) -> None:
        """Gives each recording its rows, by the keys in the index, if it is still there. `gathered` reads them back."""
        table = _as_arrow(frame)
        rows = [(name, _written(table.take(at)), key) for key, at in frame.groupby(level=0).indices.items()]
        self._database.run_each("REPLACE INTO tables SELECT key, ?, ? FROM recordings WHERE key = ?", rows)

    def names(self, record: Record) -> list[str]:
        return [row[0] for row in self._database.rows("SELECT name FROM tables WHERE recording = ?", record.key)]

    def holders(self, name: str) -> list[str]:
        """The names of the recordings that have this table."""
        sql = "SELECT recordings.name FROM tables JOIN recordings ON key = recording WHERE tables.name = ? ORDER BY 1"
        return [row[0] for row in self._database.rows(sql, name)]

    def drop(self, record: Record, names: Collection[str]) -> None:
        rows = [(record.key, name) for name in names]
        self._database.run_each("DELETE FROM tables WHERE recording = ? AND name = ?", rows)

    def drop_everywhere(self, name: str) -> None:
        self._database.run("DELETE FROM tables WHERE name = ?", name)

    def drop_caches(self, record: Record) -> None:
        self.drop(record, [name for name in self.names(record) if name.startswith(CACHE)])

    def clips(self, record: Record, turns: Iterable[int] | None) -> list[bytes]:
        if turns is None:
            rows = self._database.rows("SELECT audio FROM clips WHERE recording = ? ORDER BY turn", record.key)
            return [row[0] for row in rows]
        sql = "SELECT audio FROM clips WHERE recording = ? AND turn = ?"
        with self._database.transaction():
            return [row[0] for turn in turns for row in self._database.rows(sql, record.key, int(turn))]

    def put_clips(self, record: Record, clips: Sequence[bytes]) -> None:
        rows = [(record.key, turn, clip) for turn, clip in enumerate(clips)]
        self._database.run("DELETE FROM clips WHERE recording = ?", record.key)
        self._database.run_each("INSERT INTO clips VALUES (?, ?, ?)", rows)


def _as_arrow(frame: pd.DataFrame) -> pa.Table:
    return pa.Table.from_pandas(frame, preserve_index=False, nthreads=1).replace_schema_metadata()


def _written(table: pa.Table) -> bytes:
    file = io.BytesIO()
    parquet.write_table(table, file, compression="zstd", write_statistics=False, use_dictionary=False)
    return file.getvalue()


def _read(record: Record, stored: bytes) -> pa.Table:
    try:
        return parquet.ParquetFile(pa.BufferReader(stored)).read(use_threads=False)
    except (pa.ArrowException, OSError) as error:
        raise VowelscopeError(
            f"The stored results of {record.id} are damaged; its labels and the other recordings are not, "
            "so remove it and add it again."
        ) from error
