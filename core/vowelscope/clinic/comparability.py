"""Notices what differs between two visits besides the person: the set-up, the task, or how they were analysed.

The limits lie about three standard deviations beyond what differs between two passages of one reader.
"""

import math
from collections.abc import Collection
from functools import lru_cache

from vowelscope.audio.setup import Setup
from vowelscope.clinic.series import GUIDED_TASK, Visit
from vowelscope.measures.definitions import Definition
from vowelscope.measures.differences import Difference

_LEVEL_DB = 3.5
_LEVEL_BEYOND_A_VOICE_DB = 6
_NOISE_FOLLOWS = 0.4  # of a change of level, where a knob was turned
_NOISE_DB = 6
_HARMLESS_SIGNAL_TO_NOISE_DB = 48
_COLOUR_DB = 2.0
_BANDWIDTH_RATIO = 1.2
_FALL_RATIO = 1.25
_FALL_LOST_TO_NOISE = 0.35  # dB for each dB of noise, which also fills the gaps between sounds
_SPREAD_DB = 1.1
_SWELL_DB = 1.8
_LEAST_QUIET_SHARE = 0.075  # utterances that were cut at their pauses have less, and it is breath, not background
_STEADY_FROM_S = 100  # with less speech, the words that were said colour the spectrum too
_FEWEST_ANSWERS = 3


@lru_cache(4096)  # each measure asks
def differences(one: Visit, other: Visit) -> tuple[Difference, ...]:
    """In the order of `Difference`."""
    found = {
        Difference.TASK: _tasks_differ(one, other),
        Difference.SYLLABLES: one.rates_from_words != other.rates_from_words,
        Difference.CEILING: one.ceiling_hz != other.ceiling_hz,
        Difference.METHOD: one.method != other.method,
    }
    if one.setup and other.setup:
        found |= _of_setup(one.setup, other.setup, min(one.speech_s, other.speech_s))
    return tuple(difference for difference in Difference if found.get(difference))


def swaying(definition: Definition, found: Collection[Difference]) -> list[Difference]:
    """Those that keep this measure from being compared. Another version of the method may sway any."""
    return [difference for difference in found if difference in (*definition.swayed_by, Difference.METHOD)]


def task_of(visit: Visit) -> str | None:
    """The label `task`, or else what the turns show, if they show anything."""
    return visit.task or _task_heard(visit)


def _tasks_differ(one: Visit, other: Visit) -> bool:
    if one.task and other.task:
        return one.task.casefold() != other.task.casefold()
    if GUIDED_TASK in (one.task, other.task):
        return True
    heard = {_task_heard(one), _task_heard(other)}
    return len(heard - {None}) == 2


def _task_heard(visit: Visit) -> str | None:
    if visit.answers >= _FEWEST_ANSWERS:
        return "conversation"
    return "speaking alone" if visit.answers == 0 else None


def _of_setup(one: Setup, other: Setup, speech_s: float) -> dict[Difference, bool]:
    leeway = max(_STEADY_FROM_S / speech_s, 1) ** 0.25
    noisier_db = _audible_noise_db(other) - _audible_noise_db(one)
    noise_differs = abs(noisier_db) > _NOISE_DB and abs(other.noise_dbfs - one.noise_dbfs) > _NOISE_DB / 2
    spread_narrows_db = (one.spread_db - other.spread_db) * math.copysign(1, noisier_db)
    # Gain control raises the noise in the pauses, and evens out the speech as it does so.
    gain_controlled = noise_differs and spread_narrows_db > _SPREAD_DB
    evened_out = abs(spread_narrows_db) > 1.5 * _SPREAD_DB * leeway
    swells = _swell_differs(one, other, leeway)
    colour_db = math.dist(one.bands_db, other.bands_db) / math.sqrt(len(one.bands_db))
    return {
        Difference.LEVEL: _level_differs(one, other),
        Difference.MICROPHONE: colour_db > _COLOUR_DB * leeway,
        Difference.ROOM: _room_differs(one, other, noisier_db),
        Difference.GAIN_CONTROL: gain_controlled or evened_out or swells,
        Difference.CODEC: _ratio(one.bandwidth_hz, other.bandwidth_hz) > _BANDWIDTH_RATIO,
        Difference.NOISE: noise_differs and not gain_controlled,
    }


def _level_differs(one: Setup, other: Setup) -> bool:
    """A person who speaks more softly leaves the background as it was. Turning the gain down does not."""
    louder_db = other.level_dbfs - one.level_dbfs
    if abs(louder_db) < _LEVEL_DB:
        return False
    noise_follows = (other.noise_dbfs - one.noise_dbfs) / louder_db > _NOISE_FOLLOWS
    return noise_follows or abs(louder_db) > _LEVEL_BEYOND_A_VOICE_DB


def _swell_differs(one: Setup, other: Setup, leeway: float) -> bool:
    """Steady noise takes a swell away too, so it counts only where the one that swells is no cleaner."""
    if one.swell_db is None or other.swell_db is None:
        return False
    flatter, swelling = (one, other) if one.swell_db < other.swell_db else (other, one)
    if flatter.quiet_share < _LEAST_QUIET_SHARE:
        return False
    is_cleaner = swelling.signal_to_noise_db > flatter.signal_to_noise_db + _NOISE_DB
    return abs(one.swell_db - other.swell_db) > _SWELL_DB * leeway and not is_cleaner


def _room_differs(one: Setup, other: Setup, noisier_db: float) -> bool:
    slower, faster = sorted((one, other), key=lambda setup: setup.fall_db)
    slower_is_noisier = (slower is other) == (noisier_db > 0)
    lost_to_noise_db = _FALL_LOST_TO_NOISE * abs(noisier_db) if slower_is_noisier else 0
    return faster.fall_db > _FALL_RATIO * (slower.fall_db + lost_to_noise_db)


def _audible_noise_db(setup: Setup) -> float:
    return -min(setup.signal_to_noise_db, _HARMLESS_SIGNAL_TO_NOISE_DB)


def _ratio(one: float, other: float) -> float:
    return max(one, other) / max(min(one, other), 1)
