"""Each claim is one pytest item, named by its id. pytest loads this everywhere, so the checker is imported late."""

from __future__ import annotations

import ast
import math
import shutil
import sys
from collections.abc import Generator, Iterator
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

import pytest

import lticheck

if TYPE_CHECKING:
    from lticheck.claims.discovery import Catalogue, Entry
    from lticheck.runner import Crew

_DECLARERS = {"claim", "closed_form", "derivation", "fact", "family", "statistical"}
_UNCOLLECTED: pytest.StashKey[dict[str, Entry]] = pytest.StashKey()
_CREW: pytest.StashKey[Crew] = pytest.StashKey()
_AUDITS: pytest.StashKey[dict[Path, Catalogue | None]] = pytest.StashKey()
_BRIEF: pytest.StashKey[str] = pytest.StashKey()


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


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.File | None:
    """A paper's file in a folder. One that is named on the command line arrives at the next hook."""
    is_collected = parent.session.isinitpath(file_path) or _is_test_file(file_path, parent.config)
    return None if is_collected else pytest_pycollect_makemodule(file_path, parent)


def pytest_pycollect_makemodule(module_path: Path, parent: pytest.Collector) -> pytest.File | None:
    folder = module_path.resolve().parent
    spec = folder.name in ("properties", "symbolic") and find_spec(f"lticheck.{folder.name}")
    ours = spec and module_path.suffix == ".py" and Path(str(spec.origin)).resolve().parent == folder
    if ours:
        return BundledFile.from_parent(parent, path=module_path)
    is_plain = module_path.suffix == ".py" and not _is_test_file(module_path, parent.config)
    return AuditFile.from_parent(parent, path=module_path) if is_plain and _audit(parent.session, module_path) else None


def _is_test_file(path: Path, config: pytest.Config) -> bool:
    return any(map(path.match, config.getini("python_files")))


def _audit(session: pytest.Session, path: Path) -> Catalogue | None:
    """What is declared in the nearest folder around the file that defines an outline, as far as pytest was given it."""
    audits = session.stash.setdefault(_AUDITS, {})
    for folder in path.parents:
        is_whole = any(map(session.isinitpath, (folder, *folder.parents)))
        if not is_whole and folder != path.parent:
            break
        if folder not in audits:
            files = [file for file in sorted(folder.glob("*.py")) if is_whole or session.isinitpath(file)]
            audits[folder] = None
            if any(map(_defines_outline, files)):
                from lticheck.claims.discovery import from_paths

                audits[folder] = from_paths([folder] if is_whole else files, _crew(session).describe)
        if audits[folder]:
            return audits[folder]
    return None


def _defines_outline(path: Path) -> bool:
    """Whether its source assigns one at the top level. The bundled paper's files have a collector of their own."""
    with suppress(OSError, SyntaxError, ValueError, RecursionError):
        if b"lticheck" in (source := path.read_bytes()) and b"Outline" in source:
            values = (line.value for line in ast.parse(source).body if isinstance(line, ast.Assign | ast.AnnAssign))
            return any(isinstance(x, ast.Call) and ast.unparse(x.func).endswith("Outline") for x in values)
    return False


@pytest.hookimpl(tryfirst=True)
def pytest_make_collect_report(collector: pytest.Collector) -> pytest.CollectReport | None:
    """A file of claims is tried in a worker first. If it exited or hung in pytest's process, that would be the end."""
    if isinstance(collector, pytest.Module | AuditFile) and _defines_outline(collector.path):
        folder = _audit(collector.session, collector.path)
        if folder and folder.problems:
            return pytest.CollectReport(collector.nodeid, "failed", "\n".join(folder.problems), [])
    if not isinstance(collector, pytest.Module) or not _declares_claims(collector.path):
        return None
    declared = _crew(collector.session).describe(collector.path)
    failed = pytest.CollectReport(collector.nodeid, "failed", "\n".join(declared.problems), [])
    return failed if declared.ends_its_process else None


def pytest_collection_finish(session: pytest.Session) -> None:
    """The claims get a new worker, with the import path as collection has left it."""
    if _CREW in session.stash:
        session.stash[_CREW].close()


def _declares_claims(path: Path) -> bool:
    """Whether its source names a declaration outside its tests. pytest reports a file that cannot be read."""
    with suppress(OSError, SyntaxError, ValueError, RecursionError):
        if b"lticheck" in (source := path.read_bytes()):
            nodes: list[Any] = [ast.parse(source)]
            for node in nodes:
                if not (isinstance(node, ast.FunctionDef) and node.name.startswith("test")):
                    nodes += ast.iter_child_nodes(node)
            called = (node.func for node in nodes if isinstance(node, ast.Call))
            return any(getattr(name, "id", getattr(name, "attr", "")) in _DECLARERS for name in called)
    return False


def _crew(session: pytest.Session) -> Crew:
    from lticheck.runner import Crew

    if _CREW not in session.stash:
        session.stash[_CREW] = crew = Crew(jobs=1, seconds=session.config.option.lticheck_time)
        session.config.add_cleanup(crew.close)
    return session.stash[_CREW]


