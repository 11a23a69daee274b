"""Whom a model trained on, in a form that recognises them without naming them."""

import hashlib
import re
import secrets
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from vowelscope.audio.fingerprint import PADDING_S, Fingerprint

NEVER_HELD_OUT = -1  # the fold of someone whom every member trained on
DAIC_IDS = range(300, 493)
_DAIC_NUMBER = re.compile(r"(?<!\d)0*([34]\d\d)(?!\d)")


@dataclass(frozen=True)
class Identity:
    """All that a model may know a recording's person by."""

    code: str | None = None
    recording: str = ""  # its name
    files: tuple[str, ...] = ()  # digests, of all the person's recordings
    sounds: tuple[Fingerprint, ...] = ()


@dataclass(frozen=True)
class Roster:
    """The fold in which each person was held out."""

    salt: str = ""
    people: dict[str, int] = field(default_factory=dict)  # by the token of their code
    files: dict[str, int] = field(default_factory=dict)  # by the token of a digest
    sounds: list[tuple[Fingerprint, int]] = field(default_factory=list)

    @classmethod
    def of(cls, folds: Mapping[str, int], recordings: Iterable[Identity] = ()) -> Roster:
        """`folds` is by the people's codes."""
        salt = secrets.token_hex(16)
        people = {_token(salt, code): fold for code, fold in folds.items()}
        identities = {identity.code: identity for identity in recordings}
        known = [(identities[code], fold) for code, fold in folds.items() if code in identities]
        files = {_token(salt, file): fold for identity, fold in known for file in identity.files}
        sounds = [(sound, fold) for identity, fold in known for sound in identity.sounds]
        return cls(salt, people, files, sounds)

    @classmethod
    def from_format_1(cls, held_out: Mapping[str, int]) -> Roster:
        """Its one table of unsalted hashes does not say which are of names and which of files."""
        salt = secrets.token_hex(16)
        tokens = {_short_hash(salt + unsalted): fold for unsalted, fold in held_out.items()}
        return cls(salt, tokens, tokens)

    def folds_of(self, identity: Identity) -> set[int]:
        """Empty for a stranger."""
        folds = self._look_up(self.files, identity.files)
        for sound in identity.sounds:
            as_long = np.flatnonzero(np.abs(self._durations_s - sound.duration_s) <= PADDING_S)
            candidates = [self.sounds[index] for index in as_long]
            folds |= {fold for known, fold in candidates if known.matches(sound)}
        names = [identity.code or identity.recording]
        if not folds:
            # DAIC-WOZ's participants are known by number alone, and their files get renamed: P303, raw-303.
            names += _DAIC_NUMBER.findall(f"{identity.code} {identity.recording}")
        return folds | self.folds_named(names)

    def folds_named(self, codes: Iterable[str]) -> set[int]:
        return self._look_up(self.people, codes)

    def without(self, names: Iterable[str]) -> Roster:
        """Their recordings are still known, so that one that comes back is still scored out of fold."""
        forgotten = {_token(self.salt, name) for name in names}
        people = {token: fold for token, fold in self.people.items() if token not in forgotten}
        files = {token: fold for token, fold in self.files.items() if token not in forgotten}
        return replace(self, people=people, files=files)

    @cached_property
    def _durations_s(self) -> np.ndarray:
        return np.array([sound.duration_s for sound, _ in self.sounds])

    def _look_up(self, folds: Mapping[str, int], names: Iterable[str]) -> set[int]:
        tokens = [_token(self.salt, name) for name in names]
        return {folds[token] for token in tokens if token in folds}


def _token(salt: str, name: str) -> str:
    return _short_hash(salt + _short_hash(name.casefold()))


def _short_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]
