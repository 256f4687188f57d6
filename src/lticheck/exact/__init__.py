"""Exact matrices and lazy reals: the only code that can decide a comparison."""
