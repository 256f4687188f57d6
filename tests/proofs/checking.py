"""Asking the checker about a single theorem, and reading its output."""

import json
import re

import pytest

from lticheck.proofs.translation import to_checker
from lticheck.verifier.proofs.certificates import check
from lticheck.verifier.proofs.parsing import parse
from lticheck.verifier.proofs.terms import variable
from lticheck.verifier.proofs.writing import Writer


def tiered(cases, first):
    """Parameters of a test. Those for which `first` is false run in the second tier."""
    return [pytest.param(case, marks=() if first(case) else pytest.mark.thorough) for case in cases]


def certificate_of(theorem, instead=None):
    """With `instead` in the place of the theorem's statement, in the conclusion and in every step that names it."""
    writer, statement = Writer(), to_checker(theorem.statement)
    claimed = statement if instead is None else to_checker(instead)
    made = writer.certificate(list(map(to_checker, theorem.assumptions)), claimed, theorem.step(), [])
    old, new = writer.term(statement), writer.term(claimed)
    for step in (step for step in made["proof"] if len(step) == 3):
        step[2] = [new if place == old else place for place in step[2]]
    return json.loads(json.dumps(made))


def assert_checked(theorem):
    assert check(certificate_of(theorem), wherever_defined=True).conclusion is to_checker(theorem.statement)


def read_back(lines):
    """The premises and the conclusion that the verifier printed, from nothing but its text."""
    variables, formulas, section = [], [], ""
    for line in lines:
        if constants := re.match(r"For no positive constants \((.*)\)", line):
            variables += [variable(name, "real") for name in constants[1].split(", ") if name]
        if not line.startswith(" "):
            section = line
        elif section == "For all:":
            name, _, kind = line.strip().rpartition(": ")
            name, sizes = json.loads(name) if name[0] == '"' else name, kind.removesuffix(" real matrix")
            shape = [parse(size, variables) for size in sizes.split(" x ")] if sizes != kind else []
            variables.append(variable(name, "matrix" if shape else kind, *shape))
        elif section == "With:" or section.startswith("It holds"):
            formulas.append(parse(line, variables))
    return formulas
