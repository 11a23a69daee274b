"""The voice measures: what each is called, what it means, and when a change in it is worth a mark."""

from typing import NamedTuple

ERRORS_IN_MARGIN = 2.2  # standard errors on each side of a 95% interval from twelve blocks


class Definition(NamedTuple):
    label: str
    unit: str
    meaning: str
    words: tuple[str, str]  # for less and for more
    digits: int
    notable_change: float  # the smallest, as a share of the earlier value
    scale: float = 1.0  # from the stored value to the unit

    def format(self, value: float) -> str:
        return f"{value * self.scale:.{self.digits}f}"


class Measure(NamedTuple):
    """A value with its standard error, or the reason that there is none."""

    value: float | None = None
    error: float | None = None
    withheld: str | None = None

    @property
    def margin(self) -> float:
        return ERRORS_IN_MARGIN * (self.error or 0)


MEASURES = {
    "pitch_hz": Definition("Pitch", "Hz", "How high the voice is on average.", ("lower", "higher"), 0, 0.05),
    "f0_sd_semitones": Definition(
        "Pitch variation",
        "semitones",
        "How much the melody moves. Less sounds monotone.",
        ("narrower", "wider"),
        1,
        0.15,
    ),
    "speaking_rate": Definition(
        "Speaking rate", "syllables/s", "The pace of speech, pauses included.", ("slower", "faster"), 1, 0.08
    ),
    "articulation_rate": Definition(
        "Articulation rate",
        "syllables/s",
        "The pace of the words themselves, without pauses.",
        ("slower", "faster"),
        1,
        0.08,
    ),
    "pause_s": Definition(
        "Pause length", "s", "The average silence within their own turns.", ("shorter", "longer"), 2, 0.12
    ),
    "latency_s": Definition(
        "Response latency", "s", "The wait before answering the other speaker.", ("shorter", "longer"), 2, 0.15
    ),
    "jitter_local": Definition(
        "Jitter", "%", "Unsteadiness of pitch from one vibration to the next.", ("lower", "higher"), 1, 0.35, scale=100
    ),
    "shimmer_db": Definition(
        "Shimmer", "dB", "Unsteadiness of volume from one vibration to the next.", ("lower", "higher"), 2, 0.25
    ),
    "loudness": Definition(
        "Loudness",
        "sone-like",
        "As recorded: it compares only with the same microphone and distance.",
        ("quieter", "louder"),
        2,
        0.2,
    ),
    "vowel_space_ratio": Definition(
        "Vowel space",
        "× reference",
        "How distinct the vowels are. Less sounds mumbled.",
        ("smaller", "larger"),
        2,
        0.25,
    ),
}
# The plain mean of F0 is reported too. `pitch_hz` is shown, since the tracker's octave errors do not sway it.
MARKERS = (*MEASURES, "f0_mean_hz")
RATE_MEASURES = ("speaking_rate", "articulation_rate")

# Feng & Chaspari's six, per window.
WINDOW_MEASURES = {
    "speech_percent": "Speech percentage (%)",
    "f0_mean_hz": "Mean F0 (Hz)",
    "f0_sd_hz": "SD of F0 (Hz)",
    "jitter_local": "Jitter (ratio)",
    "shimmer_db": "Shimmer (dB)",
    "loudness": "Loudness (sone-like)",
}
