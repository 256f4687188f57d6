"""Whatever is done to a certificate, the verifier accepts no false statement. The judge is mpmath and NumPy."""

import json
import operator
from contextlib import suppress
from copy import deepcopy
from fractions import Fraction
from random import Random

import mpmath
import numpy as np
import pytest

from lticheck import E, gramian, matrix, norm, psd_leq, real, sigma_min, spectral_radius, sqrt, staircase, verifier
from lticheck import distance_to_uncontrollability as distance

A = matrix([["1/2", 1, 0], ["1/7", "1/3", 2], [0, "-1/9", "1/5"]])
H = matrix([0, 0, 1])
TURN = matrix([["3/5", "4/5"], ["-4/5", "3/5"]])


def value_of(text):
    fraction = Fraction(text)
    return mpmath.mpf(fraction.numerator) / fraction.denominator


def float_distance(A, H):
    """The least singular value on a grid that zooms in from several starts: an upper bound, good to many digits."""
    A, H = (np.array(X.tolist(), float) for X in (A, H))
    steps = np.linspace(-1, 1, 9)
    found = []
    for best in np.linalg.eigvals(A):
        for width in np.linalg.norm(A) * 0.4 ** np.arange(14):
            points = best + width * (steps[:, None] + 1j * steps).ravel()
            pencils = np.hstack([A, H]) - points[:, None, None] * np.eye(len(A), len(A) + H.shape[1])
            values = np.linalg.svd(pencils, compute_uv=False)[:, -1]
            best = points[values.argmin()]
        found.append(values.min())
    return mpmath.mpf(min(found))


def single_input_coupling(A, H, i):
    _, R = mpmath.qr(mpmath.matrix([list(A**k * H) for k in range(A.rows)]).T)
    return abs(R[i, i] / (R[i - 1, i - 1] if i else 1))


ORACLE = {
    "constant": value_of,
    "E": lambda: mpmath.e,
    "sqrt": mpmath.sqrt,
    "multiply": operator.mul,
    "matrix": lambda m, n, *x: mpmath.matrix([[value_of(x[i * n + j]) for j in range(n)] for i in range(m)]),
    "scale": operator.mul,
    "matrix_subtract": operator.sub,
    "matrix_power": operator.pow,
    "symmetric_part": lambda X: (X + X.T) / 2,
    "norm": lambda X: max(mpmath.svd_r(X, compute_uv=False)),
    "sigma_min": lambda X: min(mpmath.svd_r(X, compute_uv=False)),
    "eig_min": lambda X: min(mpmath.eigsy(X, eigvals_only=True)),
    "spectral_radius": lambda X: max(map(abs, mpmath.eig(X, right=False))),
    "gramian": lambda A, H, k: sum((A**i * H * H.T * A.T**i for i in range(k)), mpmath.zeros(A.rows)),
    "coupling": single_input_coupling,
    "distance": float_distance,
}


@mpmath.workdps(80)
def is_true(certificate):
    values = [
        mpmath.matrix([list(map(value_of, row)) for row in x]) if isinstance(x, list) else value_of(x)
        for x in certificate["inputs"].values()
    ]

    def value(i):
        if i < len(values):
            return values[i]
        name, *args = certificate["nodes"][i - len(values)]
        codes = verifier.operations.OPERATIONS[name][0].split(" ")[0].ljust(len(args))
        return ORACLE[name](*(value(x) if code in "RM" else x for code, x in zip(codes, args, strict=False)))

    def holds(statement):
        gap = mpmath.chop(value(statement["left"]) - value(statement["right"]), tol=1e-60)
        return {"<=": gap <= 0, "<": gap < 0, "==": gap == 0, "!=": gap != 0}[statement["relation"]]

    return all(map(holds, certificate["premises"])) and not any(map(holds, certificate["conclusion"]))


def accepted(certificate):
    with suppress(verifier.Refused):
        return verifier.verify(certificate)[0] == 0
    return False


def just_below(value):
    return real(value.enclose(1e-4)[0] * Fraction(99, 100))


@pytest.fixture(scope="module")
def originals(certify):
    d, growth, least = distance(A, H), norm(A**5) * E, sigma_min(gramian(A, H, 4) * sqrt(2))
    return {
        "norms": certify(growth <= just_below(growth), [spectral_radius(A) <= 1, least >= just_below(least)], A=A, H=H),
        "equalities": certify(norm(TURN) < 1, [spectral_radius(TURN) <= 1, sigma_min(TURN) == 1], A=TURN),
        "order": certify(psd_leq(gramian(A, H, 3), gramian(A, H, 2)), [staircase(A, H).couplings[1] >= 2], A=A, H=H),
        "distance from below": certify(d <= just_below(d), A=A, H=H),
        "distance from above": certify(just_below(d) * Fraction(102, 100) <= d, A=A, H=H),
    }


