import pytest

from lticheck import Settings, claim


@pytest.fixture
def check():
    def run(body, examples=150, certificates=False, **strategies):
        return claim("test", examples=examples, **strategies)(body).check(
            Settings(fresh=True, certificates=certificates)
        )

    return run
