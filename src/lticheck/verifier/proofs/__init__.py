"""The one checker of proofs. `certificates.py` is the way in, and `rules.py` has the rules of inference."""
