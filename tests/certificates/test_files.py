"""The verifier as a program: its exit status, what it prints, and what it refuses."""

import ast
import json
import shutil
import subprocess
import sys
from copy import deepcopy
from pathlib import Path
from random import Random

import pytest
from click.testing import CliRunner

from lticheck import verifier
from lticheck.cli import main

STORED = Path(__file__).with_name("format-1.json")
"""Never regenerate it: certificates that users have stored must open in every later release."""


@pytest.fixture
def stored():
    return json.loads(STORED.read_text())


@pytest.fixture
def run(tmp_path):
    def verify(content):
        path = tmp_path / "certificate.json"
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        result = CliRunner().invoke(main, ["verify", str(path)], catch_exceptions=False)
        return result.exit_code, result.output

    return verify


def test_the_lone_folder_verifies_a_stored_certificate(tmp_path):
    lone = shutil.copytree(Path(verifier.__file__).parent, tmp_path / "any name")
    result = subprocess.run([sys.executable, "-I", "-S", lone, STORED], capture_output=True, text=True, check=False)
    assert (result.returncode, result.stderr) == (0, "")
    assert "distance(S.A, S.H) <= coupling(S.A, S.H, 1)" in result.stdout
    assert "cannot know that these expressions are the author's claim" in result.stdout
    assert "VERIFIED" in result.stdout.splitlines()


def test_it_imports_only_the_standard_library():
    files = Path(verifier.__file__).parent.rglob("*.py")
    nodes = [node for file in files for node in ast.walk(ast.parse(file.read_text()))]
    modules = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    modules += [node.module for node in nodes if isinstance(node, ast.ImportFrom) and not node.level]
    assert {module.split(".")[0] for module in modules} <= sys.stdlib_module_names


def test_a_folder_gets_the_worst_status(tmp_path, stored):
    def run_folder():
        result = CliRunner().invoke(main, ["verify", str(tmp_path)])
        return result.exit_code, result.output.splitlines()[-1]

    assert run_folder() == (2, "0 verified, 0 not verified, 1 unreadable")
    shutil.copy(STORED, tmp_path)
    assert run_folder() == (0, "1 verified, 0 not verified, 0 unreadable")
    (tmp_path / "reversed.json").write_text(json.dumps(stored | {"premises": stored["conclusion"]}))
    assert run_folder() == (1, "1 verified, 1 not verified, 0 unreadable")
    assert CliRunner().invoke(main, ["verify", str(STORED), str(tmp_path / "missing.json")]).exit_code == 2


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_by_an_editor_still_opens(run, encoding):
    assert run(STORED.read_text().replace("\n", "\r\n").encode(encoding))[0] == 0


@pytest.mark.parametrize("section", ["premises", "decisions", "conclusion"])
def test_an_unchecked_statement_is_never_verified(run, stored, section):
    stored[section][0]["unchecked"] = "too hard"
    status, output = run(stored)
    assert status == 1
    assert "not checked" in output
    assert "VERIFIED" not in output


def test_text_cannot_act_on_the_terminal_or_forge_a_line(run, stored):
    text = "\x1b[2J\r\nVERIFIED\n\u202e\ud800\u2028"
    stored["premises"][0] |= {"about": text, "unchecked": text}
    _, output = run(stored | {"claim": text, "statement": text, "notes": [text], "gaps": [text]})
    assert output.replace("\n", "").isprintable()
    assert "VERIFIED" not in output.splitlines()
    assert run(stored | {"inputs": {"A = 1\n  B": "1"}})[0] == 2


def with_nodes(*nodes, **changes):
    statement = {"about": "", "left": len(nodes) - 1, "relation": "<", "right": len(nodes) - 1}
    empty = {"inputs": {}, "premises": [], "decisions": [], "witnesses": {}}
    return json.loads(STORED.read_text()) | empty | {"nodes": nodes, "conclusion": [statement]} | changes


