"""A proof is about the statement that the author wrote, and that statement is printed so that it means one thing."""

from collections.abc import Callable

import pytest
from hypothesis import assume

from lticheck import InputError, claim, derivation, eig_min, eye, family, inv, norm, trace, unit_vector, zeros
from lticheck.proofs import PI, E, Unproved, integer_variables, matrix_variable, unit
from lticheck.strategies import complex_matrices, integers, matrices, reals


def lines(result, style="text"):
    return {line.label: getattr(line, style) for line in result.formula}


@pytest.mark.parametrize(
    ("strategy", "verdict"),
    [
        (matrices(columns=3, symmetric=True), "undecided"),
        (matrices((1, 9), (1, 2), semidefinite=True), "undecided"),
        (matrices(symmetric=True), "refuted"),
    ],
)
def test_the_columns_of_a_symmetric_matrix_limit_a_familys_class(strategy, verdict):
    @family("few-rows", A=strategy)
    def few_rows(A, c):
        return len(A) <= c

    few_rows.instances(A=lambda m: eye(m))(lambda d, m, c: d.outgrows(m / c))
    assert few_rows.check().verdict == verdict


@pytest.mark.parametrize(("slope", "verdict"), [(-1, "undecided"), (0, "undecided"), (1, "refuted")])
def test_a_parameter_with_a_default_is_no_constant_of_a_family(slope, verdict):
    @family("bounded", k=integers(1, search_to=40))
    def bounded(k, c, slope=slope):
        return slope * k <= c

    bounded.instances(k=lambda m: m)(lambda d, m, c, slope=slope: d.outgrows(slope * m / c))
    assert bounded.check().verdict == verdict


def test_a_function_named_by_let_does_not_pose_as_a_variable():
    @derivation("shadow")
    def shadow(d, n: int, f: Callable):
        d.goal(d.let("f", lambda k: f(k) ** 2)(n) >= 0)
        return d.qed()

    result = shadow.check()
    assert (result.verdict, lines(result)["claim"]) == ("proved", "f(n)**2 >= 0")
    assert [step.text for step in result.steps[:2]] == ["f'(k) == f(k)**2", "f'(n) >= 0"]


def test_two_functions_do_not_share_a_name():
    @derivation("twice")
    def twice(d, n: int):
        d.goal(d.let("f", lambda k: k)(n) < d.let("f", lambda k: k + 1)(n))
        return d.qed()

    assert twice.check().steps[-1].text == "f(n) < f'(n)"


def test_entries_counted_from_one_print_apart_from_those_counted_from_zero():
    @claim("corner", A=matrices(2, 2), examples=20)
    def corner(A):
        assume(A[0, 0] > 0)
        return A.entry(1, 1) > 0

    assert lines(corner.check())["claim"] == "A.entry(1, 1) > 0"


def test_a_variable_and_a_constant_do_not_share_a_letter():
    @claim("letters", e=reals(4, 5), pi=reals(4, 5), examples=20)
    def letters(e, pi):
        return e > E and pi > PI

    assert lines(letters.check(), "maths")["claim"] == "E() < e; PI() < π"


def test_a_reassigned_matrix_does_not_print_as_a_transpose():
    @claim("again", A=matrices(2, 2), examples=20)
    def again(A):
        A = A @ A @ A @ A
        return norm(A) >= 0

    assert lines(again.check(), "maths")["claim"] == "‖A₂‖ ≥ 0"


def test_two_variables_of_one_name_are_not_proved():
    @derivation("two")
    def two(d, n):
        k = integer_variables("n")
        d.given(k > 0)
        d.goal(k >= 1, n * n >= 0)
        return d.qed()

    result = two.check()
    assert result.verdict == "undecided"
    assert "two variables have one name, 'n'" in result.message


@pytest.mark.parametrize("place", [0, 3, -1])
def test_a_unit_vector_has_its_one_inside(place):
    with pytest.raises(InputError, match="counts from 1 to 2"):
        unit_vector(2, place)


@pytest.mark.parametrize(
    "goal", [lambda n: trace(unit(n, 0) @ unit(n, 0).T) == 0, lambda n: trace(zeros(999 - n, 999 - n)) == 0]
)
def test_nothing_is_proved_of_a_matrix_that_does_not_exist(goal):
    @derivation("missing")
    def missing(d, n: int):
        d.given(n >= 1)
        d.goal(goal(n))
        return d.qed()

    with pytest.raises(Unproved, match="may be undefined"):
        missing.prove(missing.new_proof())


@pytest.mark.parametrize(("least", "offset"), [(1, 1), (2, 0), (3, -1)])
def test_an_automatic_proof_names_the_sizes_that_it_needs(least, offset):
    @claim("two-rows", examples=20, n=integers(least, search_to=4), A=lambda n: matrices(n + offset))
    def two_rows(n, A):
        return 2 * eig_min(A @ A.T) <= trace(A @ A.T)

    assert two_rows.check().message == f"proved automatically for n >= {least}"


def test_an_automatic_proof_says_which_values_it_covers():
    in_range = claim("in-range", examples=20, x=reals(1, 2))(lambda x: x * x >= x)
    assert in_range.check().message == "proved automatically for all values that meet the premises"
    scaled = claim("scaled", examples=20, A=matrices(), k=integers(2, search_to=5))(
        lambda A, k: k * norm(A) >= 2 * norm(A)
    )
    assert scaled.check().message == "proved automatically for k >= 2, every size of A"


def test_an_automatic_proof_does_not_claim_the_values_that_a_premise_leaves_out():
    @claim("square", examples=20, x=reals())
    def square(x):
        assume(x >= 1)
        return x * x >= x

    assert square.check().message == "proved automatically for all values that meet the premises"


def test_a_product_is_printed_as_python_reads_it():
    A, B = matrix_variable("A", 2, 2), matrix_variable("B", 2, 2)
    assert str(A @ (2 * B)) == "A @ (2 * B)"
    assert str(A @ (2 * B @ A)) == "A @ (2 * B @ A)"


@pytest.mark.parametrize("sizes", [2, (1, 2)])
def test_the_parts_of_a_complex_inverse_are_printed_by_name(sizes):
    @claim("parts", examples=5, Z=complex_matrices(sizes, max_norm=1))
    def parts(Z):
        total = trace(inv(Z + 2 * eye(Z.shape[0])))
        return total.real + 9 >= total.imag

    shown = lines(parts.check(), "maths")["claim"]
    assert shown.startswith("tr(Im((") and "≤ tr(Re((" in shown and "_{" not in shown


@pytest.mark.parametrize("premise", [lambda k: k + 1 >= 4, lambda k: k - 1 >= 2])
def test_a_shifted_limit_is_solved_for_its_integer(premise):
    @claim("shifted", examples=20, k=integers(0, search_to=6))
    def shifted(k):
        assume(premise(k))
        return 2 * k >= 6

    assert shifted.check().message == "proved automatically for k >= 3"
