"""Finding the source of a user's function, and compiling it again with the hooks, as pytest does for `assert`."""

import __future__

import ast
import copy
import dis
import linecache
import sys
import sysconfig
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from pathlib import Path
from types import CellType, CodeType, FunctionType
from typing import Any

from lticheck.reading.constants import Constants, as_meant, constants_of
from lticheck.reading.rewriting import HOOKS, RECOMPUTED, Rewriter

_LIBRARY_FOLDERS = (*(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")), "<frozen")
_CHECKER = str(Path(__file__).parent.parent)
_KERNEL = Path(_CHECKER, "proofs")
_rewritten: dict[int, CodeType] = {}
_claim_packages: set[str] = set()
_texts: dict[str, list[str]] = {}


@dataclass(frozen=True, eq=False)
class Definition:
    """A function's source."""

    tree: Any
    """Without its decorators and defaults, which are evaluated outside it."""
    lines: list[str]
    constants: Constants


def remember(function: Callable[..., Any]) -> None:
    """Note a claim's file as it is now, and that the code around it is the author's even if it is installed."""
    if isinstance(function, FunctionType) and Path(function.__code__.co_filename).parent != _KERNEL:
        _claim_packages.add(str(Path(filename := function.__code__.co_filename).parent))
        is_authored.cache_clear()
        linecache.checkcache(filename)
        if (text := "".join(linecache.getlines(filename, function.__globals__))) not in _texts.setdefault(filename, []):
            _texts[filename].insert(0, text)


@cache
def is_authored(filename: str) -> bool:
    """Whether the file is the user's own, and not a library's."""
    if str(Path(filename).parent) in _claim_packages and not filename.startswith("<frozen"):
        return True
    return not filename.startswith((*_LIBRARY_FOLDERS, _CHECKER)) and "site-packages" not in filename


def is_rewritten(code: CodeType) -> bool:
    return id(code) in _rewritten


def definition_of(function: FunctionType) -> Definition | None:
    """None if no source is to be found."""
    code = function.__code__
    return _definition(code, code.co_filename, code.co_linetable)


def rewritten(function: FunctionType, hooks: Any) -> FunctionType | None:
    """The same function through the hooks."""
    if (definition := definition_of(function)) is None:
        return None
    code = _rewrite(definition, function.__code__)
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
    cells[HOOKS] = CellType(hooks)
    cells[RECOMPUTED] = CellType(partial(as_meant, names=function.__globals__, constants=definition.constants))
    closure = tuple(cells[name] for name in code.co_freevars)
    made = FunctionType(code, function.__globals__, function.__name__, function.__defaults__, closure)
    made.__kwdefaults__ = function.__kwdefaults__
    made.__wrapped__ = function  # type: ignore[attr-defined]  # So that it has the same annotations, if they are asked for.
    return made


@lru_cache(maxsize=4096)
def _definition(code: CodeType, *place: Any) -> Definition | None:
    """A file may have changed since it ran, so a text counts only if it compiles to this very code.

    `place` is part of the cache's key, since equal code can come from different texts: 1 + 1e-17 compiles to 1.0.
    """
    by_pytest = any("@pytest_ar" in part.co_names for part in _nested(code))
    for text in _sources(code):
        imports, definitions = _parsed(text)
        for found in sorted(definitions.get(code.co_name, ()), key=lambda other: _remoteness(other.tree, code)):
            # Python compiles `module.function()` otherwise when it has seen the import.
            compiled = (_compiled(found.tree, code, seen) for seen in (imports, []))
            if by_pytest or any(_outline(other) == _outline(code) for other in compiled):
                return found
    return None


def _remoteness(tree: Any, code: CodeType) -> tuple[bool, int]:
    """Least for the definition that surrounds the code's own positions."""
    start, end = (tree.lineno, tree.col_offset), (tree.end_lineno, tree.end_col_offset)
    places = [(line, column) for line, _, column, last in code.co_positions() if line and column and last]
    return not all(start <= place <= end for place in places), abs(tree.lineno - code.co_firstlineno)


@lru_cache(maxsize=4096)
def _rewrite(definition: Definition, code: CodeType) -> CodeType:
    own = {name for part in _nested(code) for name in (*part.co_varnames, *part.co_cellvars, *part.co_freevars)}
    tree = Rewriter(definition.lines, definition.constants.definitions.keys() - own).visit(
        copy.deepcopy(definition.tree)
    )
    made = _compiled(tree, code, [])
    _rewritten.update({id(part): part for part in _nested(made)})
    return made


def _sources(code: CodeType) -> Iterator[str]:
    yield from _texts.get(code.co_filename, ())
    linecache.checkcache(code.co_filename)
    yield "".join(linecache.getlines(code.co_filename))
    yield "".join(getattr(linecache, "_getlines_from_code", lambda _: ())(code))  # The prompt of Python 3.13.
    if "-c" in sys.orig_argv[:-1]:
        yield sys.orig_argv[sys.orig_argv.index("-c") + 1]
    if readline := sys.modules.get("readline"):  # Older prompts keep their input nowhere else.
        typed = [readline.get_history_item(i + 1) for i in range(readline.get_current_history_length())]
        for start in (i for i in reversed(range(len(typed))) if typed[i].startswith(f"def {code.co_name}(")):
            length = next((i for i, line in enumerate(typed[start + 1 :]) if line[:1] not in " \t)"), len(typed))
            yield "\n".join(typed[start : start + 1 + length])


@lru_cache(maxsize=128)
def _parsed(text: str) -> tuple[list[Any], dict[str, list[Definition]]]:
    """The imports, and the functions by name."""
    try:
        tree = ast.parse(text)
    except (SyntaxError, ValueError):
        return [], {}
    lines = text.split("\n")
    constants = constants_of(tree, lines)
    definitions: dict[str, list[Definition]] = {}
    for found in ast.walk(tree):
        if isinstance(found, ast.FunctionDef | ast.Lambda):
            bare: Any = copy.copy(found)
            bare.args, bare.decorator_list, bare.returns = copy.copy(found.args), [], None
            bare.args.defaults, bare.args.kw_defaults = [], [None] * len(found.args.kw_defaults)
            definitions.setdefault(getattr(found, "name", "<lambda>"), []).append(Definition(bare, lines, constants))
    imports = [line for line in tree.body if isinstance(line, ast.Import | ast.ImportFrom)]
    return [line for line in imports if getattr(line, "module", "") != "__future__"], definitions


def _compiled(definition: Any, model: CodeType, imports: list[Any]) -> CodeType:
    """Inside a function that supplies its free variables. Nothing is run."""
    name = model.co_name if model.co_name.isidentifier() and model.co_name not in model.co_freevars else HOOKS * 2
    outer: Any = ast.parse(f"def outer({', '.join([*model.co_freevars, HOOKS, RECOMPUTED])}):\n global {name}").body[0]
    outer.body.append(definition if isinstance(definition, ast.stmt) else ast.Expr(definition))
    module = ast.fix_missing_locations(ast.Module([*imports, outer], []))
    flags = model.co_flags & __future__.annotations.compiler_flag
    _, _, *inner = _nested(compile(module, model.co_filename, "exec", flags, dont_inherit=True))
    return next(part for part in inner if part.co_name == model.co_name)  # Its annotations may be code as well.


def global_names(code: CodeType) -> list[str]:
    steps = (step for part in _nested(code) for step in dis.get_instructions(part))
    return [step.argval for step in steps if step.opname == "LOAD_GLOBAL"]


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _nested(inner)


def _outline(code: CodeType) -> list[Any]:
    plain = [[repr(x) for x in part.co_consts if not isinstance(x, CodeType)] for part in _nested(code)]
    return [plain, *((part.co_code, part.co_names, part.co_varnames) for part in _nested(code))]
