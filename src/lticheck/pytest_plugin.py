"""Each claim is one pytest item, named by its id. pytest loads this everywhere, so the checker is imported late."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from lticheck.claims.loading import Declarations
    from lticheck.claims.model import Claim, Settings

_COLLECTED = pytest.StashKey[bool]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("lticheck")
    group.addoption("--lticheck-seed", type=int, default=0, metavar="N", help="seed of the search (default: 0)")
    group.addoption("--lticheck-time", type=float, metavar="SECONDS", help="search each claim for this long")
    group.addoption("--lticheck-fresh", action="store_true", help="use no stored or listed example")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "lticheck: a claim checked by lticheck")
    if config.option.lticheck_seed < 0:
        raise pytest.UsageError("--lticheck-seed must not be negative")
    if config.option.lticheck_time is not None and not 0 < config.option.lticheck_time < math.inf:
        raise pytest.UsageError("--lticheck-time must be a positive number of seconds")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> BundledFile | None:
    """A bundled file in a folder. One that is named on the command line arrives at the next hook."""
    return None if parent.session.isinitpath(file_path) else pytest_pycollect_makemodule(file_path, parent)


def pytest_pycollect_makemodule(module_path: Path, parent: pytest.Collector) -> BundledFile | None:
    if module_path.suffix != ".py" or module_path.parent.name not in ("properties", "symbolic"):
        return None
    from lticheck.claims.discovery import source_of

    return BundledFile.from_parent(parent, path=module_path) if isinstance(source_of(module_path), str) else None


def pytest_pycollect_makeitem(collector: pytest.Collector, obj: object) -> list[ClaimItem] | None:
    """At a test module's first claim, collect them all."""
    if "lticheck.claims.model" not in sys.modules or not isinstance(collector, pytest.Module):
        return None
    from lticheck.claims.loading import items_among, run_module

    if not items_among([obj]):
        return None
    if _COLLECTED in collector.stash:
        return []
    collector.stash[_COLLECTED] = True
    # pytest's import has lost any claim whose function name was used again, so the file runs once more.
    twin = ModuleType(collector.obj.__name__)
    twin.__file__, twin.__package__ = str(collector.path), collector.obj.__package__
    return list(_items(collector, run_module(twin)))


class BundledFile(pytest.File):
    """A file of the paper, imported under its package name."""

    def collect(self) -> Iterator[ClaimItem]:
        from lticheck.claims.discovery import declarations, source_of

        return _items(self, declarations(source_of(self.path)))


def _items(collector: pytest.Collector, declared: Declarations) -> Iterator[ClaimItem]:
    from lticheck.claims.discovery import Catalogue
    from lticheck.claims.model import Claim

    catalogue = Catalogue()
    catalogue.add(collector.path, declared)
    if catalogue.problems:
        raise collector.CollectError("\n".join(catalogue.problems))
    for item in declared.items:
        if isinstance(item, Claim):
            yield ClaimItem.from_parent(collector, name=item.id, claim=item)


class ClaimItem(pytest.Item):
    def __init__(self, *, claim: Claim, **keywords: Any) -> None:
        super().__init__(**keywords)
        self.claim = claim
        self.add_marker("lticheck")

    def runtest(self) -> None:
        from lticheck.report.run import Run
        from lticheck.report.terminal import claim_text
        from lticheck.runner import tidy

        claim, settings = self.claim, _settings(self.config)
        with tidy():
            result = claim.check(settings)
        self.user_properties.append(("verdict", str(result.verdict)))
        if not claim.details.expects(result.verdict):
            run = Run({claim.id: claim}, {claim.id: self.path}, {claim.id: result}, settings)
            pytest.fail(claim_text(run, claim.id), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.claim.body.__code__.co_firstlineno - 1, self.name


def _settings(config: pytest.Config) -> Settings:
    from lticheck.claims.model import Settings

    option = config.option
    return Settings(seed=option.lticheck_seed, seconds=option.lticheck_time, fresh=option.lticheck_fresh)
