"""The benchmark's false conjectures are false, and its float baseline judges the same statements."""

import math
import sys
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
from hypothesis import strategies as st

import lticheck
from lticheck.strategies.space import Space

sys.path.append(str(Path(__file__).parents[1] / "benchmarks"))

from conjectures import SETS, claims_in, modules_of, strategy_of, violates
from conjectures.plain import quantities
from conjectures.plain.runner import attack, float_claims_in

CLAIMS = [(name, module, claim) for name in SETS for module in modules_of(name) for claim in claims_in(module).values()]
FALSE = [
    pytest.param(import_module(f"conjectures.witnesses_{name}"), claim, id=claim.id)
    for name, module, claim in CLAIMS
    if module.endswith("_false")
]


def test_claims_are_distinct_and_hold_no_hints():
    assert len({claim.id for *_, claim in CLAIMS}) == len(CLAIMS)
    for _, module, claim in CLAIMS:
        assert claim.details.expect == ("refuted" if module.endswith("_false") else "holds")
        assert not claim.known
        assert claim.sharp is None


@pytest.mark.parametrize(("witnesses", "claim"), FALSE)
def test_witness_meets_the_premises_and_violates_the_claim(witnesses, claim):
    arguments = witnesses.WITNESSES[claim.id]
    for name, source in claim.sources.items():
        strategy = strategy_of(source, arguments)
        if isinstance(strategy, Space):
            assert strategy.contains(arguments[name])
        else:
            assert witnesses.PREMISES[claim.id](**arguments)
    assert violates(claim, arguments)


def test_an_example_that_holds_is_no_witness():
    assert not violates(claims_in("tuning_false")["triangular-truncation"], {"X": lticheck.eye(2)})


@pytest.mark.parametrize(
    "quantity",
    [
        lambda lib, A, H: lib.gramian(A, H, 11),
        lambda lib, A, H: lib.gramian(A, H, math.inf),
        lambda lib, A, H: lib.pinv(lib.controllability_matrix(A, H, 2)),
        lambda lib, A, H: lib.block([[A**3, H], [H.T, 0]]),
        lambda lib, A, H: [[float(value) for value in lib.staircase(A, H).couplings]],
        lambda lib, A, H: [[lib.controllability_index(A, H), float(lib.spectral_radius(A))]],
        lambda lib, A, H: [[float(lib.distance_to_uncontrollability(A, H))]],
    ],
)
def test_float_stand_ins_agree_with_lticheck(quantity):
    A, H = [[0.5, 0.25, 0], [1, -0.25, 0.125], [0, 0.5, 0.25]], [[1], [0.5], [-0.25]]
    exact, rounded = (np.asarray(quantity(lib, lib.matrix(A), lib.matrix(H))) for lib in (lticheck, quantities))
    np.testing.assert_allclose(rounded, exact, rtol=1e-4)


def test_baseline_reads_the_same_statement():
    truncation = float_claims_in("tuning_false")["triangular-truncation"].body
    assert not truncation(quantities.matrix([[99, 70], [-70, 99]]))
    assert truncation(quantities.eye(2)).excess == pytest.approx(1 / 1.1546 - 1)


def test_baseline_refutes_a_plainly_false_claim():
    claim = quantities.claim("small", x=st.floats(0, 2))(lambda x: quantities.ordered(x, 1))
    assert attack(claim, seed=1, seconds=30).failure["x"] > 1
