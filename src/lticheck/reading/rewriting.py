"""Rewriting a function's syntax tree, so that its numbers, operators and calls go through `reading.hooks`."""

import ast
import copy
import math
from collections.abc import Collection, Sequence
from typing import Any

HOOKS, RECOMPUTED = "_lticheck_", "_lticheck_constant_"
ARITHMETIC: dict[type, str] = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "truediv"}
ARITHMETIC |= {ast.FloorDiv: "floordiv", ast.Mod: "mod", ast.Pow: "pow", ast.MatMult: "matmul"}
_TIED_TO_SCOPE = (ast.NamedExpr, ast.Yield, ast.YieldFrom, ast.Await)


def typed_text(node: ast.Constant, lines: Sequence[str]) -> str:
    """How a finite float or an imaginary number was typed. Nothing for any other constant."""
    if not isinstance(node.value, float | complex):
        return ""
    text = lines[node.lineno - 1].encode()[node.col_offset : node.end_col_offset].decode()
    return text if isinstance(node.value, complex) or math.isfinite(node.value) else ""


def _hook(name: str, *arguments: Any) -> ast.Call:
    operands = [x if isinstance(x, ast.AST) else ast.Constant(x) for x in arguments]
    return ast.Call(ast.Attribute(ast.Name(HOOKS, ast.Load()), name, ast.Load()), operands, [])  # type: ignore


def _lambda(body: ast.expr, *names: str) -> ast.Lambda:
    return ast.Lambda(ast.arguments([], [ast.arg(name) for name in names], None, [], [], None, []), body)


def _movable(*parts: ast.AST) -> bool:
    """Whether they mean the same inside a lambda."""
    nodes = [node for part in parts for node in ast.walk(part)]
    return not any(isinstance(node, _TIED_TO_SCOPE) or getattr(node, "id", "") == "super" for node in nodes)


class Rewriter(ast.NodeTransformer):
    def __init__(self, lines: Sequence[str], constants: Collection[str]) -> None:
        """`constants` are the outer names that arithmetic defines."""
        self._lines, self._constants, self._guarded = lines, constants, False

    def visit(self, node: ast.AST) -> Any:
        made = super().visit(node)
        if self._guarded and isinstance(node, ast.Call | ast.BinOp):
            made = _hook("checked", made)
        for new in made if isinstance(made, list) else [made]:
            ast.copy_location(new, node)
        return made

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        return _hook("literal", text, node.value) if (text := typed_text(node, self._lines)) else node

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if not isinstance(node.ctx, ast.Load) or node.id not in self._constants:
            return node
        return ast.Call(ast.Name(RECOMPUTED, ast.Load()), [ast.Constant(node.id)], [])

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        if isinstance(node.op, ast.BitXor):
            return _hook("exclusive", node.left, node.right)
        name = ARITHMETIC.get(type(node.op))
        return _hook("arithmetic", name, node.left, node.right) if name else node

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        if (name := ARITHMETIC.get(type(node.op))) is None:
            return self.generic_visit(node)
        target, before = node.target, []
        for part in ("value", "slice"):  # Each is evaluated once, as in Python.
            if hasattr(target, part):
                before.append(ast.Assign([ast.Name(HOOKS + part, ast.Store())], self.visit(getattr(target, part))))
                setattr(target, part, ast.Name(HOOKS + part, ast.Load()))
        old = copy.copy(target)
        old.ctx = ast.Load()
        if isinstance(old, ast.Subscript):
            old.value = _hook("indexed", old.value)
        update = _hook("in_place", name, old, self.visit(node.value))
        return [*before, ast.Assign([self.visit(target)], update)]

    def visit_Assign(self, node: ast.Assign) -> Any:
        self.generic_visit(node)
        target, value = node.targets[0], node.value
        if isinstance(target, ast.Name):
            node.value = _hook("named", target.id, value)
        elif isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
            for i, name in enumerate(target.elts[: len(value.elts)]):
                if isinstance(name, ast.Name) and not isinstance(value.elts[i], ast.Starred):
                    value.elts[i] = _hook("named", name.id, value.elts[i])
        return node

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.expr:
        self.generic_visit(node)
        name = {ast.Not: "negation", ast.Invert: "inversion"}.get(type(node.op))
        return _hook(name, node.operand) if name else node

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.expr:
        self.generic_visit(node)
        if not _movable(*node.values[1:]):
            return node
        return _hook("connect", "and" if isinstance(node.op, ast.And) else "or", *self._deferred(node.values))

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        relations = [type(op).__name__ for op in node.ops]
        if len(relations) == 1:
            return _hook("compare", relations[0], node.left, node.comparators[0])
        return _hook("chain", tuple(relations), node.left, *self._deferred(node.comparators))

    def visit_IfExp(self, node: ast.IfExp) -> ast.expr:
        self.generic_visit(node)
        movable = _movable(node.body, node.orelse)
        return _hook("choose", node.test, _lambda(node.body), _lambda(node.orelse)) if movable else node

    @staticmethod
    def _deferred(parts: list[ast.expr]) -> list[ast.expr]:
        return [parts[0], *(_lambda(part) if _movable(part) else _hook("ready", part) for part in parts[1:])]

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        node.func = _hook("callee", node.func)
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        self.generic_visit(node)
        if isinstance(node.ctx, ast.Load):
            return _hook("attribute", node.value, node.attr)
        node.value = _hook("storing", node.value)
        return node

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        self.generic_visit(node)
        container = node.value if isinstance(node.ctx, ast.Load) else _hook("storing", node.value)
        node.value = _hook("indexed", container)
        return node

    def visit_Set(self, node: ast.Set) -> ast.expr:
        self.generic_visit(node)
        return _hook("distinct", ast.List(node.elts, ast.Load()))

    def _comprehension(self, node: Any) -> Any:
        plain = not any(isinstance(part, ast.Lambda) for part in ast.walk(node)) and _movable(node)
        self.generic_visit(node)
        loop, *others = node.generators
        if others or loop.ifs or not plain or not isinstance(loop.target, ast.Name):
            return node
        return _hook("each", _lambda(node.elt, loop.target.id), loop.iter, isinstance(node, ast.ListComp))

    visit_ListComp = visit_GeneratorExp = _comprehension

    def _guarding(self, node: Any) -> Any:
        """A statement that may catch an exception, which a lazy value would raise too late."""
        before, self._guarded = self._guarded, True
        node, self._guarded = self.generic_visit(node), before
        return node

    visit_Try = visit_With = _guarding

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> ast.AST:
        self.generic_visit(node)
        node.body.insert(0, ast.copy_location(ast.Expr(_hook("handling")), node))
        return node

    def visit_Match(self, node: ast.Match) -> ast.AST:
        self.generic_visit(node)
        asks_for_type = any(isinstance(part, ast.MatchClass) for case in node.cases for part in ast.walk(case.pattern))
        node.subject = _hook("matched", node.subject, asks_for_type)
        return node

    def visit_Global(self, node: Any) -> Any:
        return [node, ast.Expr(_hook("storing", None))]

    visit_Nonlocal = visit_Global

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.expr:
        return _hook("text", node)  # As it is: before Python 3.12, the positions inside are not reliable.

    def visit_arg(self, node: ast.AST) -> ast.AST:
        return node  # Annotations and patterns are not computations.

    visit_MatchValue = visit_MatchMapping = visit_MatchClass = visit_arg
