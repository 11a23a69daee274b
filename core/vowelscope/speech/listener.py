"""Whisper's ear on one recording. It keeps to one language, and loads nothing until it is asked."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vowelscope.common.progress import Progress
from vowelscope.inputs.phonetics import Span
from vowelscope.inputs.transcripts import Turn


@dataclass
class Listener:
    """Each method raises NoWordsError where Whisper cannot be had."""

    language: str | None  # found in the first speech that is heard, unless the user gave it
    progress: Progress

    def words(self, clips: Sequence[np.ndarray]) -> list[list[Span]]:
        """Each clip's words, with times from its start. A word keeps the space before it, if its script has any."""
        if not clips:
            return []
        from vowelscope.speech.transcription import spoken_language, transcribe

        self.language = self.language or spoken_language(clips, self.progress)
        return transcribe(clips, self.language, self.progress)

    def with_text(self, turns: Sequence[Turn], clips: Sequence[np.ndarray], wanted: Sequence[int]) -> list[Turn]:
        """The turns, where those at the wanted positions have the text that is heard in their clips."""
        worded = list(turns)
        for index, words in zip(wanted, self.words([clips[index] for index in wanted]), strict=True):
            worded[index] = turns[index]._replace(text="".join(word.label for word in words).strip())
        return worded
