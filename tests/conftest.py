import tempfile

import pytest


def pytest_configure(config):
    """Keep stored counterexamples apart from the user's own. Claims take no fixtures, so this is a hook."""
    home, environment = tempfile.TemporaryDirectory(prefix="lticheck-"), pytest.MonkeyPatch()
    environment.setenv("LTICHECK_HOME", home.name)
    config.add_cleanup(home.cleanup)
    config.add_cleanup(environment.undo)
