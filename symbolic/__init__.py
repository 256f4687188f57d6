"""Derivations for "Linear Systems can be Hard to Learn", a file per result."""

from pathlib import Path

from lticheck.proofs import store

STEPS = Path(__file__).with_name("steps.xz")
"""What the prover found for each line of these proofs. `python -m lticheck.symbolic` writes it."""
store.BUNDLES.append(STEPS)
