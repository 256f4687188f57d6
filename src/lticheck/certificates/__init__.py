"""Certificates: counterexamples as JSON that `lticheck.verifier` re-checks without the rest of the package."""

from lticheck.certificates.building import certificate

__all__ = ["certificate"]
