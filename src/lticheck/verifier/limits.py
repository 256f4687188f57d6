"""What a check may cost, and the two ways in which it can end early."""

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, ROUND_FLOOR, Context

MOST_BYTES, MOST_DIGITS, MOST_EXACT_BITS = 8_000_000, 5000, 200_000
MOST_WORK = 4_000_000  # A few seconds. Work is counted, not timed, so that all machines agree.
MOST_PROOF_WORK = 20_000_000


class Refused(Exception):
    """The file is malformed, or beyond a limit."""


class Unproved(ArithmeticError):
    """A witness is wrong, a value does not exist, or the intervals are too wide to tell."""


def require(condition: object, cause: str, error: type[Exception] = Unproved) -> None:
    if not condition:
        raise error(cause)


def contexts(digits: int) -> list[Context]:
    return [Context(digits, rounding, MIN_EMIN, MAX_EMAX) for rounding in (ROUND_FLOOR, ROUND_CEILING)]


class ArithmeticBudget(threading.local):
    most = MOST_WORK

    def start(self, digits: int, exact_bits: int) -> None:
        self.digits, self.exact_bits, self.work = digits, exact_bits, 0
        self.down, self.up = contexts(digits)
        self.step = 3 + digits // 60 + digits**2 // 15_000

    def spend(self, work: int) -> None:
        self.work += work
        if self.work > self.most:
            raise Refused("it needs more work than the verifier's limit")


class ProofBudget(threading.local):
    """It limits only the checking of a certificate. Whoever builds one may make terms freely."""

    left = math.inf

    @contextmanager
    def limited(self) -> Iterator[None]:
        self.left = MOST_PROOF_WORK
        try:
            yield
        except RecursionError:
            raise Refused("it is nested too deeply") from None
        finally:
            self.left = math.inf

    def spend(self, work: int) -> None:
        self.left -= work
        if self.left < 0:
            raise Refused("it needs more work than the verifier's limit")


budget, proof_budget = ArithmeticBudget(), ProofBudget()
