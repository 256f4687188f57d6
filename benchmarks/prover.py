"""How many true claims the automatic prover proves, and how long a whole check of each takes."""

import argparse
import statistics
from pathlib import Path

from lticheck import Settings, verifier
from lticheck.claims.loading import load_file

FILES = sorted((Path(__file__).parent / "conjectures").glob("provable*.py"))

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=FILES)
    parser.add_argument("--quick", action="store_true", help="Only the first five claims of each file.")
    options = parser.parse_args()
    print("| File | Proved | Verified | Median (s) | Slowest (s) | Not proved |\n|---|--:|--:|--:|--:|---|")
    for path in options.files:
        claims = load_file(path.resolve()).items[: 5 if options.quick else None]
        results = [claim.check(Settings(certificates=True)) for claim in claims]
        proved = [result for result in results if result.verdict == "proved"]
        verified = sum(bool(x.certificate) and verifier.verify(x.certificate)[0] == 0 for x in proved)
        seconds, missed = [x.seconds for x in proved], ", ".join(x.id for x in results if x.verdict != "proved")
        times = f"{statistics.median(seconds):.2f} | {max(seconds):.2f}"
        print(f"| {path.name} | {len(proved)} of {len(results)} | {verified} | {times} | {missed} |")