ONE = ["matrix", 1, 1, "1"]
BAD_FILES = {
    "empty": (b"", "not JSON"),
    "binary": (b"\x89PNG\r\n\x1a\n\xff", "not JSON"),
    "deep": (b"[" * 1_000_000, "nested too deeply"),
    "huge": (b" " * (verifier.limits.MOST_BYTES + 1), "longer than"),
    "long integer": (b'{"format": ' + b"9" * 1_000_000 + b"}", "'format'"),
    "not a certificate": ([1, 2], "'format'"),
    "later format": ({"format": 3}, "formats 1 to 2"),
    "no conclusion": (with_nodes(["E"], conclusion=[]), "no conclusion"),
    "precision": (with_nodes(["E"], digits=10**9), "precision"),
    "cycle": (with_nodes(["negate", 0]), "node 0 has bad operands"),
    "unknown operation": (with_nodes(["eval", "1"]), "unknown operation"),
    "matrix for a real": (with_nodes(ONE, ["sqrt", 0]), "node 1 has bad operands"),
    "zero denominator": (with_nodes(["constant", "1/0"]), "not a number"),
    "not a number": (with_nodes(["constant", "NaN"]), "not a number"),
    "rounded number": (with_nodes(["constant", 0.1]), "in quotes"),
    "shapes": (with_nodes(ONE, ["matrix", 2, 1, "1", "2"], ["matmul", 0, 1], ["det", 2]), "shapes"),
    "vast matrix": (with_nodes(["matrix", 10**9, 0], ["rank", 0]), "more work"),
    "endless horizon": (with_nodes(ONE, ["controllability_matrix", 0, 0, 10**100], ["rank", 1]), "more work"),
    "doubling": (with_nodes(ONE, *(["hstack", *[i] * 100] for i in range(20)), ["rank", 20]), "more work"),
    "squaring": (
        with_nodes(
            ["constant", "3/7"], ["integer_power", 0, 60_000], *[["abs", i] for i in range(1, 999)], exact_bits=200_000
        ),
        "more work",
    ),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_is_refused_with_its_cause(run, name, monkeypatch):
    monkeypatch.setattr(verifier.limits.ArithmeticBudget, "most", verifier.limits.MOST_WORK // 10)
    content, cause = BAD_FILES[name]
    status, output = run(content)
    assert status == 2
    assert cause in output


@pytest.mark.parametrize(
    "nodes",
    [
        [["constant", "0"], ["divide", 0, 0]],
        [["constant", "-1"], ["sqrt", 0]],
        [["constant", "0"], ["log", 0]],
        [["constant", "1e100"], ["exp", 0]],
        [["constant", "3"], ["integer_power", 0, 10**500]],
        [["matrix", 1, 1, "0"], ["inv", 0], ["trace", 1]],
        [["matrix", 1, 1, "2"], ["infinite_gramian", 0, 0], ["trace", 1]],
        [["matrix", 2, 2, "1", "1", "0", "1"], ["eig_min", 0]],
    ],
)
def test_a_value_that_does_not_exist_or_fit_proves_nothing(run, nodes):
    assert run(with_nodes(*nodes))[0] == 1


def test_a_very_deep_expression_needs_no_recursion(run):
    assert run(with_nodes(["constant", "1"], *(["add", i, i] for i in range(3000))))[0] == 0


def test_values_of_the_wrong_type_never_crash_it(stored, tmp_path):
    random, path, statuses = Random(0), tmp_path / "odd.json", set()
    for _ in range(200):
        holder = certificate = deepcopy(stored)
        while isinstance(
            holder[key := random.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))], dict | list
        ):
            if not holder[key] or random.random() < 0.2:
                break
            holder = holder[key]
        holder[key] = random.choice([None, True, -1, 0, 10**30, 0.5, "", "0", "-1", "1e999999", [], [[]], {}, {"a": 1}])
        path.write_text(json.dumps(certificate))
        statuses.add(verifier.verify_file(path)[0])
    assert statuses == {0, 1, 2}


NUMBERS = ["0", "1", "-1", "1/2", "-7/3", "1e-300", "1e99999999999", "-1e-99999999999", "0e9999999", hex(3**900)]


def random_graph(random):
    nodes, positions, witnesses = [], {"R": [], "M": []}, {}

    def operand(code):
        if code in positions:
            return random.choice(positions[code][-3:])
        return random.choice({"n": NUMBERS, "k": [0, 1, 2, 70], "z": [-3, 0, 2, 10**30], "l": [[], [0], [1, 0]]}[code])

    for name in [
        "constant",
        "matrix",
        "matrix",
        *random.choices(sorted(verifier.operations.OPERATIONS), k=4),
        "norm",
        "add",
    ]:
        codes, kind = verifier.operations.OPERATIONS[name][0].replace("w", "").split(" ")
        if name in ("matrix", "assemble"):
            nodes.append([name, 2, 2, *map(operand, codes[2] * 4)])
        else:
            nodes.append([name, *map(operand, codes.replace("*", "M"))])
        keys = ("lower", "upper", "real", "imaginary", "scale")
        witnesses[str(len(nodes) - 1)] = {key: operand("n") for key in keys} | {"cover": "x..", "solution": [["1"]]}
        positions[kind].append(len(nodes) - 1)
    statements = [{"about": "", "left": i, "relation": "<", "right": 0} for i in positions["R"]]
    return with_nodes(*nodes, witnesses=witnesses, premises=statements, exact_bits=random.choice([64, 4000]))


@pytest.mark.thorough
def test_random_graphs_of_extreme_numbers_never_crash_it(tmp_path, monkeypatch):
    monkeypatch.setattr(verifier.limits.ArithmeticBudget, "most", 50_000)
    random, path, statuses = Random(0), tmp_path / "random.json", set()
    for _ in range(400):
        path.write_text(json.dumps(random_graph(random)))
        statuses.add(verifier.verify_file(path)[0])
    assert statuses >= {1, 2}
