"""The search for counterexamples and best constants, in four steps: `draw`, `climb`, `certify` and `shrink`.

`sampled.py` takes a claim through them. Every exact example goes through a `Ledger`, which keeps to a `Budget`.
"""
