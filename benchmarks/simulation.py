"""The simulation kernel against NumPy and python-control, its scaling over cores, and the cost of the figures."""

import argparse
import resource
import subprocess
import sys
import tempfile
import time

import control
import numba
import numpy as np
from threadpoolctl import threadpool_limits

from lticheck import System, estimation_errors, sample_complexity

RIDGE = 0.001


def plant(n, dense=False):
    last = np.eye(n)[:, -1:]
    rotation = np.linalg.qr(np.random.default_rng(n).normal(size=(n, n))).Q
    return 0.9 * rotation if dense else 0.5 * (np.eye(n) + np.eye(n, k=1)), 0.5**0.5 * last, 10**0.5 * last


def errors_of(A, gram, cross):
    estimate = np.linalg.solve(gram + RIDGE * np.eye(gram.shape[-1]), cross).mT
    return np.linalg.norm(estimate[..., : len(A)] - A, 2, axis=(-2, -1))


def with_lticheck(A, H, B, samples, trials):
    return estimation_errors(System(A, H, B), samples, trials=trials)


def with_numpy(A, H, B, samples, trials):
    """All trials step together, and the sums are updated at each step."""
    rng, n = np.random.default_rng(0), len(A)
    x, gram, cross = np.zeros((trials, n)), np.zeros((trials, n + 1, n + 1)), np.zeros((trials, n + 1, n))
    for _ in range(samples):
        u, w = rng.standard_normal((2, trials, 1))
        z, x = np.hstack([x, u]), x @ A.T + u @ B.T + w @ H.T
        gram += np.einsum("ti,tj->tij", z, z)
        cross += np.einsum("ti,tj->tij", z, x)
    return errors_of(A, gram, cross)


def with_tuned_numpy(A, H, B, samples, trials, stride=64):
    """As above, but stretches of the trajectories are stored, so that BLAS forms the sums."""
    rng, n, dynamics = np.random.default_rng(0), len(A), np.hstack([A, B, H]).T
    z, gram, cross = np.zeros((stride + 1, trials, n + 2)), 0, 0
    for _ in range(samples // stride):
        z[0], z[:stride, :, n:] = z[stride], rng.standard_normal((stride, trials, 2))
        for k in range(stride):
            z[k + 1, :, :n] = z[k] @ dynamics
        Z = z[:stride, :, : n + 1].transpose(1, 0, 2)
        gram, cross = gram + Z.mT @ Z, cross + Z.mT @ z[1:, :, :n].transpose(1, 0, 2)
    return errors_of(A, gram, cross)


def with_python_control(A, H, B, samples, trials):
    rng, model = np.random.default_rng(0), control.ss(A, np.hstack([B, H]), np.eye(len(A)), 0, dt=1)
    for _ in range(trials):
        drives = rng.standard_normal((2, samples + 1))
        x = control.forced_response(model, U=drives).states
        Z = np.vstack([x, drives[:1]])[:, :-1]
        errors_of(A, Z @ Z.T, Z @ x[:, 1:].T)


@numba.njit
def _draw(generator, count):
    total = 0.0
    for _ in range(count):
        total += generator.standard_normal()
    return total


def normals_in_kernel(A, H, B, samples, trials):
    _draw(np.random.Generator(np.random.SFC64(0)), 2 * samples * trials)


def normals_in_numpy(A, H, B, samples, trials):
    rng = np.random.default_rng(0)
    for _ in range(samples):
        rng.standard_normal((2, trials))


def least_time(run, repeats, clock=time.process_time):
    def once():
        started = clock()
        run()
        return clock() - started

    return min(once() for _ in range(repeats))


def nanoseconds_a_step(method, matrices, samples, trials, repeats):
    method(*matrices, 64, 2)
    return least_time(lambda: method(*matrices, samples, trials), repeats) / samples / trials * 1e9


def kernel_table(quick):
    steps, trials, repeats = (40_960, 256, 1) if quick else (163_840, 1000, 3)
    print(f"CPU nanoseconds a step on one core; {trials:,} trials of {steps:,} / n steps, with noise and estimate.\n")
    print("| n | A | lticheck | batched NumPy | with BLAS sums | `forced_response` | normals: kernel, NumPy |")
    print("|---|---|---|---|---|---|---|")
    for n, dense in [(10, False)] if quick else [(n, dense) for n in (3, 10, 40) for dense in (False, True)]:
        matrices, samples = plant(n, dense), steps // n // 64 * 64
        ours, tuned, *normals = (
            nanoseconds_a_step(method, matrices, samples, trials, repeats)
            for method in (with_lticheck, with_tuned_numpy, normals_in_kernel, normals_in_numpy)
        )
        batched = nanoseconds_a_step(with_numpy, matrices, samples, trials, 1)
        library = nanoseconds_a_step(with_python_control, matrices, samples, 4, repeats)
        rivals = " | ".join(f"{cost:,.0f} ({cost / ours:.1f}×)" for cost in (batched, tuned, library))
        print(f"| {n} | {'dense' if dense else 'chain'} | {ours:.1f} | {rivals} | {normals[0]:.1f}, {normals[1]:.1f} |")


def scaling_table(quick):
    n, repeats = (8, 1) if quick else (10, 3)
    S = System(*plant(n))
    one, two = (
        least_time(lambda jobs=jobs: sample_complexity(S, 0.1, jobs=jobs), repeats, time.perf_counter)
        for jobs in (1, 2)
    )
    print("\n| Wall time | One core | Two cores | Ratio |\n|---|---|---|---|")
    print(f"| `sample_complexity`, Figure 1 at n = {n} | {one:.2f} s | {two:.2f} s | {one / two:.2f} |")


def figures_table(quick):
    options = ["3", "--trials", "8"] if quick else []
    command = [sys.executable, "-c", "from lticheck.cli import main; main()", "figures", *options, "--jobs", "2"]
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([*command, "--out", folder], check=True, stdout=subprocess.DEVNULL)
    wall, after = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print("\n| Command | Wall time | CPU time | Largest of its three processes |\n|---|---|---|---|")
    print(f"| `lticheck {' '.join(command[3:])}` | {wall:.1f} s | {cpu:.1f} s | {after.ru_maxrss / 1024:.0f} MB |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    with threadpool_limits(1):
        for table in (kernel_table, scaling_table, figures_table):
            table(parser.parse_args().quick)
