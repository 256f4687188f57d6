"""Running a body on symbols. Only what `understood` lists has a meaning here, so nothing else can be misread."""

import ast
import builtins
import functools
import operator
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from types import FunctionType
from typing import Any

import numpy as np

from lticheck.errors import InputError
from lticheck.quantities.system import System, parts_of
from lticheck.reading import logic, source, understood
from lticheck.reading.calls import callee, is_users
from lticheck.reading.constants import as_meant
from lticheck.reading.numbers import arithmetic, literal
from lticheck.reading.outside import NotUnderstood, Sealed, admitted
from lticheck.reading.rewriting import ARITHMETIC, typed_text
from lticheck.reading.scopes import Scope, bound_in, signature_of
from lticheck.terms.sequences import Sequence
from lticheck.terms.syntax import Expression, MatrixTerm, is_symbolic
from lticheck.terms.tree import subtrees

_MOST_STEPS = 200_000
_DEEPEST_TERM = 120
_UNARY = {ast.USub: operator.neg, ast.UAdd: operator.pos, ast.Not: logic.negation, ast.Invert: logic.inversion}
_BINARY: dict[type, Callable[[Any, Any], Any]] = {
    **{kind: functools.partial(arithmetic, name) for kind, name in ARITHMETIC.items()},
    **{ast.BitAnd: operator.and_, ast.BitOr: operator.or_, ast.BitXor: logic.exclusive},
}
_GOES_ON = object()
"""What a statement gives when it does not return."""


class Obstacle(InputError):
    """Why a body has no general formula, with the line."""


