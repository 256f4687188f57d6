import pytest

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

@claim("radius:fixed", examples=150, A=matrices((1, 3)), uses="slip")
def fixed(A):
    return trace(A) <= 3 * norm(A)

@derivation("squares", uses="radius:fixed")
def squares(d, x, y):
    d.goal(2 * x * y <= x**2 + y**2)
    return d.qed(by=[d.have((x - y) ** 2 >= 0)])

@statistical("coin", uses="squares")
def coin(seed):
    yield chance(np.random.default_rng(seed).random(1000) < 0.4) <= 0.5

@claim({HOSTILE!r}, k=small, where={HOSTILE!r}, note={HOSTILE!r}, uses="slip", repair={HOSTILE + "!"!r},
       latex=r"\\href{{page.html}}{{x}} \\style{{position:fixed}}{{y}} \\text{{<img src=x>}} ```")
def hostile(k):
    {HOSTILE!r}
    return k <= 7

cited = unchecked("cited", "From a book.", reason="It is imported.")
"""


@pytest.fixture
def reports(write_claims, run_cli, tmp_path):
    """The folder with report.html, findings.md and the certificates of one run."""
    write_claims(CLAIMS)
    outputs = "--html", "report.html", "--markdown", "findings.md", "--certificates", "certificates"
    assert run_cli("check", "claims.py", "--jobs", 1, *outputs).exit_code == 1
    return tmp_path
