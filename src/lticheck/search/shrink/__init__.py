"""Step 4: making a counterexample small and simple. Each candidate is certified again."""
