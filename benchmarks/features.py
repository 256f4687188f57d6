"""Every feature through Python, the command line and pytest, at a small size and at ten times that."""

import argparse
import json
import sys
import tempfile
from pathlib import Path

import numpy as np
from processes import LTICHECK, timed

PRELUDE = """
from hypothesis import strategies as st
from lticheck import *
from lticheck.proofs import total
from lticheck.strategies import integers, matrices, plants, stable_matrices, systems
"""
CLAIMS = {
    "norm claim, 500 examples": """
@claim("c", S=systems(n={n}, r=1), k=st.integers(1, 100), examples=500)
def c(S, k):
    return norm(gramian(S.A, S.H, k)) <= 2 * norm(gramian(S.A, S.H, k + 1))
""",
    "distance claim, 100 examples": """
@claim("c", S=systems(n={n}, r=1), examples=100)
def c(S):
    return distance_to_uncontrollability(S.A, S.H) <= 2 * norm(S.H)
""",
    "refutation with shrinking": """
@claim("c", A=matrices({n}), expect="refuted")
def c(A):
    return norm(A) <= 2 * spectral_radius(A)
""",
    "derivation, degree": """
@derivation("c")
def c(d, m: int, x):
    d.given(m >= 0, x > 0, x < 1)
    d.goal(goal := total(lambda k: x ** ({n} * k), 0, m - 1) * (1 - x**{n}) == 1 - x ** ({n} * m))
    return d.qed(by=[d.induction(goal, on=m)])
""",
    "automatic proof": """
@claim("c", A=matrices({n}, max_norm=1), B=matrices({n}, max_norm=1), expect="proved")
def c(A, B):
    return norm(A**6 - B**6) <= 6 * norm(A - B)
""",
    "written matrix proof, lines": """
@claim("c", A=matrices(), expect="proved")
def c(A):
    return norm(A**{n}) <= norm(A) ** {n}

@c.proof
def steps(d, A):
    line = []
    for k in range(1, {n} + 1):
        line = d.have(norm(A**k) <= norm(A) ** k, by=line)
    return d.qed(by=line)
""",
    "screened search": """
@claim("c", A=matrices({n}), B=matrices({n}))
def c(A, B):
    return spectral_radius(A @ B) <= norm(A, "nuc") * norm(B)
""",
    "Riccati claim, 100 examples": """
@claim("c", S=plants({n}, 2, 2), examples=100)
def c(S):
    return norm(dare(S.A, S.B, eye(S.n), eye(2))) >= 1 / 2
""",
    "H∞ claim, 100 examples": """
@claim("c", A=stable_matrices({n}, margin=0.1), B=matrices({n}, 2), examples=100)
def c(A, B):
    return norm(B.T @ B) <= 2 * hinf_norm(A, B, B.T)
""",
}
MANY = """
def false_claim(k):
    return claim(f"c:{{k}}", A=matrices(2), expect="refuted")(lambda A: norm(A) <= k * spectral_radius(A))

claims = [false_claim(k) for k in range(1, {n} + 1)]
"""
WARM = "import time\n{setup}\n{call}\nstarted = time.perf_counter()\n{call}\nprint(time.perf_counter() - started)"
COMPILED = {"distance claim, 100 examples", "analyze", "sample_complexity"}


def cases(n: int, folder: Path):
    """Yields (feature, size, Python set-up, Python call, command-line arguments, whether pytest applies)."""
    for feature, source in CLAIMS.items():
        (folder / "mine.py").write_text(PRELUDE + source.format(n=n))
        call = "assert c.details.expects(c.check(Settings(fresh=True)).verdict)"
        yield feature, n, "from mine import *", call, ["check", "mine.py", "--fresh"], True
        if feature.startswith("norm"):
            yield (
                "constants, 1 s",
                n,
                "from mine import *",
                "best_constant(c, Settings(seconds=1))",
                ["constants", "mine.py", "--time", "1"],
                False,
            )
            by = "best_constant(c, Settings(seconds=2), by=['k'])"
            arguments = ["constants", "mine.py", "--time", "2", "--by", "k", "--plot", "slack.png"]
            yield "constants by k, 2 s, with a plot", n, "from mine import *", by, arguments, False
        if feature.startswith("written"):
            yield "show a proof, lines", n, "", "", ["show", "c", "mine.py"], False
        if feature.startswith("refutation"):
            outputs = ["--html", "page.html", "--certificates", f"certificates{n}"]
            yield "stored refutation, page, certificate", n, "", "", ["check", "mine.py", *outputs], False
            setup = "from lticheck.verifier import verify_paths"
            yield "verify", n, setup, f"verify_paths(['certificates{n}'])", ["verify", f"certificates{n}"], False
    (folder / "mine.py").write_text(PRELUDE + MANY.format(n=n))
    yield "table and page, claims", n, "", "", ["check", "mine.py", "--fresh", "--html", "page.html"], True
    random, size = np.random.default_rng(n), 2 * n
    A, B = random.standard_normal((size, size)) / (2 * size**0.5), random.standard_normal((size, 2))
    (folder / "plant.json").write_text(json.dumps({"A": A.tolist(), "B": B.tolist(), "dt": 1}))
    yield "analyze", size, "from lticheck import *", "analyze('plant.json')", ["analyze", "plant.json"], False
    setup = f"from lticheck import *\nS = System(eye({n}) / 2, eye({n}))"
    yield "sample_complexity", n, setup, "sample_complexity(S, 0.3, trials=200, seed=0)", [], False


def run(command: list, folder: Path, **environment: str):
    timing = timed(command, folder, **environment)
    if timing.status:
        sys.exit(f"{command} failed:\n{timing.output}")
    return timing


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="only the small size, and no first-run compilation")
    quick = parser.parse_args().quick
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        print(f"`lticheck --help`: {min(run([*LTICHECK, '--help'], folder).seconds for _ in range(5)):.2f} s\n")
        print("| Feature | n | Python, warm (s) | Command line (s) | pytest (s) | First run adds (s) | Peak (MB) |")
        print("|---|--:|--:|--:|--:|--:|--:|")
        for n in (3,) if quick else (3, 30):
            for feature, size, setup, call, arguments, under_pytest in cases(n, folder):
                script = [sys.executable, "-c", WARM.format(setup=setup, call=call)]
                python = run(script, folder) if call else None
                line = run([*LTICHECK, *arguments], folder) if arguments else None
                pytest = [sys.executable, "-m", "pytest", "-q", "mine.py", "--lticheck-fresh"]
                tested = run(pytest, folder) if under_pytest else None
                cold = None
                if feature in COMPILED and n == 3 and not quick:
                    cold = run(script, folder, NUMBA_CACHE_DIR=tempfile.mkdtemp(dir=folder)).seconds - python.seconds
                seconds = (
                    python and float(python.output.split()[-1]),
                    line and line.seconds,
                    tested and tested.seconds,
                    cold,
                )
                cells = ["" if value is None else f"{value:.2f}" for value in seconds]
                peak = max(timing.megabytes for timing in (python, line, tested) if timing)
                print(f"| {feature} | {size} | {' | '.join(cells)} | {peak:.0f} |", flush=True)


if __name__ == "__main__":
    main()
