"""The dependency graph, laid out by Graphviz: each claim stands to the left of what its proof uses."""

from collections.abc import Container
from dataclasses import dataclass

from pygraphviz import AGraph

from lticheck.claims.graph import Graph

HEIGHT = 22
_CHARACTER_WIDTH, _PADDING = 7.3, 30
_INCH = 72
"""Graphviz takes sizes in inches, and gives places in points."""
_LONGEST_LABEL = 32

Uses = dict[str, list[str]]


@dataclass(frozen=True)
class Box:
    id: str
    label: str
    x: float
    """Its left edge."""
    y: float
    """Its middle."""
    width: float


@dataclass(frozen=True)
class Drawing:
    width: float
    height: float
    boxes: list[Box]
    edges: list[tuple[str, str, str]]
    """A claim, one that it uses, and an SVG path."""


def drawings(graph: Graph) -> dict[str, Drawing]:
    """Under "", the results alone; then under each result's id, the steps of its proof. All at once is a tangle."""
    uses = {id: [used for used in dict.fromkeys(graph.uses(id)) if used != id] for id in graph.items}
    heads = {id: id.partition(":")[0] for id in uses}
    steps = {id for id, head in heads.items() if head != id and head in uses}
    results = [id for id in uses if id not in steps]
    views = {"": {id: [used for used in _below(id, uses, through=steps) if used not in steps] for id in results}}
    for head in dict.fromkeys(heads.values()):
        view = {id: uses[id] for id in uses if heads[id] == head}
        if any(used in steps or id in steps for id in view for used in view[id]):
            views[head] = view
    return {owner: _draw(edges, owner) for owner, view in views.items() if (edges := _direct_edges(view))}


def _below(id: str, uses: Uses, through: Container[str]) -> list[str]:
    """What the claim uses, directly or by way of these claims."""
    found = list(uses[id])
    for used in found:
        if used in through:
            found += [further for further in uses[used] if further not in (id, *found)]
    return found


def _direct_edges(view: Uses) -> list[tuple[str, str]]:
    """Without each edge that a longer path implies."""
    uses = {id: list(ids) for id, ids in view.items()}
    for id in view:
        for used in view[id]:
            uses[id].remove(used)
            if used not in _below(id, uses, through=uses):
                uses[id].append(used)
    return [(id, used) for id in uses for used in uses[id]]


def _draw(edges: list[tuple[str, str]], owner: str) -> Drawing:
    """Graphviz gets only numbers and sizes, so no user's text reaches it."""
    numbers = {id: number for number, id in enumerate(dict.fromkeys(id for edge in edges for id in edge))}
    labels = {id: _label(id, owner) for id in numbers}
    widths = {id: round(_PADDING + _CHARACTER_WIDTH * len(label)) for id, label in labels.items()}
    dot = AGraph(directed=True, rankdir="LR", nodesep=0.12, ranksep=0.45)
    for id, number in numbers.items():
        dot.add_node(number, label="", shape="box", fixedsize=True, width=widths[id] / _INCH, height=HEIGHT / _INCH)
    for id, used in edges:
        dot.add_edge(numbers[id], numbers[used], dir="none", tailport="e", headport="w")
    dot.layout("dot")
    *_, width, height = map(float, dot.graph_attr["bb"].split(","))
    boxes = []
    for id, number in numbers.items():
        x, y = map(float, dot.get_node(number).attr["pos"].split(","))
        boxes.append(Box(id, labels[id], round(x - widths[id] / 2, 1), y, widths[id]))
    paths = []
    for id, used in edges:
        start, _, control_points = dot.get_edge(numbers[id], numbers[used]).attr["pos"].partition(" ")
        paths.append((id, used, f"M{start}C{control_points}"))
    return Drawing(width, height, boxes, paths)


def _label(id: str, owner: str) -> str:
    label = id.removeprefix(owner) if id.startswith(f"{owner}:") else id
    return label if len(label) <= _LONGEST_LABEL else f"{label[: _LONGEST_LABEL - 1]}…"
