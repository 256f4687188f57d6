"""Branch and bound on the concave function sigma(s)^2 - |s|^2."""

import math
import time

import numpy as np
from flint import arb, fmpq, fmpq_mat

from lticheck.control.krylov import is_controllable


def _exact(x: float) -> fmpq:
    return fmpq(*float(x).as_integer_ratio())


def _definite(G: np.ndarray) -> np.ndarray:
    """Whether Cholesky's method runs to the end on each matrix of the stack."""
    ok = np.ones(len(G), bool)
    while G.shape[1]:
        ok &= G[:, 0, 0].real > 0
        row = G[:, 0, 1:] * (ok / np.sqrt(np.where(ok, G[:, 0, 0].real, 1)))[:, None]
        G = G[:, 1:, 1:] - row.conj()[:, :, None] * row[:, None, :]
    return ok


class DistanceSolver:
    """Encloses the distance to uncontrollability of (A, H), ever more tightly."""

    def __init__(self, A: fmpq_mat, H: fmpq_mat) -> None:
        self._A, self._H, n = A, H, A.nrows()
        self._scale = max(map(abs, A.entries() + H.entries())) or fmpq(1)
        self._a, self._h = (np.array([float(x / self._scale) for x in X.entries()]).reshape(n, -1) for X in (A, H))
        self._lower, self._upper = fmpq(0), self._scale * (n + H.ncols()) * n
        self.minimiser = fmpq(0), fmpq(0)
        if not is_controllable(A, H):
            self._upper = fmpq(0)
            return
        for s in np.linalg.eigvals(self._a):
            self._descend(s)

    def _descend(self, s: complex) -> None:
        for _ in range(15):
            q = np.linalg.svd(np.hstack([self._a - s * np.eye(len(self._a)), self._h]))[0][:, -1]
            s = q.conj() @ self._a @ q
        u, v = (fmpq_mat([[_exact(x) for x in part]]) for part in (q.real, -q.imag))
        x, y = _exact(s.real) * self._scale, _exact(s.imag) * self._scale
        rows = [u * self._A - u * x + v * y, v * self._A - v * x - u * y, u * self._H, v * self._H]
        square = sum(e * e for row in rows for e in row.entries()) / sum(e * e for e in u.entries() + v.entries())
        mantissa, exponent = arb(square).sqrt().upper().man_exp()
        upper = mantissa * fmpq(2) ** int(exponent)
        if upper < self._upper:
            self._upper, self.minimiser = upper, (x, y)

    def estimate(self) -> fmpq:
        """The least value of sigma found so far."""
        return self._upper

    def enclose(self, rtol: float, *, work: int | None = None, seconds: float | None = None) -> tuple[fmpq, fmpq]:
        """Rigorous bounds, `rtol` apart relative to the upper one if the budget allows."""
        a, h, n = self._a, self._h, len(self._a)
        deadline, budget = time.monotonic() + (seconds or math.inf), work or 300_000
        if self._upper - self._lower <= _exact(rtol) * self._upper:
            return self._lower, self._upper
        half = 2.0 ** math.ceil(math.log2(np.linalg.norm(a) * 1.01 + 1e-3))
        margin = 1e-15 * (n + h.shape[1] + 9) * (np.linalg.norm(a) + np.linalg.norm(h) + 2 * half * n**0.5) ** 2
        corners = np.array([1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j])
        cells = np.zeros(1, complex)
        while len(cells):
            budget -= len(cells)
            if budget < 0 or time.monotonic() > deadline or half * half < margin or len(cells) * n * n > 4e6:
                return self._lower, self._upper
            half /= 2
            cells = (cells[:, None] + half * corners).ravel()
            cells = cells[cells.imag > 0]
            level = float(self._upper / self._scale) * (1 - 0.9 * min(rtol, 1))
            M = a - (cells[:, None] + half * corners).reshape(-1, 1, 1) * np.eye(n)
            G = M @ M.conj().transpose(0, 2, 1) + h @ h.T
            low = ~_definite(G - (level**2 + margin) * np.eye(n))
            if low.any():
                self._descend((cells[:, None] + half * corners).ravel()[low.argmax()])
            cells = cells[~_definite(G - (level**2 + 2 * half**2 + margin) * np.eye(n)).reshape(-1, 4).all(axis=1)]
        self._lower = max(self._lower, _exact(level) * self._scale)
        return self._lower, self._upper
