"""What the verifier prints of a counterexample, read back as Python, has the value that it checked."""

import re
from fractions import Fraction
from random import Random

from lticheck.verifier.counterexamples import Graph

NUMBERS = ["2", "-3", "1/2", "-7/3", str(10**150), f"1/{10**150 + 1}"]
ARITY = {"add": 2, "subtract": 2, "multiply": 2, "divide": 2, "negate": 1, "abs": 1, "integer_power": 1}


def read_back(text, graph, inputs):
    text = re.sub(r"#(\d+)|\d+", lambda x: f"long({x[1]})" if x[1] else f"Fraction({x[0]})", text)
    names = {"Fraction": Fraction, "long": lambda i: read_back(graph.definitions[i], graph, inputs)}
    return eval(text, names | inputs)


def test_each_printed_expression_has_its_nodes_value():
    random, compared = Random(0), 0
    for _ in range(60):
        nodes = [["constant", x] for x in NUMBERS]
        for name in random.choices(list(ARITY), k=8):
            operands = [random.randrange(len(nodes) + 1) for _ in range(ARITY[name])]
            nodes.append([name, *operands, *[random.choice([-1, 2])] * (name == "integer_power")])
        inputs = {"x": random.choice(NUMBERS)}
        graph = Graph(
            {"format": 2, "digits": 40, "exact_bits": 50_000, "witnesses": {}, "inputs": inputs, "nodes": nodes}
        )
        x = Fraction(graph.inputs[0].removeprefix("x = "))
        for i, text in enumerate(graph.texts):
            try:
                graph.truth({"left": i, "relation": "==", "right": i})
            except ArithmeticError:
                continue
            assert read_back(text, graph, {"x": x}) == graph.values[i], text
            compared += 1
    assert compared > 800
