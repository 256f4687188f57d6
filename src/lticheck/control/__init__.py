"""Control quantities of a pair (A, H)."""
