"""Deriving the formula of a quantity from its exact values. Only `claims` may be imported without loading sympy."""
