"""Terms as MATLAB, which Octave runs too. Lyapunov and Riccati equations and system norms need the control toolbox."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from lticheck.terms.printing import Bound
from lticheck.terms.programs import NoCode, Program
from lticheck.terms.tree import ATOM, Node, Record

_UNCHANGED = "+ - * / negative matrix_add matrix_subtract scale <= < =="
_BY_NAME = "sqrt exp log sin cos tanh floor abs eye zeros det inv pinv trace rank norm expm sqrtm kron dlyap lyap"
# MATLAB reads A^B' as (A^B)' and A^B^C as (A^B)^C, so both operands of a power keep their brackets.
_POWER = (6, ATOM, ATOM)
_OPERATORS = {
    "matmul": "{0} * {1}",
    "transpose": "{0}'",
    "!=": "{0} ~= {1}",
    "and": "{0} && {1}",
    "or": "{0} || {1}",
}
_CALLS = {
    "E": "exp(1)",
    "PI": "pi",
    "maximum": "max({0}, {1})",
    "minimum": "min({0}, {1})",
    "binomial": "choose({0}, {1})",
    "indicator": "double({0})",
    "cases": "feval(branch({{@() {2}, @() {1}}}, 1 + ({0})))",
    "element": "part({0}, {1}, {2})",
    "entry": "part({0}, {1} + 1, {2} + 1)",
    "slice": "part({0}, {1} + 1:{2}, {3} + 1:{4})",
    "shift_matrix": "diag(ones({0} - 1, 1), 1)",
    "unit_vector": "part(eye({0}), 1:{0}, {1})",
    "embedded": "[{0}, -({1}); {1}, {0}]",
    "sigma_min": "min(svd({0}))",
    "singular_value": "part(svd({0}), {1} + 1, 1)",
    "eig_min": "min(eig(symmetric({0})))",
    "eig_max": "max(eig(symmetric({0})))",
    "eigenvalue": "part(sort(eig(symmetric({0}))), {1} + 1, 1)",
    "spectral_radius": "max(abs(eig({0})))",
    "spectral_abscissa": "max(real(eig({0})))",
    "logdet": "log(det({0}))",
    "frobenius_norm": "norm({0}, 'fro')",
    "nuclear_norm": "sum(svd({0}))",
    "column_norm": "norm({0}, 1)",
    "controllability_matrix": "krylov({0}, {1}, {2})",
    "gramian": "gramian({0}, {1}, {2})",
    "infinite_gramian": "dlyap({0}, ({1}) * ({1})')",
    "controllable_dimension": "rank(krylov({0}, {1}, length({0})))",
    "controllability_index": "steps_to_reach({0}, {1})",
    "coupling": "coupling({0}, {1}, {2})",
    "distance": "distance({0}, {1})",
    "dare": "dare({0}, {1}, {2}, {3}, {4})",
    "care": "care({0}, {1}, {2}, {3}, {4})",
    "hinf_norm": "norm(ss({0}, {1}, {2}, {3}, 1), inf, 1e-9)",
    "continuous_hinf_norm": "norm(ss({0}, {1}, {2}, {3}), inf, 1e-9)",
    "h2_norm": "norm(ss({0}, {1}, {2}, {3}, 1), 2)",
    "continuous_h2_norm": "norm(ss({0}, {1}, {2}, {3}), 2)",
    "hankel_singular_value": "hankel_value(dlyap({0}, ({1}) * ({1})'), dlyap(({0})', ({2})' * ({2})), {3})",
    "continuous_hankel_singular_value": "hankel_value(lyap({0}, ({1}) * ({1})'), lyap(({0})', ({2})' * ({2})), {3})",
    "transient": "max(arrayfun(@(k_) norm((({0}) / ({1}))^k_), 0:10000))",
}
# Each may use the earlier ones.
_HELPERS = {
    "part": "@(X, i, j) X(i, j)",
    "branch": "@(options, i) options{i}",
    "add_up": "@(terms, zero) sum(cat(3, zero, terms{:}), 3)",
    "choose": "@(n, k) (k >= 0) * round(prod((n - (0:k - 1)) ./ (1:k)))",
    "symmetric": "@(X) (X + X') / 2",
    "krylov": "@(A, H, k) [zeros(length(A), 0), cell2mat(arrayfun(@(j) A^j * H, 0:k - 1, 'UniformOutput', false))]",
    "gramian": "@(A, H, k) krylov(A, H, k) * krylov(A, H, k)'",
    "steps_to_reach": "@(A, H) find(arrayfun(@(k) rank(krylov(A, H, k)), 1:length(A)) == length(A), 1)",
    "reached": "@(A, H, k) orth([0 * H, krylov(A, H, k)]) * orth([0 * H, krylov(A, H, k)])'",
    "layer": "@(A, H, k) reached(A, H, k + 1) - reached(A, H, k)",
    "coupling": "@(A, H, k) part(svd(layer(A, H, k) * [(k == 0) * H, (k > 0) * A * layer(A, H, max(k - 1, 0))]), "
    "round(trace(layer(A, H, k))), 1)",
    "pencil": "@(A, H, s) min(svd([A - complex(s(1), s(2)) * eye(length(A)), H]))",
    "descend": "@(A, H, z) pencil(A, H, fminsearch(@(s) pencil(A, H, s), [real(z), imag(z)], "
    "optimset('TolX', 1e-9, 'TolFun', 1e-12, 'Display', 'off')))",
    "distance": "@(A, H) min(min(arrayfun(@(z) descend(A, H, z), eig(A) + norm(A) * [0, 0.5, -0.5, 0.5i])))",
    "hankel_value": "@(P, Q, i) part(sqrt(sort(abs(eig(P * Q)), 'descend')), i + 1, 1)",
}
_KEYWORDS = "break case catch continue else elseif end for function global if otherwise return switch try while fprintf"
_CODE = " ".join([*_CALLS.values(), *_HELPERS.values()])
RESERVED = {*f"{_BY_NAME} {_KEYWORDS} pi inf".split(), *_HELPERS, *re.findall(r"[a-z]\w+(?=\()", _CODE)}


class Matlab(Program):
    def __init__(self, inputs: Mapping[Any, str], names: Mapping[Any, str], taken: Collection[str]) -> None:
        super().__init__(inputs, names, {*RESERVED, *taken})

    def styled(self, record: Record) -> Record:
        name = record.name
        if name in _CALLS:
            return replace(record, text=_CALLS[name], binding=(ATOM,))
        if name in ("**", "matrix_power"):
            return replace(record, text="{0}^{1}", binding=_POWER)
        if name in _OPERATORS:
            return replace(record, text=_OPERATORS[name])
        if name not in f"{_UNCHANGED} {_BY_NAME}".split():
            raise NoCode(name)
        return record

    def _form(self, item: Node, bound: Bound) -> tuple[int, str]:
        match item.op:
            case "call" | "forall" | "apply":
                raise NoCode(getattr(item.args[0], "name", item.op))
            case "number" if max(map(abs, item.args[0].as_integer_ratio())) > 10**300:
                raise NoCode("numbers beyond the range of doubles")
            case "sum" | "least" | "greatest":
                name = {"least": "min", "greatest": "max"}.get(item.op, "sum")
                return ATOM, name + "(arrayfun(@({}) {}, {}:{}))".format(*self._loop(item, bound))
            case "matrix_sum":
                terms = "arrayfun(@({}) {}, {}:{}, 'UniformOutput', false)".format(*self._loop(item, bound))
                return ATOM, f"add_up({terms}, zeros({', '.join(self.show(n, 0, bound) for n in item.args[3:])}))"
            case "entries":
                form = "arrayfun(@({0}, {1}) {2}, (1:{3})' * ones(1, {4}), ones({3}, 1) * (1:{4}))"
                return ATOM, form.format(*self._table(item, bound))
            case "select":
                rows, columns = ([index + 1 for index in part] for part in item.args[1:])
                return ATOM, f"part({self.show(item.args[0], 0, bound)}, {rows}, {columns})"
            case "assemble" | "hstack" | "vstack":
                parts = [self.show(part, 0, bound) for part in item.args if isinstance(part, Node)]
                width = _blocks_in_a_row(item, len(parts))
                lines = (", ".join(parts[start : start + width]) for start in range(0, len(parts), width))
                return ATOM, f"[{'; '.join(lines)}]"
        return super()._form(item, bound)


def _blocks_in_a_row(item: Node, blocks: int) -> int:
    if item.op == "assemble":
        return int(item.args[1])
    return blocks if item.op == "hstack" else 1


def with_helpers(lines: list[str]) -> list[str]:
    """The lines, after the functions that they call and that MATLAB lacks."""
    for name, code in reversed(_HELPERS.items()):
        if any(re.search(rf"\b{name}\(", line) for line in lines):
            lines = [f"{name} = {code}", *lines]
    return lines
