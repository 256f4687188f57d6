"""The outermost root of a polynomial whose coefficients are balls, however its roots cluster.

Take any distinct points z₁, ..., zₙ, and about each a disc of radius n |p(zᵢ)| / ∏ⱼ |zᵢ - zⱼ|, for a monic p. The discs
hold all roots, and a group of k discs that meets no other holds k of them (Gershgorin's theorem, for a matrix with p
as its polynomial). Only that decides. Aberth's iteration moves the points. It gains just a few bits a step on a
cluster, so a cluster's points are laid out afresh at its own scale, as in Bini's method.
"""

import math
from collections.abc import Callable, Sequence
from functools import reduce
from itertools import combinations, pairwise
from typing import Any, NamedTuple

from flint import acb, acb_poly, arb, arb_poly, ctx

from lticheck.exact import work
from lticheck.exact.node import TooWide

Measure = Callable[[Any], Any]
"""The modulus or the real part. Neither changes by more than its argument does."""

_MOST_ROUNDS = 200
_SWEEPS = 2
_CALL = 1e-6
"""The work of calling FLINT from Python."""


class Outermost(NamedTuple):
    value: arb
    is_sharp: bool
    """Whether it has the bits asked for, in proportion to the root's modulus."""
    is_alone: bool
    """Whether no root that may be the outermost shares a group with another."""


def outermost_root(monic: Sequence[arb], measure: Measure, bits: int, guesses: Sequence[acb] = ()) -> Outermost:
    """The largest measure of a root, for every polynomial with these coefficients. Guesses only save time."""
    if not all(c.is_finite() for c in monic):
        raise TooWide
    zeros = next(k for k, c in enumerate(monic) if not c.is_zero())
    if zeros == len(monic) - 1:
        return Outermost(arb(0), is_sharp=True, is_alone=True)
    found = _Points(monic[zeros:], guesses).outermost(measure, bits)
    return found._replace(value=found.value.max(arb(0))) if zeros else found


class _Points:
    def __init__(self, monic: Sequence[arb], guesses: Sequence[acb]) -> None:
        self.n = len(monic) - 1
        self._whole, self._middle = acb_poly(list(monic)), acb_poly([c.mid() for c in monic])
        self._slope, self._noise = self._middle.derivative(), arb_poly([c.rad() for c in monic])
        self._guessed = len(guesses) == self.n
        self.points = list(guesses) if self._guessed else _on_circles(self._whole, acb(0), self.n)[0]

    def outermost(self, measure: Measure, bits: int) -> Outermost:
        tolerance = arb(2) ** -bits
        for turn in range(_MOST_ROUNDS):
            work.spend(self.n**2 * (2 + 3 * _SWEEPS) * (_CALL + work.multiplications(4)))
            radii, groups, drowned = self._discs()
            spans = [measure(z) + arb(0, radius) for z, radius in zip(self.points, radii, strict=True)]
            value = reduce(arb.max, (reduce(arb.union, (spans[i] for i in group)) for group in groups))
            rivals = [group for group in groups if not all(spans[i] < value for i in group)]
            blunt = [i for group in rivals for i in group if not radii[i] <= abs(self.points[i]) * tolerance]
            moving = [i for i in blunt if not drowned[i]]
            # Guesses that do not separate may lie deep inside what the coefficients can resolve.
            distrusted = self._guessed and not turn and any(len(group) > 1 for group in rivals)
            if not (moving or (blunt and distrusted)):
                break
            for group in rivals:
                if len(group) > 1:
                    self._lay_out(group, always=distrusted)
            for i in moving * _SWEEPS:
                self._move(i)
        if not value.is_finite():
            raise TooWide
        return Outermost(value, not blunt, all(len(group) == 1 for group in rivals))

    def _discs(self) -> tuple[list[arb], list[list[int]], list[bool]]:
        """The radii, the groups of discs that may meet, and where the coefficients' width hides the value."""
        points, n = self.points, self.n
        apart = {(i, j): abs(points[i] - points[j]) for i, j in combinations(range(n), 2)}
        products = [arb(1)] * n
        for (i, j), distance in apart.items():
            products[i], products[j] = products[i] * distance, products[j] * distance
        values = [self._value(z) for z in points]
        radii = [(n * (abs(x) + noise) / product).upper() for (x, noise), product in zip(values, products, strict=True)]
        labels = list(range(n))
        for (i, j), distance in apart.items():
            if labels[i] != labels[j] and not distance > radii[i] + radii[j]:
                labels = [labels[i] if label == labels[j] else label for label in labels]
        groups: dict[int, list[int]] = {}
        for i, label in enumerate(labels):
            groups.setdefault(label, []).append(i)
        return radii, list(groups.values()), [not abs(x) > noise for x, noise in values]

    def _value(self, z: acb) -> tuple[acb, arb]:
        """At the coefficients' midpoints, and how far their radii can move that."""
        return self._middle(z), self._noise(abs(z))

    def _move(self, i: int) -> None:
        value, noise = self._value(z := self.points[i])
        if abs(value) > noise:
            pull = sum((1 / (z - other) for j, other in enumerate(self.points) if j != i), acb(0))
            if (step := 1 / ((self._slope(z) / value).mid() - pull.mid())).is_finite():
                self.points[i] = (z - step).mid()

    def _lay_out(self, group: list[int], *, always: bool) -> None:
        """Near a cluster of k roots, the derivative of order k - 1 has one simple root, which is its centre."""
        k, derivative = len(group), self._middle
        for _ in range(k - 1):
            derivative = derivative.derivative()
        slope, centre = derivative.derivative(), (sum((self.points[i] for i in group), acb(0)) / k).mid()
        for _ in range(ctx.prec.bit_length() + 2):
            if (step := derivative(centre) / slope(centre)).is_finite():
                centre = (centre - step).mid()
        fresh, reach = _on_circles(self._whole(acb_poly([centre, 1])), centre, k)
        if len(fresh) == k and (always or any(abs(self.points[i] - centre) > 8 * reach for i in group)):
            for i, point in zip(group, fresh, strict=True):
                self.points[i] = point


def _on_circles(shifted: acb_poly, centre: acb, count: int) -> tuple[list[acb], arb]:
    """Points for the roots nearest the centre, and the widest circle. Newton's polygon gives the roots' distances."""
    sizes = [c.abs_upper() for c in shifted.coeffs()[: count + 1]]
    if sizes[0].is_zero():  # The centre is a root. Any small circle will do for it.
        sizes[0] = reduce(arb.max, sizes) * abs(centre) * arb(2) ** -ctx.prec
    hull: list[tuple[int, float]] = []
    for k, height in ((k, float(size.log())) for k, size in enumerate(sizes) if size > 0):
        while len(hull) > 1 and _rise(hull[-2], hull[-1]) <= _rise(hull[-1], (k, height)):
            hull.pop()
        hull.append((k, height))
    points, radius = list[acb](), arb(0)
    for low, high in pairwise(hull):
        radius, many = arb(-_rise(low, high)).exp(), high[0] - low[0]
        angles = (math.tau * j / many + low[0] + 0.7 for j in range(many))  # Off the real axis, which would hold them.
        points += [(centre + radius * acb(math.cos(angle), math.sin(angle))).mid() for angle in angles]
    return points, radius


def _rise(low: tuple[int, float], high: tuple[int, float]) -> float:
    return (high[1] - low[1]) / (high[0] - low[0])
