import json

import pytest

from lticheck.certificates import certificate
from lticheck.claims.example import Example, Premise
from lticheck.exact.comparison import Outcome


@pytest.fixture(scope="session")
def certify():
    """The certificate that a comparison is false, as it would be read back from a file."""

    def make(conclusion, premises=(), opaque=None, **arguments):
        assert conclusion.outcome() is Outcome.FALSE
        given = [Premise("input", "a premise", comparison) for comparison in premises]
        example = Example("test", "A test.", arguments, given, opaque or {}, [], conclusion)
        return json.loads(json.dumps(certificate(example)))

    return make
