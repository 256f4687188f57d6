"""Power audits, for the terminal and as JSON."""

from dataclasses import asdict
from pathlib import Path

from lticheck.claims.wording import counted
from lticheck.files import write_whole
from lticheck.report.console import console, plain
from lticheck.report.json_files import json_text
from lticheck.search.audit import Audit, Probe


def print_audits(audits: list[Audit]) -> None:
    terminal = console()
    for audit in audits:
        outcome = f"{audit.verdict} {audit.message.removeprefix(f'{audit.verdict} ')}".rstrip()
        terminal.print(plain(f"{audit.id}: {outcome}"), style="bold", soft_wrap=True)
        for probe in audit.probes:
            terminal.print(plain(f"  {_outcome(probe)}"), style=None if probe.refuted else "bold red", soft_wrap=True)
        if audit.verdict.holds and not audit.probes:
            terminal.print("  no ratio to tighten")
        if audit.verdict.holds and (covered := _coverage(audit.coverage)):
            terminal.print(f"  {covered}", style="dim", soft_wrap=True)
    probes = [probe for audit in audits for probe in audit.probes]
    terminal.print(f"\nThe search noticed {sum(probe.refuted for probe in probes)} of {len(probes)} tightenings.")


def _outcome(probe: Probe) -> str:
    outcome = "noticed" if probe.refuted else "MISSED"
    if probe.error:
        outcome = f"error: {probe.error}"
    return f"tightened ({probe.tightening}): {outcome} after {counted(probe.examples, 'example')}"


def _coverage(coverage: dict[str, int]) -> str:
    counts = sorted(((count, name) for name, count in coverage.items() if name != "inspected"), reverse=True)
    regions = "; ".join(f"{name}: {count}" for count, name in counts)
    return f"of {coverage['inspected']} examples inspected, {regions}" if regions else ""


def write_audits(path: Path, audits: list[Audit], seed: int) -> None:
    write_whole(path, json_text(seed=seed, claims=[asdict(audit) for audit in audits]))
