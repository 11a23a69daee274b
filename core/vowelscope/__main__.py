"""The command as a process."""

import atexit
import os
import sys
from contextlib import suppress

from vowelscope.cli import main


def run() -> None:
    """Runs the command, and ends the process without taking the interpreter apart.

    That would take up to two seconds, and Triton and soxr would list each object that outlived it as a leak.
    """
    status = 1  # of an uncaught exception
    atexit.register(lambda: _leave(status))  # the first handler runs last, after the libraries have cleaned up
    try:
        main(prog_name="vowelscope")
    except SystemExit as request:  # click always ends with one, and with a number
        status = int(request.code or 0)
        raise


def _leave(status: int) -> None:
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):  # commands flush as they write, so a full disk has been reported
            stream.flush()
    os._exit(status)


if __name__ == "__main__":
    run()
