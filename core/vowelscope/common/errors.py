"""Errors that a user can act on. Each message is one sentence: the file, the cause and the fix."""


class VowelscopeError(Exception):
    """Root of every error that is the input's fault and not the program's."""


class SpeakerChoiceError(VowelscopeError):
    """The transcript names several speakers, and none is known to be the participant."""

    def __init__(self, message: str, speakers: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.speakers = speakers


class CancelledError(VowelscopeError):
    """The user stopped a long piece of work."""


class MismatchError(VowelscopeError):
    """A transcript is of other audio."""

    def __str__(self) -> str:
        return (
            f"{self.args[0]} does not match what is said in the recording; "
            "check that the two belong together, or leave the transcript out."
        )


class NoWordsError(VowelscopeError):
    """Speech could not be transcribed. Unless that is `final`, a later try may succeed."""

    def __init__(self, message: str, final: bool = False) -> None:
        super().__init__(message)
        self.final = final


class StorageError(VowelscopeError):
    """A study's folder cannot be read or written."""

    def __str__(self) -> str:
        folder, cause = self.args
        return (
            f"The study in {folder} could not be used ({cause}); check the free space and permissions, then try again."
        )
