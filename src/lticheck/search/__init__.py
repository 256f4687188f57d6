"""The search for counterexamples and best constants."""
