"""The axioms that have a form for each number of blocks or rows. Each is written out as text, like any other.

With these, a block matrix is a sum of products, and a small matrix is the sum of its entries.
"""

import re
from functools import reduce
from itertools import combinations, permutations, product
from typing import Any

MOST_BLOCKS, MOST_ROWS = 16, 4


def schema(name: str) -> dict[str, Any]:
    """Empty for any other name."""
    if match := re.fullmatch(r"(partition|side-by-side|stacked)-([1-9]\d?)", name):
        entry = _blocks(match[1], int(match[2])) if 2 <= int(match[2]) <= MOST_BLOCKS else {}
    elif match := re.fullmatch(rf"(entries|listed|entry|determinant)-([1-{MOST_ROWS}])x([1-{MOST_ROWS}])", name):
        entry = _small(match[1], int(match[2]), int(match[3]))
    else:
        return {}
    return entry and entry | {"even_if_empty": True}


def _injections(sizes: list[str]) -> list[str]:
    if len(sizes) == 1:
        return [f"eye({sizes[0]})"]
    return [f"injection({' + '.join(sizes)}, {n}, {' + '.join(sizes[:k]) or 0})" for k, n in enumerate(sizes)]


def _blocks(kind: str, count: int) -> dict[str, Any]:
    sizes, blocks = [f"n{k}" for k in range(count)], [f"X{k}" for k in range(count)]
    parts, natural = _injections(sizes), " and ".join(f"{n} >= 0" for n in sizes)
    if kind == "partition":
        pairs = product(zip(parts, sizes, strict=True), repeat=2)
        laws = [f"{E}' @ {F} == " + (f"eye({m})" if E == F else f"zeros({m}, {n})") for (E, m), (F, n) in pairs]
        laws.append(" + ".join(f"{E} @ {E}'" for E in parts) + f" == eye({' + '.join(sizes)})")
        return {"for": ", ".join(f"{n}: integer" for n in sizes), "holds": f"{natural} => {' and '.join(laws)}"}
    join, shape, share = (
        ("hstack", "m x {}", "{X} @ {E}'") if kind == "side-by-side" else ("vstack", "{} x m", "{E} @ {X}")
    )
    whole = reduce(lambda X, Y: f"{join}({X}, {Y})", blocks)
    total = " + ".join(share.format(X=X, E=E) for X, E in zip(blocks, parts, strict=True))
    variables = ", ".join(f"{X}: {shape.format(n)}" for X, n in zip(blocks, sizes, strict=True))
    return {"for": variables, "holds": f"{natural} => {whole} == {total}"}


def _small(kind: str, m: int, n: int) -> dict[str, Any]:
    places = list(product(enumerate(_injections(["1"] * m), 1), enumerate(_injections(["1"] * n), 1)))
    fixed = f"m == {m} and n == {n}"
    if kind == "listed":
        rows = ", ".join(f"[{', '.join(f'x{i + 1}{j + 1}' for j in range(n))}]" for i in range(m))
        total = " + ".join(f"x{i}{j} * ({e} @ {f}')" for (i, e), (j, f) in places)
        return {"for": ", ".join(f"x{i}{j}" for (i, _), (j, _) in places), "holds": f"[{rows}] == {total}"}
    if kind == "entries":
        total = " + ".join(f"X[{i}, {j}] * ({e} @ {f}')" for (i, e), (j, f) in places)
        return {"for": "X: m x n", "holds": f"{fixed} => X == {total}"}
    if kind == "entry":
        laws = (f"(i == {i} and j == {j} => X[i, j] == trace({e}' @ X @ {f}))" for (i, e), (j, f) in places)
        return {"for": "X: m x n, i: integer, j: integer", "holds": f"{fixed} => {' and '.join(laws)}"}
    products = (
        " * ".join(
            [str((-1) ** sum(a > b for a, b in combinations(order, 2)))]
            + [f"X[{i + 1}, {j + 1}]" for i, j in enumerate(order)]
        )
        for order in permutations(range(m))
    )
    return {"for": "X: m x n", "holds": f"{fixed} => det(X) == {' + '.join(products)}"} if m == n else {}
