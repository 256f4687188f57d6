from dataclasses import replace

import pytest

from lticheck.claims.discovery import bundled
from lticheck.claims.model import Claim, Settings
from lticheck.claims.results import Evidence, Result, Verdict
from lticheck.report.run import Run

IMPORTING = (
    "theorem-1:samples",
    "remark-1:samples",
    "lemma-2",
    "theorem-2",
    "theorem-3",
    "theorem-4",
    "open-problem:jordan",
    "remark-2:samples",
)

HOSTILE = "<img src=x onerror=alert(1)> [link](page.html) </details><script>alert(1)</script>"

CLAIMS = f"""
from lticheck.statistics import chance
import numpy as np

@claim("slip", k=small, finding="misprint")
def slip(k):
    return real(k) <= 7

@claim("radius", A=matrices((1, 3)), finding="false statement", uses=["slip", "cited"], repair="radius:fixed",
       latex=r"\\|A\\| \\le 2 \\rho(A)")
def radius(A):
    "The norm is at most twice the spectral radius."
    return norm(A) <= 2 * spectral_radius(A)

@claim("radius:fixed", examples=150, A=matrices((1, 3)), uses="slip", too_weak_for="the theorem")
def fixed(A):
    "The determinant is at most a power of the norm."
    print(end="")  # So that it is only tested, however strong the prover.
    return det(A) <= norm(A) ** len(A)

@derivation("squares", uses="radius:fixed")
def squares(d, x, y):
    d.goal(2 * x * y <= x**2 + y**2)
    return d.qed(by=[d.have((x - y) ** 2 >= 0)])

@statistical("coin", uses="squares")
def coin(seed):
    yield chance(np.random.default_rng(seed).random(1000) < 0.4) <= 0.5

@claim({HOSTILE!r}, k=small, where={HOSTILE!r}, note={HOSTILE!r}, quote={HOSTILE + f" ${HOSTILE}$"!r},
       uses="slip", repair={HOSTILE + "!"!r},
       latex=r"\\href{{page.html}}{{x}} \\style{{position:fixed}}{{y}} \\text{{<img src=x>}} ```")
def hostile(k):
    {HOSTILE!r}
    return k <= 7

@claim("wide", examples=40, k=small, uses="coin",
       latex=r"\\frac{{1}}{{" + " + ".join(["x^2"] * 14) + r"}} (\\frac{{a}}{{b}})")
def wide(k):
    return sum([sqrt(k + j) / (j + 1) for j in range(30)]) >= sin(k)

cited = unchecked("cited", "From a book.", reason="It is imported.")
"""


@pytest.fixture(scope="session")
def reports_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("reports")


@pytest.fixture
def reports(write_claims, run_cli, reports_folder):
    """The folder with report.html, findings.md and the certificates of one run, which the tests share."""
    outputs = {"--html": "report.html", "--markdown": "findings.md", "--certificates": "certificates"}
    if not (reports_folder / "report.html").exists():
        write_claims(CLAIMS)
        options = (word for option, name in outputs.items() for word in (option, reports_folder / name))
        assert run_cli("check", "claims.py", "--jobs", 1, *options).exit_code == 1
    return reports_folder


@pytest.fixture(scope="session")
def paper_with():
    entries = bundled().entries

    def run(verdicts=()):
        """A run of the paper with made-up results: the expected ones, apart from these."""
        items, results = {id: entry.item for id, entry in entries.items()}, {}
        for id, item in items.items():
            if isinstance(item, Claim):
                verdict = Verdict(dict(verdicts).get(id, item.details.expect.replace("holds", "passed")))
                given = ("lemma-2:minimax",) * (id in IMPORTING)
                results[id] = Result(id=id, verdict=verdict, evidence=Evidence.CERTIFIED, examples=1000, given=given)
        return Run(items, {id: entry.source for id, entry in entries.items()}, results, Settings())

    return run


@pytest.fixture(scope="session")
def audit(paper_with):
    """The paper with its real counterexamples, which are listed and so need no search. The rest is made up."""
    run = paper_with()
    listed = [id for id in run.findings if getattr(run.items[id], "known", None)]
    families = {id: replace(run.results[id], evidence=Evidence.SYMBOLIC) for id in run.findings}
    return replace(run, results=run.results | families | {id: run.items[id].check() for id in listed})
