"""The exact staircase against SLICOT's AB01ND, for answers and time. A folder of plant files may be given."""

import argparse
import time
from pathlib import Path

import numpy as np
from slycot import ab01nd
from threadpoolctl import threadpool_limits

from lticheck import InputError, matrix, staircase
from lticheck.analysis.model import Model
from lticheck.analysis.plant import Choices, read_plant


def slicot_blocks(A, H):
    _, _, _, count, sizes, *_ = ab01nd(*H.shape, A.copy(order="F"), H.copy(order="F"))
    return sizes[:count].tolist()


def timed(function, *args):
    """The result, and the least CPU seconds of a few runs."""
    times = []
    while len(times) < 30 and sum(times) < 0.2:
        started = time.process_time()
        result = function(*args)
        times.append(time.process_time() - started)
    return result, min(times)


def generated(sizes):
    rng = np.random.default_rng(0)
    for n in sizes:
        yield f"random, {n} states", matrix(rng.normal(size=(n, n)) / n**0.5), matrix(rng.normal(size=(n, 2)))
    n, half = 40, 20
    v = matrix(rng.integers(1, 9, n))
    Q = matrix(np.eye(n)) - v @ v.T * 2 / (v.T @ v)[0, 0]
    hidden = np.triu(rng.integers(1, 9, (n, n)), -1)
    hidden[half, half - 1] = 0
    yield "rotated, half of 40 states hidden", matrix((Q @ hidden @ Q).exact()), matrix(Q[:, 0].exact())


def from_folder(folder):
    for path in sorted(path for path in folder.rglob("*") if path.suffix in (".json", ".mat", ".npz")):
        try:
            yield path.name, *Model(read_plant(path, Choices({}))).given
        except InputError:
            continue


def summary(blocks):
    return f"{sum(blocks)} in {len(blocks)}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--quick", action="store_true")
    arguments = parser.parse_args()
    plants = (
        from_folder(arguments.folder) if arguments.folder else generated([4, 30] + [100, 300] * (not arguments.quick))
    )
    print("| Plant | n | Exact rank in blocks | AB01ND | Same blocks | Blocks, ms | With couplings, ms | AB01ND, ms |")
    print("|---|--:|--:|--:|---|--:|--:|--:|")
    same = []
    for name, A, H in plants:
        exact, blocks_time = timed(lambda A, H: staircase(A, H).blocks, A, H)
        _, couplings_time = timed(lambda A, H: [c.enclose(1e-7) for c in staircase(A, H).couplings], A, H)
        rounded, slicot_time = timed(slicot_blocks, A.floats(), H.floats())
        same.append(exact == rounded)
        times = " | ".join(f"{1000 * t:.3f}" for t in (blocks_time, couplings_time, slicot_time))
        print(
            f"| {name} | {len(A)} | {summary(exact)} | {summary(rounded)} | {'yes' if same[-1] else 'no'} | {times} |"
        )
    print(f"\nAB01ND finds the exact block sizes for {sum(same)} of {len(same)} plants.")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
