"""Claims that are tested by simulation. They can pass or be refuted, and are never proved."""

import hashlib
from collections.abc import Callable, Iterable
from typing import Any

from lticheck.claims.model import Claim, Details, Settings
from lticheck.claims.results import Evidence, Result, Verdict
from lticheck.errors import InputError
from lticheck.statistics.inequalities import Finding

FALSE_ALARM = 1e-6


class StatisticalClaim(Claim):
    evidence = Evidence.STATISTICAL

    def decide(self, settings: Settings) -> Result:
        findings = self._findings(settings.seed)
        verdict, message = _judge(findings)
        return Result(
            id=self.id,
            verdict=verdict,
            evidence=self.evidence,
            message=message,
            examples=sum(finding.trials for finding in findings),
            false_alarm=FALSE_ALARM,
        )

    def _findings(self, seed: int) -> list[Finding]:
        returned = self.body(int.from_bytes(hashlib.sha256(f"{seed} {self.id}".encode()).digest()[:7]))
        findings = list(returned) if isinstance(returned, Iterable) else [returned]
        for finding in findings:
            if not isinstance(finding, Finding):
                example = "chance(errors >= epsilon) <= delta"
                raise InputError(f"a statistical claim yields tests such as `{example}`; got {type(finding).__name__}")
        return findings


def _judge(findings: list[Finding]) -> tuple[Verdict, str]:
    if not findings:
        return Verdict.UNDECIDED, "the claim made no test"
    level = FALSE_ALARM / len(findings)  # The union bound.
    worst = min(reversed(findings), key=lambda finding: finding.p_value)
    if worst.p_value <= level:
        return Verdict.REFUTED, f"the trials contradict {worst.text}"
    for finding in findings:
        if finding.least_p_value > level:
            return Verdict.UNDECIDED, f"no outcome of {finding.trials:,} trials could refute {finding.text}"
    return Verdict.PASSED, worst.text + (f", one of {len(findings)} tests" if len(findings) > 1 else "")


def statistical(id: str, **keywords: Any) -> Callable[[Callable[[int], Any]], StatisticalClaim]:
    """Declare a claim whose body takes a seed and yields tests made with `chance`, `mean` or `quadratic_mean`.

    A true claim is refuted with probability at most 1e-6, provided that what is tested does not depend on the trials.
    """
    if not isinstance(id, str):
        raise InputError('a claim needs an id, as in @statistical("my-bound")')
    details = Details.take_from(keywords)
    if keywords:
        raise InputError(f"statistical takes no {', '.join(keywords)}: its body takes only a seed")
    if details.expect == "proved":
        raise InputError("a statistical claim is never proved")
    return lambda body: StatisticalClaim(id, body, details)
