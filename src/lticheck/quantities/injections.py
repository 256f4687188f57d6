"""The columns of an identity that belong to one block. With them, a block matrix is a sum of products."""

from typing import Any

from lticheck.exact.matrix import Matrix
from lticheck.quantities.matrices import eye
from lticheck.quantities.records import quantity
from lticheck.terms.language import all_of
from lticheck.terms.syntax import node, scalar


def injections(*sizes: Any) -> list[Any]:
    return [node("injection", scalar(k), *map(scalar, sizes)) for k in range(len(sizes))]


def _orthonormal(E: Any, k: Any, *sizes: Any) -> Any:
    parts = injections(*sizes)
    products = (E.T @ F == (eye(E.columns) if F is E else 0) for F in parts)
    return all_of(*products, sum((F @ F.T for F in parts[1:]), parts[0] @ parts[0].T) == eye(E.rows))


@quantity("Z", "E_{{{0}}}", domain=lambda k, *sizes: all_of(*(size >= 0 for size in sizes)),
          gives=lambda k, *sizes: (sum(sizes), sizes[int(k.args[0])]), satisfies=_orthonormal)  # fmt: skip
def injection(k: int, *sizes: int) -> Matrix:
    return eye(sum(sizes))[:, sum(sizes[:k]) : sum(sizes[: k + 1])]
