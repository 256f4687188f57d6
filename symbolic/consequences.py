"""Well-known facts that follow from the axioms and the definitions."""

from hypothesis import assume
from lticheck.symbolic.lemmas import as_real, x, y

from lticheck import claim, eig_min, eye, gramian, log, norm, psd_leq, spectral_radius
from lticheck import distance_to_uncontrollability as distance
from lticheck.proofs.textbook import exp_tangent
from lticheck.proofs.textbook.controllability import distance_at_least, distance_at_most, pencil_square
from lticheck.proofs.textbook.entries import diagonal_eigenvalue
from lticheck.strategies import integers, matrices, reals

INPUTS, HORIZONS = integers(1, search_to=3), integers(0, search_to=6)
PAIR = {"A": matrices(), "r": INPUTS, "H": lambda A, r: matrices(len(A), r), "expect": "proved", "examples": 40}


@claim("fact:log-tangent", expect="proved", x=reals(0, exclude_low=True))
def below_its_tangent(x):
    """The logarithm lies below its tangent at 1."""
    return log(x) <= x - 1


@below_its_tangent.proof
def _by_the_exponential(d, x):
    return d.qed(by=exp_tangent(log(x)))


def log_tangent(x):
    return below_its_tangent.at(x=x)


@claim("fact:radius-below-norm", expect="proved", A=matrices(), examples=40)
def no_eigenvalue_exceeds_the_norm(A):
    """No eigenvalue exceeds the norm."""
    return spectral_radius(A) <= norm(A)


def radius_below_norm(A):
    return no_eigenvalue_exceeds_the_norm.at(A=A)


@claim("fact:gramian-start", **PAIR)
def empty_gramian(A, r, H):
    """The Gramian starts at 0."""
    return gramian(A, H, 0) == 0 * A


@claim("fact:gramian-first", **PAIR)
def first_gramian(A, r, H):
    """After one step, the Gramian is the covariance of the noise."""
    return gramian(A, H, 1) == H @ H.T


@claim("fact:gramian-sum", **PAIR, k=HORIZONS)
def sum_of_responses(A, r, H, k):
    """The Gramian adds up the squares of the impulse response."""
    return gramian(A, H, k + 1) == gramian(A, H, k) + (A**k @ H) @ (A**k @ H).T


@claim("fact:gramian-recursion", **PAIR, k=HORIZONS)
def lyapunov_recursion(A, r, H, k):
    """The Gramian obeys Lyapunov's recursion."""
    return gramian(A, H, k + 1) == A @ gramian(A, H, k) @ A.T + H @ H.T


@claim("fact:gramian-semidefinite", **PAIR, k=HORIZONS, w=lambda A: matrices(len(A), 1))
def variance_is_not_negative(A, r, H, k, w):
    """A Gramian is positive semidefinite."""
    return (w.T @ gramian(A, H, k) @ w)[0, 0] >= 0


@claim("fact:response-start", **PAIR)
def first_response(A, r, H):
    """The impulse response starts at H."""
    return A**0 @ H == H


@claim("fact:matrix-power", **PAIR, k=HORIZONS)
def next_response(A, r, H, k):
    """A moves the impulse response on."""
    return A ** (k + 1) @ H == A @ (A**k @ H)


def _by_definition(d):
    return d.qed()


for immediate in (
    no_eigenvalue_exceeds_the_norm,
    empty_gramian,
    first_gramian,
    sum_of_responses,
    variance_is_not_negative,
    first_response,
    next_response,
):
    immediate.proof(_by_definition)


@lyapunov_recursion.proof
def _by_induction(d, k):
    return d.qed(by=d.induction(d.target, on=k))


def for_pair(consequence, A, H, **others):
    """A claim about any pair, at this one. Calling an equation of matrices with i and j gives that of an entry."""
    return consequence.at(A=A, r=H.columns, H=H, **others)


def gramian_start(A, H, i, j):
    return for_pair(empty_gramian, A, H)(i, j)


def gramian_recursion(A, H, k, i, j):
    return for_pair(lyapunov_recursion, A, H, k=k)(i, j)


@claim("fact:distance-monotone", **PAIR, p=INPUTS, G=lambda A, p: matrices(len(A), p))
def more_noise(A, r, H, p, G):
    """More noise does not lessen the distance to uncontrollability."""
    assume(eig_min(H @ H.T - G @ G.T) >= 0)
    return distance(A, G) <= distance(A, H)


@more_noise.proof
def _by_the_pencil(d, A, H, G):
    least, square = distance(A, G), as_real(pencil_square(A, H, x, y))
    below = d.have(psd_leq(least**2 * eye(square.rows), square), by=distance_at_most(A, G, x, y))
    everywhere = d.have(least**2 <= eig_min(pencil_square(A, H, x, y)), by=below)
    return d.qed(by=d.use(distance_at_least(A, H, least), by=d.for_all(everywhere, x, y)))


def distance_monotone(d, A, H, G):
    """d(A, G) ≤ d(A, H), where H adds independent noise to G."""
    extra = d.use(diagonal_eigenvalue(H @ H.T - G @ G.T, 0, 1))
    return d.use(for_pair(more_noise, A, H, p=G.columns, G=G), by=extra)