@dataclass
class Interpreter:
    names: dict[Any, str] = field(default_factory=dict)
    """The variable that first held each term. These are the abbreviations in print."""
    _steps: int = 0

    def call(self, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
        return self._admit(function, getattr(function, "__name__", "the body"))(*arguments, **keywords)

    def _admit(self, value: Any, name: str) -> Any:
        return admitted(value, name, self._resolve)

    def _resolve(self, sealed: Sealed) -> Callable[..., Any]:
        """What calling something from outside does."""
        target = sealed.target
        if type(target) is functools.partial:
            function, arguments, keywords = self._admit((target.func, target.args, target.keywords), sealed.name)
            return functools.partial(function, *arguments, **keywords)
        if type(target) is functools._lru_cache_wrapper:  # A function without side effects needs no cache.
            return self._admit(target.__wrapped__, sealed.name)  # type: ignore[no-any-return]
        if type(target) is FunctionType and is_users(target):
            return self._from_source(target)
        if not understood.is_listed_function(target):
            raise NotUnderstood(f"`{sealed.name}`")
        return functools.partial(_listed_call, target)

    def _from_source(self, function: FunctionType) -> Callable[..., Any]:
        if (definition := source.definition_of(function)) is None:
            raise Obstacle(f"the source of {function.__name__} is not available")
        unlisted = (node for node in ast.walk(definition.tree) if understood.unlisted_syntax(node))
        if first := min(unlisted, key=lambda node: (node.lineno, node.col_offset), default=None):  # type: ignore
            raise _located(NotUnderstood(understood.unlisted_syntax(first)), first, function)
        last = list(function.__defaults__ or ())
        defaults = self._admit((last, function.__kwdefaults__ or {}), f"a default of {function.__name__}")
        return self._procedure(definition.tree, Scope(function, definition), *defaults)

    def _procedure(self, tree: Any, around: Scope, last: list[Any], by_name: dict[str, Any]) -> Callable[..., Any]:
        """`last` and `by_name` are the defaults of the positional parameters and of the keyword-only ones."""
        signature, own = signature_of(tree.args, last, by_name), bound_in(tree)

        def run(*arguments: Any, **keywords: Any) -> Any:
            given = signature.bind(*arguments, **keywords)
            given.apply_defaults()
            scope = around.inner(own, given.arguments)
            if isinstance(tree, ast.Lambda):
                return self._value(tree.body, scope)
            result = self._block(tree.body, scope)
            return None if result is _GOES_ON else result

        run.__signature__ = signature  # type: ignore[attr-defined]
        return run

    def _defined(self, tree: Any, scope: Scope) -> Callable[..., Any]:
        last = [self._value(default, scope) for default in tree.args.defaults]
        pairs = zip(tree.args.kwonlyargs, tree.args.kw_defaults, strict=True)
        return self._procedure(
            tree, scope, last, {x.arg: self._value(default, scope) for x, default in pairs if default}
        )

    def _visit(self, method: Callable[[Any, Scope], Any], node: ast.AST, scope: Scope) -> Any:
        """Whatever goes wrong is laid at the innermost line."""
        self._steps += 1
        try:
            if self._steps > _MOST_STEPS:
                raise InputError(f"it takes over {_MOST_STEPS:,} steps on symbols")
            return method(node, scope)
        except Obstacle:
            raise
        except Exception as error:
            raise _located(error, node, scope.function) from error

    def _block(self, statements: list[ast.stmt], scope: Scope) -> Any:
        for statement in statements:
            if (result := self._visit(self._statement, statement, scope)) is not _GOES_ON:
                return result
        return _GOES_ON

    def _statement(self, node: ast.stmt, scope: Scope) -> Any:
        match node:
            case ast.Return(value=value):
                return value and self._value(value, scope)
            case ast.Expr(value=value):
                self._value(value, scope)
            case ast.Assign(targets=[ast.Tuple() | ast.List() as target], value=value):
                self._assign(target, self._items(value, scope), scope)
            case ast.Assign(targets=targets, value=value):
                result = self._value(value, scope)
                for each in targets:
                    self._assign(each, result, scope)
            case ast.AnnAssign(target=name, value=ast.expr() as value):
                self._assign(name, self._value(value, scope), scope)
            case ast.AugAssign(target=name, op=op, value=value):
                if isinstance(old := self._name(name.id, scope), list | dict | np.ndarray):  # type: ignore[union-attr]
                    raise NotUnderstood(f"changing `{ast.unparse(name)}` in place")
                self._assign(name, _binary(op, old, self._value(value, scope)), scope, named=False)
            case ast.FunctionDef(name=name):
                scope.values[name] = self._defined(node, scope)
            case ast.If(test=test, body=body, orelse=otherwise):
                return self._block(body if self._value(test, scope) else otherwise, scope)
            case ast.For(target=target, iter=items, body=body, orelse=otherwise):
                for item in self._items(items, scope):
                    self._assign(target, item, scope, named=False)
                    if (result := self._block(body, scope)) is not _GOES_ON:
                        return result
                return self._block(otherwise, scope)
        return _GOES_ON

    def _assign(self, target: Any, value: Any, scope: Scope, *, named: bool = True) -> None:
        if isinstance(target, ast.Name):
            scope.values[target.id] = value
            if named:
                self._abbreviate(target.id, value)
            return
        for part, item in zip(target.elts, list(value), strict=True):
            self._assign(part, item, scope, named=named)

    def _abbreviate(self, name: str, value: Any) -> None:
        if isinstance(value, System):
            for part, X in parts_of(value).items():
                self._abbreviate(f"{name}.{part}", X)
        elif isinstance(value, Expression):
            self.names.setdefault(value, name)

    def _value(self, node: ast.expr, scope: Scope) -> Any:
        value = self._items(node, scope)
        if isinstance(node, ast.GeneratorExp) or isinstance(value, Iterator):
            raise _located(NotUnderstood("an iterator that is kept for later"), node, scope.function)
        return value

    def _items(self, node: ast.expr, scope: Scope) -> Any:
        """A value that is used up on the spot, and so may be an iterator."""
        value = self._visit(self._expression, node, scope)
        if isinstance(value, Expression) and value.depth > _DEEPEST_TERM:
            raise _located(InputError("the formula is nested too deeply"), node, scope.function)
        return value

    def _values(self, nodes: Iterable[ast.expr], scope: Scope, evaluate: Any = None) -> list[Any]:
        values: list[Any] = []
        for node in nodes:
            is_starred = isinstance(node, ast.Starred)
            values += self._items(node.value, scope) if is_starred else [(evaluate or self._value)(node, scope)]  # type: ignore[attr-defined]
        return values

    def _expression(self, node: ast.expr, scope: Scope) -> Any:
        def now(part: ast.expr | None) -> Any:
            return part and self._value(part, scope)

        def later(*parts: ast.expr) -> list[Callable[[], Any]]:
            return [functools.partial(now, part) for part in parts]

        match node:
            case ast.Constant(value=value):
                text = typed_text(node, scope.definition.lines)
                return literal(text, value) if text else value  # type: ignore[arg-type]
            case ast.Name(id=name):
                return self._name(name, scope)
            case ast.Tuple(elts=parts):
                return tuple(self._values(parts, scope))
            case ast.List(elts=parts):
                return self._values(parts, scope)
            case ast.Dict(keys=keys, values=values):
                return {_key(now(key)): now(value) for key, value in zip(keys, values, strict=True)}
            case ast.Slice(lower=lower, upper=upper, step=step):
                return slice(now(lower), now(upper), now(step))
            case ast.Attribute(value=owner, attr=name):
                return self._attribute(now(owner), name)
            case ast.Subscript(value=owner, slice=key):
                container, index = now(owner), now(key)
                return container[_key(index) if isinstance(container, dict) else index]
            case ast.UnaryOp(op=op, operand=operand):
                return _UNARY[type(op)](now(operand))  # type: ignore[operator]
            case ast.BinOp(left=left, op=op, right=right):
                return _binary(op, now(left), now(right))
            case ast.BoolOp(op=op, values=[first, *rest]):
                return logic.connect("and" if isinstance(op, ast.And) else "or", now(first), *later(*rest))
            case ast.Compare(left=left, ops=ops, comparators=[right, *rest]):
                relations = tuple(type(op).__name__ for op in ops)
                return logic.chain(relations, now(left), now(right), *later(*rest), relate=_compare)
            case ast.IfExp(test=test, body=then, orelse=otherwise):
                return logic.choose(now(test), *later(then, otherwise))
            case ast.Lambda():
                return self._defined(node, scope)
            case ast.Call():
                return self._call(node, scope)
            case ast.ListComp() | ast.GeneratorExp():
                return self._comprehension(node, scope)
        raise NotUnderstood(f"`{ast.unparse(node)}`")

    def _name(self, name: str, scope: Scope) -> Any:
        if (owner := scope.owner_of(name)) is not None:
            return owner.values[name]
        function = scope.function
        if name in (free := function.__code__.co_freevars):
            return self._admit(function.__closure__[free.index(name)].cell_contents, name)  # type: ignore[index]
        if name in function.__globals__:
            return self._admit(as_meant(name, function.__globals__, scope.definition.constants), name)
        if not hasattr(builtins, name):
            raise NameError(f"name {name!r} is not defined")
        return self._admit(getattr(builtins, name), name)

    def _attribute(self, owner: Any, name: str) -> Any:
        if isinstance(owner, Sealed):
            return self._admit(owner.field(name), f"{owner.name}.{name}")
        if not understood.is_listed_attribute(owner, name):
            raise NotUnderstood(f"`.{name}`")
        if name in ("shape", "rows", "columns", "n", "r", "m", "p"):
            _require_known_shape(owner)
        return getattr(owner, name)

    def _call(self, node: ast.Call, scope: Scope) -> Any:
        function = self._value(node.func, scope)
        takes_iterators = isinstance(function, Sealed) and understood.is_among(
            function.target, understood.TAKE_ITERATORS
        )
        arguments = self._values(node.args, scope, self._items if takes_iterators else self._value)
        keywords: dict[str, Any] = {}
        for keyword in node.keywords:
            value = self._value(keyword.value, scope)
            keywords = dict(**keywords, **({keyword.arg: value} if keyword.arg else value))
        return function(*arguments, **keywords)

    def _comprehension(self, node: ast.ListComp | ast.GeneratorExp, around: Scope) -> Any:
        first, *others = node.generators
        items, scope = self._items(first.iter, around), around.inner(bound_in(node), {})

        def entry(item: Any) -> Any:
            self._assign(first.target, item, scope, named=False)
            return self._value(node.elt, scope)

        def entries(items: Any, loop: ast.comprehension, *inner: ast.comprehension) -> Iterator[Any]:
            for item in items:
                self._assign(loop.target, item, scope, named=False)
                if not all(self._value(condition, scope) for condition in loop.ifs):
                    continue
                if inner:
                    yield from entries(self._items(inner[0].iter, scope), *inner)
                else:
                    yield self._value(node.elt, scope)

        if isinstance(items, Sequence) and not others and not first.ifs and isinstance(first.target, ast.Name):
            return logic.conditionally(items.map, entry, first.target.id)
        made = entries(iter(items), first, *others)
        return list(made) if isinstance(node, ast.ListComp) else made


def _located(error: Exception, node: Any, function: FunctionType) -> Obstacle:
    cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__} on symbols: {error}"
    return Obstacle(f"{cause} ({Path(function.__code__.co_filename).name}, line {node.lineno})")


