"""Derivations for "Linear Systems can be Hard to Learn", a file per result."""
