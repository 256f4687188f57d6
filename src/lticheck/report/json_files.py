"""A run as JSON, and its certificates as files."""

import hashlib
import json
import re
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from lticheck.claims.discovery import shown
from lticheck.claims.results import Result
from lticheck.files import write_whole
from lticheck.report.overview import Row
from lticheck.report.run import Run, versions

FORMAT = 1
_LONGEST_NAME = 80


def json_text(**fields: Any) -> str:
    return json.dumps({"format": FORMAT, **fields}, indent=2, allow_nan=False, default=str) + "\n"


def run_json(run: Run) -> str:
    rows = run.overview.rows(run.items)
    document = {
        "settings": {"seed": run.settings.seed, "time": run.settings.seconds, "fresh": run.settings.fresh},
        "versions": versions(),
        "seconds": run.seconds,
        "results": [_row(row) for row in rows if not row.is_aside],
        "other_results": [_row(row) for row in rows if row.is_aside],
        "claims": [_claim(run, result) for result in run.results.values()],
        "unchecked": [
            {"id": item.id, "statement": item.statement, "reason": item.reason, "where": item.details.where}
            for item in run.unchecked
        ],
        "unfinished": run.unfinished,
        "problems": run.problems,
    }
    return json_text(**document)


def _row(row: Row) -> dict[str, Any]:
    return {"name": row.name, "status": row.status, "claims": row.claims, "why": row.why}


def _claim(run: Run, result: Result) -> dict[str, Any]:
    item, measured = run.items[result.id], asdict(replace(result, certificate=None))
    del measured["certificate"]
    return measured | {
        "as_expected": item.details.expects(result.verdict),
        "statement": item.statement,
        "source": shown(run.sources[result.id]),
        **asdict(item.details),
        "failed_steps": run.graph.failed_steps(result.id),
        "root_causes": run.graph.root_causes(result.id) if run.graph.is_refuted(result.id) else [],
    }


def certificate_files(run: Run) -> dict[str, tuple[str, str]]:
    """For each id with a certificate, a file name and the file's text."""
    return {
        id: (_file_name(id), _certificate_text(result.certificate))
        for id, result in run.results.items()
        if result.certificate is not None
    }


def _certificate_text(certificate: dict[str, Any]) -> str:
    """A proof has thousands of steps, and indenting them would take most of the verifier's limit on a file's size."""
    layout: dict[str, Any] = {"separators": (",", ":")} if "proof" in certificate else {"indent": 1}
    return json.dumps(certificate, **layout) + "\n"


def write_certificates(folder: Path, run: Run) -> list[str]:
    """Replace or remove what an earlier run wrote for these claims. Returns the names of the other certificates."""
    folder.mkdir(parents=True, exist_ok=True)
    files, others = dict(certificate_files(run).values()), []
    for path in sorted(folder.glob("*.json")):
        if path.name not in files and (id := _certified_in(path)) is not None:
            if id in run.items and path.name == _file_name(id) and not path.is_symlink():
                path.unlink()
            else:
                others.append(path.name)
    for name, text in files.items():
        write_whole(folder / name, text)
    return others


def _certified_in(path: Path) -> str | None:
    """The id of the claim, if the file is a certificate."""
    with suppress(OSError, ValueError, RecursionError):
        match json.loads(path.read_bytes()) if path.is_file() else None:
            case {"format": int(), "claim": str(id)}:
                return id
    return None


def _file_name(id: str) -> str:
    """Safe on every system. The digest parts ids that differ only in case or in what had to be replaced."""
    readable = re.sub(r"[^A-Za-z0-9.-]+", "_", id).strip("._-")[:_LONGEST_NAME] or "claim"
    return f"{readable}-{hashlib.sha256(id.encode(errors='replace')).hexdigest()[:8]}.json"