def _listed_call(function: Any, /, *arguments: Any, **keywords: Any) -> Any:
    if function is len:
        _require_known_shape(*arguments)
    if keywords and (function is max or function is min):
        raise NotUnderstood(f"`{function.__name__}` with `{min(keywords)}=`")
    if function is range and len(arguments) > 2 and is_symbolic(arguments):
        raise NotUnderstood("a `range` of symbols with a step")
    if understood.is_among(function, understood.REARRANGING):
        return function(*arguments, **keywords)
    meaning = callee(function)
    if any(map(_is_function, [*arguments, *keywords.values()])):  # It stands for a loop that may not run at all.
        return logic.conditionally(functools.partial(meaning, *arguments, **keywords))
    return meaning(*arguments, **keywords)


def _is_function(value: Any) -> bool:
    return callable(value) and not isinstance(value, Expression | Sequence)


def _binary(op: ast.operator, left: Any, right: Any) -> Any:
    if type(op) not in _BINARY or isinstance(left, str | dict) or isinstance(right, str | dict):
        raise NotUnderstood("this operator, on these operands,")
    return _BINARY[type(op)](left, right)


def _compare(relation: str, left: Any, right: Any) -> Any:
    if relation in ("Is", "IsNot") and left is not None and right is not None:
        raise NotUnderstood("`is`, other than with None,")
    if relation in ("In", "NotIn"):
        logic.refuse_symbols([left, right], "`in`")
    if isinstance(left, str) != isinstance(right, str) and is_symbolic([left, right]):
        raise NotUnderstood("comparing a number with text")
    return logic.compare(relation, left, right)


def _key(value: Any) -> Any:
    if type(value) not in (int, str):
        raise NotUnderstood("a dictionary whose keys are not fixed integers or texts")
    return value


def _require_known_shape(value: Any) -> None:
    """Python cuts a slice short at the edge of its matrix, and the size of a term does not show that."""
    terms = (part for part in parts_of(value).values() or [value] if isinstance(part, MatrixTerm))
    slices = (part for term in terms for part in subtrees(term) if part.op == "slice")
    for X, top, bottom, left, right in (part.args for part in slices):
        if not (_plainly_within(top, bottom, X.rows) and _plainly_within(left, right, X.columns)):
            raise NotUnderstood("the size of a slice that may pass the edge of its matrix")


def _plainly_within(start: Any, stop: Any, size: Any) -> bool:
    if all(end.op == "number" for end in (start, stop, size)):
        return bool(0 <= start.args[0] <= stop.args[0] <= size.args[0])
    return start.op == "number" and start.args[0] == 0 and stop is size
