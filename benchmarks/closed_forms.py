"""Closed forms found, and processor time: lticheck beside sympy's `guess` and `rsolve` on the same exact values.

sympy's guessers take one sequence of rationals. So they get the easier task of one size, with every other argument at
a fixed number, and count as right if they predict the next values of that sequence.
"""

import argparse
import inspect
import signal
import statistics
import time
from contextlib import suppress
from importlib import import_module

import sympy as sp
from conjectures.closed_forms import SETS, STRATEGIES
from sympy.concrete.guess import find_simple_recurrence, guess

from lticheck import closed_form
from lticheck.closed_forms.bodies import Values
from lticheck.closed_forms.domains import Domain, Strategies
from lticheck.closed_forms.recognition import rational
from lticheck.closed_forms.tidying import at
from lticheck.quantities.uncontrollability import solver_class

GIVEN, PREDICTED, SECONDS = 16, 3, 20


def close(first, second):
    first, second = (sp.N(sp.sympify(x, strict=True).doit(), 40) for x in (first, second))
    return bool(
        first.is_number and second.is_finite and first.is_finite and abs(first - second) <= 1e-25 * abs(second) + 1e-35
    )


def judged(expression, answer, domain):
    """Against the textbook's formula, in sympy's own arithmetic."""
    if expression is None or answer is None:
        return "right" if expression is answer else "missed" if expression is None else "unexpected"
    points = [point for seed in range(3) for point in domain.grid(14, seed)[seed::5][:12]]
    points += [
        flipped for p in points if (flipped := {k: x if isinstance(x, int) else -x for k, x in p.items()}) in domain
    ]
    values = [(at(expression, point), at(answer, point)) for point in points]
    if any(value is sp.nan for value, _ in values):
        return "partial" if all(close(*pair) for pair in values if pair[0] is not sp.nan) else "WRONG"
    return "right" if all(close(*pair) for pair in values) else "WRONG"


def by_guess(values):
    return [lambda m, x=x: x.subs(sp.Symbol("i0"), m + 1) for x in guess(values, niter=3)]


def by_rsolve(values):
    a, n = sp.Function("a"), sp.Symbol("n", integer=True)
    recurrence = find_simple_recurrence(values, A=a, N=n)
    order = max(int(call.args[0] - n) for call in recurrence.atoms(a))
    solution = sp.rsolve(recurrence, a(n), {a(m): values[m] for m in range(order)})
    return [lambda m: solution.subs(n, m)]


def sequence_of(quantity, domain):
    """Along the last size that is free of the others. None if there is none, or if the values are not rational."""
    free = [name for name in domain.sizes if not domain.strategies.needs[name]]
    if not free:
        return None
    point, start, values = domain.grid(2)[-1], domain.extent(free[-1]).low, []
    for size in range(start, start + GIVEN + PREDICTED):
        if (value := rational(Values(quantity)(point | {free[-1]: size}))) is None:
            return None
        values.append(sp.Rational(value))
    return values


def sympy_finds(method, values):
    def give_up(*_):
        raise TimeoutError

    signal.signal(signal.SIGPROF, give_up)
    signal.setitimer(signal.ITIMER_PROF, SECONDS)
    try:
        with suppress(Exception):
            later = range(GIVEN, len(values))
            return any(all(close(f(m), values[m]) for m in later) for f in method(values[:GIVEN]))
        return False
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def timed(function, *arguments):
    started = time.process_time()
    return function(*arguments), time.process_time() - started


def measure(cases, strategies, with_sympy):
    rows = {"lticheck": [], "sympy's guess": [], "sympy's rsolve": []}
    print("| Quantity | Verdict | Formula | Seconds | Derived |\n|---|---|---|--:|---|")
    for id, (quantity, answer) in cases.items():
        sources = {name: strategies[name] for name in inspect.signature(quantity).parameters}
        domain = Domain(Strategies(sources))
        result, seconds = timed(closed_form(id, **sources)(quantity).check)
        outcome = judged(result.expression, answer, domain)
        shown = result.expression if result.verdict.holds else f"{result.expression}: {result.message[:120]}"
        print(f"| {id} | {result.verdict} | {outcome} | {seconds:.1f} | `{shown}` |", flush=True)
        if answer is not None:
            rows["lticheck"].append((outcome == "right" and result.verdict.holds, seconds))
            if with_sympy and (values := sequence_of(quantity, domain)):
                rows["sympy's guess"].append(timed(sympy_finds, by_guess, values))
                rows["sympy's rsolve"].append(timed(sympy_finds, by_rsolve, values))
    print("\n| Method | Applies to | Found | Median (s) | Slowest (s) |\n|---|--:|--:|--:|--:|")
    for method, row in rows.items():
        if row:
            found, times = zip(*row, strict=True)
            print(f"| {method} | {len(row)} | {sum(found)} | {statistics.median(times):.2f} | {max(times):.1f} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ids", nargs="*", help="Only these quantities, or the sets of these names.")
    parser.add_argument("--module", help="Take CASES and STRATEGIES from this module instead.")
    parser.add_argument("--no-sympy", action="store_true", help="Only lticheck.")
    parser.add_argument("--quick", action="store_true", help="Only the first two quantities.")
    options = parser.parse_args()
    other = options.module and import_module(options.module)
    sets, strategies = ({"": other.CASES}, other.STRATEGIES) if other else (SETS, STRATEGIES)
    chosen = [
        x for name, cases in sets.items() for x in cases.items() if not options.ids or {name, x[0]} & {*options.ids}
    ]
    solver_class()  # Its compilation is no part of a derivation.
    measure(dict(chosen[: 2 if options.quick else None]), strategies, not options.no_sympy)
