"""What a study knows of voices. It all hangs on a recording, and so goes with it."""

from collections.abc import Mapping

import msgspec
import pandas as pd

from vowelscope.analysis.waiting import Waiting
from vowelscope.study.store.database import Database
from vowelscope.study.store.frames import Frames
from vowelscope.study.store.register import CONFIRMED, Record

_WAITING = "waiting"
_CLINICIANS = "clinicians"


class Voices:
    def __init__(self, database: Database) -> None:
        self._frames = Frames(database)

    def waiting(self, record: Record) -> Waiting | None:
        """Without its clips. None once the recording is analysed."""
        frame = self._frames.get(record, _WAITING)
        return None if frame is None else msgspec.json.decode(frame["json"].iloc[0], type=Waiting)

    def put_waiting(self, record: Record, waiting: Waiting) -> None:
        text = msgspec.json.encode(waiting.without_clips(), enc_hook=float)
        self._frames.put(record, _WAITING, pd.DataFrame({"json": [text]}))
        self._frames.put_clips(record, waiting.clips)

    def end_waiting(self, record: Record) -> None:
        self._frames.drop(record, [_WAITING])

    def clinicians(self, record: Record) -> dict[str, bytes]:
        """The prints of those speakers in it whom the user has confirmed as clinicians, by name."""
        frame = self._frames.get(record, _CLINICIANS)
        return {} if frame is None else dict(zip(frame["name"], frame["print"], strict=True))

    def put_clinicians(self, record: Record, prints: Mapping[str, bytes]) -> None:
        self._frames.put(record, _CLINICIANS, pd.DataFrame({"name": list(prints), "print": list(prints.values())}))

    def with_clinicians(self) -> list[str]:
        """The names of the recordings."""
        return self._frames.holders(_CLINICIANS)

    def confirmed_print(self, record: Record) -> bytes | None:
        """Of the voice that the user has confirmed as its person's."""
        frame = self._frames.get(record, CONFIRMED)
        return None if frame is None else frame["print"].iloc[0]

    def put_confirmed(self, record: Record, voice: bytes | None) -> None:
        self._frames.put(record, CONFIRMED, pd.DataFrame({"print": [] if voice is None else [voice]}))

    def confirmed(self) -> set[str]:
        """The names of the recordings."""
        return set(self._frames.holders(CONFIRMED))
