"""The errors that users meet."""

from hypothesis.errors import UnsatisfiedAssumption


class InputError(ValueError):
    """Bad input. The message names the cause and is shown without a traceback."""


class Undecided(UnsatisfiedAssumption):
    """A value or comparison could not be certified. Inside a Hypothesis test this discards the example."""

    def __str__(self) -> str:
        return str(self.reason)


class Unproved(Exception):
    """A step could not be justified. That does not make it false."""
