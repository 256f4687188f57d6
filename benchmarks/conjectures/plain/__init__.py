"""The baseline: the same conjectures in float64, under plain Hypothesis, with no tolerance."""
