"""A drawn NumPy array inside a claim. It keeps NumPy's meaning, and stays exact wherever an operation is listed."""

from lticheck.reading.arrays.array import Array, call, is_among

__all__ = ["Array", "call", "is_among"]
