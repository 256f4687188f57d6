"""The dependency graph in columns: each claim stands to the left of what its proof uses."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from statistics import fmean

from scipy.optimize import isotonic_regression

from lticheck.claims.graph import Graph

HEIGHT, _GAP, _LANE, _GUTTER, _CHARACTER = 22, 8, 8, 36, 7.3
_SWEEPS = 6

Uses = dict[str, list[str]]


@dataclass(eq=False)
class Box:
    """A claim, or with no id the lane in which an edge crosses a column."""

    id: str | None
    x: float = 0
    y: float = 0
    width: float = 0
    left: list["Box"] = field(default_factory=list)
    right: list["Box"] = field(default_factory=list)

    @property
    def room(self) -> float:
        return _LANE if self.id is None else HEIGHT + _GAP


@dataclass(frozen=True)
class Drawing:
    width: float
    height: float
    boxes: list[Box]
    edges: list[tuple[str, str]]
    """The id that is used, and an SVG path."""


def drawings(graph: Graph) -> dict[str, list[Drawing]]:
    """Under "", the results alone; then under each result's id, the steps of its proof. All at once is a tangle."""
    uses = {id: [used for used in dict.fromkeys(graph.uses(id)) if used != id] for id in graph.items}
    heads = {id: id.partition(":")[0] for id in uses}
    steps = {id for id, head in heads.items() if head != id and head in uses}
    views = {
        "": {id: [used for used in _below(id, uses, steps) if used not in steps] for id in uses if id not in steps}
    }
    for head in dict.fromkeys(heads.values()):
        view = {id: uses[id] for id in uses if heads[id] == head}
        if any(used in steps or id in steps for id in view for used in view[id]):
            views[head] = view
    return {name: drawn for name, view in views.items() if (drawn := _draw_parts(view))}


def _below(id: str, uses: Uses, through: Container[str]) -> list[str]:
    """What the claim uses, directly or by way of these claims."""
    found = list(uses[id])
    for used in found:
        found += [further for further in uses[used] if further not in (id, *found)] if used in through else []
    return found


def _draw_parts(view: Uses) -> list[Drawing]:
    uses: Uses = {used: [] for ids in view.values() for used in ids} | {id: list(ids) for id, ids in view.items()}
    for id in view:
        for used in view[id]:  # Leave out each edge that a longer path implies.
            uses[id].remove(used)
            uses[id] += [] if used in _below(id, uses, uses) else [used]
    return [_draw(part, uses) for part in sorted(_parts(uses), key=len, reverse=True) if len(part) > 1]


def _parts(uses: Uses) -> Iterator[list[str]]:
    left = dict.fromkeys(uses)
    while left:
        part = [next(iter(left))]
        del left[part[0]]
        for id in part:
            for other in [other for other in left if other in uses[id] or id in uses[other]]:
                del left[other]
                part.append(other)
        yield part


def _depths(part: list[str], uses: Uses) -> dict[str, int]:
    """The longest chain of users above each claim. An edge that would close a cycle does not count."""
    depths: dict[str, int] = {}
    while waiting := [id for id in part if id not in depths]:
        free = [id for id in waiting if not any(id in uses[other] for other in waiting)]
        depths |= dict.fromkeys(free or waiting[:1], max(depths.values(), default=-1) + 1)
    for id in reversed(list(depths)):  # A claim that nothing uses moves up to its steps.
        if not depths[id] and uses[id]:
            depths[id] = max(0, min(depths[used] for used in uses[id]) - 1)
    occupied = sorted(set(depths.values()))
    return {id: occupied.index(depth) for id, depth in depths.items()}


def _draw(part: list[str], uses: Uses) -> Drawing:
    depths, boxes = _depths(part, uses), {id: Box(id) for id in part}
    columns = [[boxes[id] for id in part if depths[id] == depth] for depth in range(max(depths.values()) + 1)]
    lanes: dict[tuple[str, int], Box] = {}  # Edges to the same claim share their lanes.
    routes = []
    edges = [(id, used) for id in part for used in uses[id]]
    for id, used in edges:
        crossed = [lanes.setdefault((used, depth), Box(None)) for depth in range(depths[id] + 1, depths[used])]
        routes.append((used, [boxes[id], *crossed, boxes[used]]))
        for first, second in pairwise(routes[-1][1]):
            first.right.append(second)
            second.left.append(first)
    for (_, depth), lane in lanes.items():
        columns[depth].append(lane)
    width, height = _place_columns(columns), _place_rows(columns)
    return Drawing(width, height, list(boxes.values()), [(used, _path(route)) for used, route in routes])


def _place_columns(columns: list[list[Box]]) -> float:
    x = 1.0
    for column in columns:
        width = round(30 + _CHARACTER * max(len(box.id or "") for box in column))
        for box in column:
            box.x, box.width = x, width
        x += width + _GUTTER
    return x - _GUTTER + 1


def _place_rows(columns: list[list[Box]]) -> float:
    """Sweep to and fro, drawing each box to the mean height of its neighbours."""
    for sweep in range(_SWEEPS + 1):
        for column in reversed(columns) if sweep % 2 else columns:
            near = {box: (box.right if sweep % 2 else box.left) or [box] for box in column}
            _stack({box: fmean(other.y for other in near[box]) for box in column})
    boxes = [box for column in columns for box in column]
    top = min(box.y - box.room / 2 for box in boxes)
    for box in boxes:
        box.y = round(box.y - top)
    return max(box.y + box.room / 2 for box in boxes)


def _stack(wishes: dict[Box, float]) -> None:
    """As near to their wished heights as they can be without overlapping, in the least-squares sense."""
    order = sorted(wishes, key=wishes.__getitem__)
    offsets = [0, *accumulate((above.room + below.room) / 2 for above, below in pairwise(order))]
    fitted = isotonic_regression([wishes[box] - offset for box, offset in zip(order, offsets, strict=True)]).x
    for box, base, offset in zip(order, fitted, offsets, strict=True):
        box.y = float(base + offset)


def _path(route: list[Box]) -> str:
    pieces = [f"M{route[0].x + route[0].width:g},{route[0].y:g}"]
    for first, second in pairwise(route):
        middle = second.x - _GUTTER / 2
        pieces.append(
            f"H{first.x + first.width:g}C{middle:g},{first.y:g} {middle:g},{second.y:g} {second.x:g},{second.y:g}"
        )
    return "".join(pieces)