@pytest.hookimpl(wrapper=True)
def pytest_pycollect_makeitem(collector: pytest.Collector, obj: object) -> Generator[None, Any, Any]:
    """Claims are collected where they are bound. Those in a class that pytest passes over go to the class's parent."""
    made, module = (yield), collector.getparent(pytest.Module)
    if "lticheck.claims.model" not in sys.modules or module is None or type(made) is pytest.Class:
        return made
    from lticheck.claims.loading import items_among, loaded, run_module

    if not (ids := {item.id for item in items_among([obj], module.obj.__name__)}):
        return made
    if _UNCOLLECTED not in module.stash:
        # pytest's import has lost any claim whose function name was used again, so the file runs once more.
        twin = ModuleType(module.obj.__name__)
        twin.__file__, twin.__package__ = str(module.path), module.obj.__package__
        loaded[module.path] = run_module(twin)
        module.stash[_UNCOLLECTED] = entries = _entries(module, module.path)
        ids |= entries.keys() - {item.id for item in items_among(vars(module.obj).values(), twin.__name__)}
    entries = module.stash[_UNCOLLECTED]
    items = [ClaimItem.from_parent(collector, name=id, entry=entries.pop(id)) for id in list(entries) if id in ids]
    return [*items, *(made if isinstance(made, list) else filter(None, [made]))]


def pytest_runtest_setup(item: pytest.Item) -> None:
    """Load the distance's solver before a Hypothesis test that may use it starts its clock."""
    if item.get_closest_marker("hypothesis") and "distance_to_uncontrollability" in vars(lticheck):
        from lticheck.quantities.uncontrollability import solver_class

        solver_class()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Item, call: pytest.CallInfo[None]) -> Generator[None, Any, Any]:
    """A report's attributes reach the main process, even under xdist."""
    report = yield
    if call.when == "call" and _BRIEF in item.stash:
        report.lticheck = item.stash[_BRIEF]
    return report


def pytest_terminal_summary(terminalreporter: Any) -> None:
    """An item passes when a false statement is refuted as expected, so "passed" alone would mislead."""
    reports = [report for group in terminalreporter.stats.values() for report in group if hasattr(report, "lticheck")]
    if reports:
        from lticheck.report.briefs import summary

        reports.sort(key=lambda report: report.location)
        terminalreporter.section("lticheck results")
        terminalreporter.write(summary({r.nodeid: r.lticheck for r in reports}, shutil.get_terminal_size().columns))


class BundledFile(pytest.File):
    """A file of the paper, imported under its package name."""

    def collect(self) -> Iterator[ClaimItem]:
        from lticheck.claims.discovery import source_of

        for id, entry in _entries(self, source_of(self.path)).items():
            yield ClaimItem.from_parent(self, name=id, entry=entry)


class AuditFile(pytest.File):
    """A file in a folder that defines an outline. As under `lticheck check`, only workers run it."""

    def collect(self) -> Iterator[ClaimItem]:
        folder = _audit(self.session, self.path)
        assert folder is not None
        for entry in folder.claims:
            if entry.source == self.path.resolve():
                yield ClaimItem.from_parent(self, name=entry.id, entry=entry)


def _entries(collector: pytest.Collector, source: str | Path) -> dict[str, Entry]:
    from lticheck.claims.discovery import Catalogue, declarations

    catalogue = Catalogue()
    catalogue.add(source, declarations(source))
    if catalogue.problems:
        raise collector.CollectError("\n".join(catalogue.problems))
    return {entry.id: entry for entry in catalogue.claims}


class ClaimItem(pytest.Item):
    def __init__(self, *, entry: Entry, **keywords: Any) -> None:
        super().__init__(**keywords)
        self.entry, self.claim = entry, entry.described
        self.add_marker("lticheck")

    def runtest(self) -> None:
        from lticheck import runner
        from lticheck.claims.model import Settings
        from lticheck.report.briefs import BUNDLED_PAPER, NO_PAPER, brief, paper_brief
        from lticheck.report.explanation import claim_text
        from lticheck.report.run import Run

        claim, option = self.claim, self.config.option
        settings = Settings(seed=option.lticheck_seed, seconds=option.lticheck_time, fresh=option.lticheck_fresh)
        try:
            (done,) = _crew(self.session).map(partial(runner.check_claim, settings), [self.entry])
        except BaseException:  # Such as another plugin's timeout, which leaves the claim running.
            _crew(self.session).close()
            raise
        result = runner.result_of(self.entry, done.value)
        self.add_report_section("call", "stdout", done.printed)
        folder = None if self.entry.bundled else _audit(self.session, self.path)
        paper = BUNDLED_PAPER if self.entry.bundled else paper_brief(folder) if folder else NO_PAPER
        self.stash[_BRIEF] = brief(claim, result, paper)
        self.user_properties.append(("verdict", str(result.verdict)))
        if not claim.details.expects(result.verdict):
            run = Run({claim.id: claim}, {claim.id: self.path}, {claim.id: result}, settings)
            pytest.fail(claim_text(run, claim.id), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        assert self.claim.place is not None
        return self.path, self.claim.place[1] - 1, self.name
