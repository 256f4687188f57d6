"""Re-check lticheck's certificates: python -I -S verifier FILE_OR_FOLDER...

This folder stands alone, needs only the standard library, and trusts nothing in a certificate.
Exit status: 0 verified, 1 not verified, 2 unreadable.
"""

from .files import verify, verify_file, verify_paths
from .limits import Refused, Unproved

__all__ = ["Refused", "Unproved", "verify", "verify_file", "verify_paths"]
