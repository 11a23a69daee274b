"""Errors that a user can act on. Each message is one sentence: the file, the cause and the fix."""


class VowelscopeError(Exception):
    """Root of every error that is the input's fault and not the program's."""


class SpeakerChoiceError(VowelscopeError):
    """Nothing shows which of the `speakers` is the participant, or none has the name that was given."""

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
    """Speech could not be transcribed. A later try may succeed."""


class StorageError(VowelscopeError):
    """A study's folder cannot be read or written."""

    def __str__(self) -> str:
        folder, cause = self.args
        return (
            f"The study in {folder} could not be used ({cause}); check the free space and permissions, then try again."
        )


class DamagedStudyError(StorageError):
    """A study's file is not what SQLite wrote."""

    def __str__(self) -> str:
        folder, what_is_left = self.args
        return f"The study in {folder} is damaged or cut short, so put back a copy if you have one; {what_is_left}."


class RemovedError(VowelscopeError):
    """An action's recording is no longer in the study."""

    def __str__(self) -> str:
        return f"{self.args[0]} has been removed from the study, so nothing was changed."


class ChangedError(VowelscopeError):
    """An edit's target is not as its author saw it."""

    def __str__(self) -> str:
        return f"{self.args[0]} changed meanwhile, so this was not saved; look at it again, and repeat it if need be."
