"""Markdown, MathML, the graph's layout and display in a notebook."""

from fractions import Fraction
from html.parser import HTMLParser
from itertools import combinations
from types import SimpleNamespace
from xml.etree.ElementTree import fromstring

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from lticheck import PI, E, System, claim, matrix, real, sqrt, unchecked
from lticheck.claims.discovery import bundled
from lticheck.claims.graph import Graph
from lticheck.claims.wording import rounded_down
from lticheck.report.constants_plot import slack_figure
from lticheck.report.mathml import mathml, pieces
from lticheck.report.page_graph import HEIGHT, drawings
from lticheck.report.prose import with_scripts
from lticheck.search.slack import Cell

quick = settings(max_examples=150, derandomize=True, deadline=None, database=None)


def tags(markup):
    found, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(markup)
    return found


def test_the_findings_give_the_repair_and_keep_users_text_as_text(reports):
    markdown = (reports / "findings.md").read_text("utf-8")
    assert markdown.index("## Refuted claims") < markdown.index("### 2. radius: false statement")
    assert "(`radius:fixed`: only tested; too weak for the theorem)" in markdown and "It is imported." in markdown
    assert "Counterexample: k = 8. Here k = 8 exceeds 7." in markdown
    rendered = MarkdownIt("commonmark").enable("table").render(markdown)
    assert not {tag for tag, _ in tags(rendered)} & {"a", "img", "script", "details"}
    assert rendered.count("<td>") == 8 * 3
    assert markdown.splitlines()[4].startswith("| slip | **false** | A certified counterexample.")


FRAGMENTS = r"\href{a}{b} \style{a}{b} \class{a}{b} \color{red} \text{ \mbox{ { } < > &lt; &#x3C; a/ x ^ _ $ \left( \\"


@quick
@given(st.lists(st.sampled_from([*FRAGMENTS.split(), "<a href='x'>", '"', r"\def\x{\x}\x"]), max_size=8).map("".join))
def test_no_latex_yields_anything_but_mathematics(latex):
    for tag, attributes in tags(mathml(latex)):
        assert tag == "code" or (tag.startswith("m") and not attributes.keys() & {"href", "style", "class", "id"})


def test_every_formula_of_the_paper_is_typeset():
    details = [entry.item.details for entry in bundled().entries.values()]
    formulas = [piece for x in details for latex in (x.latex, *x.quote.split("$")[1::2]) for piece in pieces(latex)]
    assert len(formulas) > 100
    assert [piece for piece in formulas if "\\" in mathml(piece)] == []
    children = {"msub": 2, "msup": 2, "msubsup": 3, "mfrac": 2, "mover": 2, "munder": 2, "munderover": 3}
    elements = [element for piece in formulas for element in fromstring(mathml(piece)).iter()]
    assert all(len(element) == children[element.tag] for element in elements if element.tag in children)


def test_a_formula_breaks_only_outside_short_brackets():
    assert pieces(r"\sum_{i \le n} \alpha_i \le \left(b \ge c\right),\quad d \le 1") == [
        r"\sum_{i \le n} \alpha_i ",
        r"\le \left(b \ge c\right),\quad",
        r" d \le 1",
    ]


def test_a_long_bracket_is_broken_and_each_piece_is_typeset():
    parts = pieces(r"\left(" + " + ".join([r"\frac{a + b}{c}"] * 12) + r"\right) \left(x\right)")
    assert len(parts) > 2 and not any("<code>" in mathml(part) for part in parts)
    assert pieces(r"\Big(x\Big)^2") == [r"\left(x\right)^2"]
    assert "".join(parts).count(r"\left") == 1


IDS = st.sampled_from(["a", "a:1", "a:2", "b", "b:1", "c:1", "d", "e"])


@quick
@given(st.dictionaries(IDS, st.lists(IDS, max_size=4)))
def test_any_graph_is_drawn_with_every_linked_claim_and_no_overlap(uses):
    graph = Graph({id: unchecked(id, "", reason="", uses=used) for id, used in uses.items()}, {})
    drawn = drawings(graph).values()
    linked = {end for id in uses for used in uses[id] if used != id for end in (id, used)}
    assert {box.id for drawing in drawn for box in drawing.boxes} == linked
    for drawing in drawn:
        for left, right in combinations(sorted(drawing.boxes, key=lambda box: box.x), 2):
            assert left.x + left.width < right.x or abs(left.y - right.y) > HEIGHT


@pytest.mark.parametrize(
    ("bound", "text"), [(0.99999, "0.9999"), (1.0, "1"), (-0.12341, "-0.1235"), (1e-300, "1e-300")]
)
def test_a_lower_bound_is_printed_as_one(bound, text):
    assert rounded_down(bound) == text


def test_reals_display_as_fractions_or_enclosures():
    assert real("-1/3")._repr_latex_() == r"$-\frac{1}{3}$"
    assert PI._repr_latex_() == r"$\left[3.14159265358,\; 3.14159265359\right]$"
    assert r"\cdot 10^{4342}" in (E**10_000)._repr_latex_()


def test_a_system_displays_exact_entries_and_marks_rounded_ones():
    shown = System([[Fraction(1, 2)]], [[sqrt(2) / 10**9]])._repr_latex_()
    assert r"A = \begin{bmatrix} \frac{1}{2} \end{bmatrix}" in shown
    assert r"\approx 1.414213562 \cdot 10^{-9}" in shown


def test_a_large_matrix_displays_briefly():
    shown = matrix(np.random.default_rng(0).normal(size=(200, 200)))._repr_latex_()
    assert r"\ddots" in shown and len(shown) < 5000


def test_a_result_displays_its_witness_as_text():
    result = claim("<b>", k=st.integers(0, 9))(lambda k: real(k) <= 7).check()
    assert "<b>: refuted (certified)" in str(result) and "k = 8" in str(result)
    assert "&lt;b&gt;" in result._repr_html_() and "k = 8" in result._repr_html_()


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("2^(n(n−1)) and 4^-n.", "2<sup>n(n−1)</sup> and 4<sup>-n</sup>."),
        ("μ^−(k+1), x^0.5", "μ<sup>−(k+1)</sup>, x<sup>0.5</sup>"),
        ("σ_min(Γ_{k,22}) ≤ Λ_(k−1)", "σ<sub>min</sub>(Γ<sub>k,22</sub>) ≤ Λ<sub>k−1</sub>"),
        ("e^(x_1)", "e<sup>x<sub>1</sub></sup>"),
        ("my_name, theorem_1.py, a_b_c, 2^ab, a ^ b, x^(1", "my_name, theorem_1.py, a_b_c, 2^ab, a ^ b, x^(1"),
        ("<b>^(<i>)", "&lt;b&gt;<sup>&lt;i&gt;</sup>"),
    ],
)
def test_prose_raises_powers_and_lowers_indices_where_they_are_plain(text, html):
    assert with_scripts(text) == html


def test_ratios_that_differ_in_their_last_digits_are_drawn_from_zero():
    def axes_for(*ratios):
        part = SimpleNamespace(
            by=("n",), cells=[Cell((n,), x) for n, x in enumerate(ratios, 1)], beyond_any_factor=None
        )
        return slack_figure([SimpleNamespace(id="mine", parts=[part])]).axes[0]

    flat, falling = axes_for(1.0, 0.99999999), axes_for(1.0, 1e-4)
    assert (flat.get_yscale(), flat.get_ylim(), falling.get_yscale()) == ("linear", (0, 1.1), "log")
