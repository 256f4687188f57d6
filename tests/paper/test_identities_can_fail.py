"""An identity has no ratio for the power audit to tighten. Here each is stated wrongly, and must be refuted."""

import inspect

import pytest

from lticheck.claims.discovery import bundled
from lticheck.claims.model import Settings
from lticheck.search.certify.judging import Status
from lticheck.search.sampled import SampledClaim

SLIPS = [
    ("lemma-1:nilpotent", "for power in t)", "for power in t[1:] or t)"),
    ("lemma-B.1:toeplitz-corrected", "-rho * y", "rho * y"),
    ("lemma-B.3:perturbation-corrected", "+ norm(A_hat - A)", ""),
    ("lemma-E.1:vanishing-corrected", "rho ** (n - 1)", "rho ** (n - 2)"),
    ("lemma-G.2:right-inverse", "[before, -before", "[before, before"),
    ("lemma-G.2:right-inverse", "[0, b.Q(k)]", "[0, -b.Q(k)]"),
    ("lemma-G.4:construction", "A @ reached + above @ Q", "A @ reached"),
    ("lemma-G.4:construction", "A @ C @ Lambda + above", "A @ C @ Lambda"),
    ("lemma-G.4:construction", "Lambda[-S.r :, :]", "Lambda[: S.r, :]"),
    ("lemma-G.4:construction", "b.next_Lambda(k - 1, Lambda)", "b.next_Lambda(k - 1, 2 * Lambda)"),
    ("proposition-A.1", "states(i - 1).start", "states(i - 1).stop"),
    ("proposition-A.1", "sorted(sizes, reverse=True)", "sorted(set(sizes), reverse=True)"),
    ("proposition-A.1", "== sizes[i] for", "== sizes[i - 1] for"),
    ("proposition-A.1:gramian", "U.T @ S.H", "U @ S.H"),
    ("section-6:indices", "(n + 1) // 2", "n // 2"),
    ("theorem-2:gramian-corrected", "k >= 2", "k >= 3"),
    ("theorem-2:pair", "S.H, 3)", "S.H, 1)"),
    ("theorem-5:reciprocal", "gramian(S.A, S.H, kappa)", "gramian(S.A, S.H, kappa + 1)"),
]


@pytest.mark.parametrize(("id", "right", "wrong"), SLIPS)
def test_a_slip_is_refuted(id, right, wrong, tmp_path):
    original = bundled().entries[id].claim
    source = inspect.getsource(original.body)
    source = source[source.index("\ndef ") :]
    assert source.count(right) == 1

    namespace = dict(original.body.__globals__)
    (path := tmp_path / "slipped.py").write_text(source.replace(right, wrong))
    exec(compile(path.read_text(), str(path), "exec"), namespace)
    slipped = SampledClaim(id, namespace[original.body.__name__], original.details, original.sources)
    ledger = slipped.ledger(Settings(seed=1, fresh=True))
    slipped.search(ledger)
    assert Status.VIOLATED in ledger.first