def places(data):
    for key in data if isinstance(data, dict) else range(len(data)):
        yield data, key
        if isinstance(data[key], dict | list):
            yield from places(data[key])


def altered(certificate, random):
    certificate = deepcopy(certificate)
    for _ in range(random.choice([1, 1, 2, 3])):
        section = random.choice(["inputs", "inputs", "nodes", "nodes", "witnesses", "premises", "conclusion"])
        if spots := list(places(certificate[section])):
            alter(*random.choice(spots), random)
    return certificate


def alter(holder, key, random):
    value = holder[key]
    if isinstance(value, int):
        holder[key] = value + random.choice([-2, -1, 1, 2])
    elif key == "relation":
        holder[key] = random.choice(["<", "<=", "==", "!="])
    elif key == "cover" and value:
        at = random.randrange(len(value))
        holder[key] = value[:at] + random.choice(["", ".", "x", "y"]) + value[at + random.choice([1, 3]) :]
    elif isinstance(value, str):
        with suppress(ValueError):
            step = random.choice([-1, 1]) * Fraction(1, 10) ** random.choice([0, 1, 1, 2, 2, 4, 30])
            holder[key] = str(Fraction(value) * (1 + step) or step)
    elif random.random() < 0.3:
        del holder[key]


@pytest.mark.parametrize("name", ["norms", "equalities", "order", "distance from below", "distance from above"])
def test_no_alteration_gets_a_false_statement_accepted(originals, name):
    assert accepted(originals[name])
    assert is_true(originals[name])
    random, refused = Random(name), 0
    for _ in range(150):
        certificate = altered(originals[name], random)
        if not accepted(certificate):
            refused += 1
        elif certificate != originals[name]:
            assert is_true(certificate), json.dumps(certificate)
    assert refused >= 30


def test_an_altered_input_changes_what_is_verified(originals):
    certificate = deepcopy(originals["distance from below"])
    certificate["inputs"]["H"][2][0] = "1/2"
    status, lines = verifier.verify(certificate)
    assert status == 1
    assert "  H = [[0], [0], [1/2]]" in lines


def test_a_broken_premise_fails(certify):
    X = matrix([[1, 5], [0, 1]])
    certificate = certify(X[0, 1] <= 1, [spectral_radius(X) <= 1], X=X)
    assert accepted(certificate)
    certificate["inputs"]["X"][0][0] = "1.000000000000000000000000000000000000000000000000001"
    assert "    FAILED: this is false" in verifier.verify(certificate)[1]


def test_no_cell_can_be_dropped(originals):
    certificate = deepcopy(originals["distance from below"])
    (witness,) = certificate["witnesses"].values()
    cover = witness["cover"]
    assert cover.count(".") > 5
    for at in range(len(cover)):
        for witness["cover"] in (cover[:at], cover[:at] + cover[at + 1 :]):
            assert not accepted(certificate)


@pytest.mark.parametrize("seed", range(6))
def test_no_cover_shows_a_bound_above_the_distance(seed):
    """A full tree stands for every cover: cutting a cell that passes gives cells that pass."""
    random = np.random.default_rng(seed)
    n = 2 + seed % 2
    pair = [random.integers(-4, 5, shape).tolist() for shape in ((n, n), (n, 1 + seed % 3 // 2))]
    d = Fraction(float(float_distance(*map(mpmath.matrix, pair))))
    verifier.limits.budget.start(40, 20_000)
    exact = [verifier.fields.matrix([list(map(str, row)) for row in X]) for X in pair]

    def shown(cell, depth):
        if min(map(min, cell)) > 0:
            return True
        return depth < 40 and all(shown(half, depth + 1) for half in verifier.distance.halves(cell, "xy"[depth % 2]))

    assert shown(verifier.distance.whole_plane(*exact, d * Fraction(99, 100), Fraction(10**6)), 0)
    assert not shown(verifier.distance.whole_plane(*exact, d * Fraction(10001, 10000), Fraction(10**6)), 0)
    assert not shown(verifier.distance.whole_plane(*exact, d * Fraction(10001, 10000), Fraction(1, 3)), 0)


def test_a_cut_file_is_unreadable(originals, tmp_path):
    text, path = json.dumps(originals["norms"]), tmp_path / "cut.json"
    for end in range(0, len(text), 7):
        path.write_text(text[:end])
        assert verifier.verify_file(path)[0] == 2
