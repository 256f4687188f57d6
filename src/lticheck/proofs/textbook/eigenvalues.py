"""The axiom that names a matrix's eigenvalues: Cayley–Hamilton, in factored form."""

from collections.abc import Callable
from functools import reduce
from typing import Any

from hypothesis import strategies as st

from lticheck.proofs.facts import axiom, theory_function
from lticheck.proofs.instances import simple_eigenvalues
from lticheck.quantities import Complex, Matrix, eye, inv, matrix


def _product(A: Matrix, j: int) -> Complex:
    return reduce(lambda P, root: P @ A - root * P, simple_eigenvalues(A)[:j], Complex.of(eye(len(A))))


def _complex(
    name: str, symbol: str, what: str, value: Callable[..., Complex], **options: Any
) -> Callable[[Any, Any], Complex]:
    latex = rf"\,{symbol}_{{{{{{1}}}}}}({{0}})"
    x = theory_function(
        f"real_{name}",
        rf"\Re{latex}",
        lambda A, j: value(A, j).real,
        meaning=f"A j: the real part of {what}",
        **options,
    )
    y = theory_function(
        f"imag_{name}",
        rf"\Im{latex}",
        lambda A, j: value(A, j).imag,
        meaning=f"A j: the imaginary part of {what}",
        **options,
    )
    return lambda A, j: Complex(x(A, j), y(A, j))


eigenvalue = _complex(
    "eigenvalue", r"\lambda", "the eigenvalue λ_j of A, counted from 0", lambda A, j: simple_eigenvalues(A)[j % len(A)]
)
newton_product = _complex(
    "product", r"\Pi", "the product of A − λ I over the first j eigenvalues", _product, gives=lambda A, j: A.shape
)


cayley_hamilton = axiom("cayley-hamilton")


@cayley_hamilton.instances(
    x=st.lists(st.integers(-2, 2), min_size=8, max_size=8), n=st.integers(1, 3), j=st.integers(-1, 3), examples=60
)
def _similar_to_a_block_triangle(x: list[int], n: int, j: int) -> Any:
    T = matrix([[x[0], x[1], x[2]], [-x[1], x[0], x[3]], [0, 0, x[4]]])[:n, :n]
    basis = matrix([[1, 0, 0], [x[5], 1, 0], [x[6], x[7], 1]])[:n, :n]
    return cayley_hamilton.holds_at(A=basis @ T @ inv(basis), j=j)
