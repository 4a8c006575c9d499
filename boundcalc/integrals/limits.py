"""The time limit, and the ways in which an integration ends early."""

import time

from boundcalc.errors import InputError

DEFAULT_TIME_LIMIT = 10


class OutsideRangeError(InputError):
    """The formula has a pole, or no real value, somewhere in the range."""


class OutOfTimeError(Exception):
    pass


class Deadline:
    """Every loop asks it, so no signal is needed and it works in any thread."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._end = time.monotonic() + seconds

    @property
    def left(self) -> float:
        return self._end - time.monotonic()

    @property
    def complaint(self) -> str:
        return f"nothing was proved within the time limit of {self.seconds:g} s"

    def check(self) -> None:
        if self.left < 0:
            raise OutOfTimeError
