"""The error for a line of a proof that was not shown."""

from collections.abc import Sequence

from lticheck.errors import Unproved
from lticheck.proofs.kernel import Theorem
from lticheck.terms.syntax import Formula
from lticheck.terms.tree import conjuncts


class NotShown(Unproved):
    """It holds all that `diagnosis` needs to say why."""

    def __init__(
        self,
        cause: str,
        scope: Sequence[Formula],
        statement: Formula,
        reasons: Sequence[Theorem] = (),
        earlier: Sequence[Theorem] = (),
    ) -> None:
        super().__init__(cause)
        self.scope = [part for assumption in scope for part in conjuncts(assumption)]
        self.statement, self.reasons = statement, list(reasons)
        self.earlier = list(earlier)
        """The steps before it, cited or not."""
