"""Finding the source of a user's function, and compiling it again with the hooks, as pytest does for `assert`."""

import __future__

import ast
import copy
import linecache
import sys
import sysconfig
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from pathlib import Path
from types import CellType, CodeType, FunctionType
from typing import Any

from lticheck.reading.rewriting import HOOKS, Rewriter, constants_of

_LIBRARY_FOLDERS = (*(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")), "<frozen")
_CHECKER = str(Path(__file__).parent.parent)
_KERNEL = Path(_CHECKER, "proofs")
_rewritten: dict[int, CodeType] = {}
_claim_packages: set[str] = set()
_texts: dict[str, list[str]] = {}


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


def register(code: CodeType) -> CodeType:
    _rewritten.update({id(part): part for part in _nested(code)})
    return code


def rewritten(function: FunctionType, hooks: Any) -> FunctionType | None:
    """The same function through the hooks. None if no source is to be found."""
    code = _rewrite(function.__code__, function.__code__.co_filename)
    if code is None:
        return None
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)) | {HOOKS: CellType(hooks)}
    return like(function, code, function.__globals__, tuple(cells[name] for name in code.co_freevars))


def like(function: FunctionType, code: CodeType, names: dict[str, Any], cells: Any) -> FunctionType:
    made = FunctionType(code, names, function.__name__, function.__defaults__, cells)
    made.__kwdefaults__, made.__annotations__ = function.__kwdefaults__, function.__annotations__
    return made


@lru_cache(maxsize=4096)
def _rewrite(code: CodeType, filename: str) -> CodeType | None:
    """A file may have changed since it ran, so a text counts only if it compiles to this very code."""
    by_pytest = any("@pytest_ar" in part.co_names for part in _nested(code))
    for text in _sources(code):
        imports, definitions, constants = _parsed(text)
        for found in sorted(definitions.get(code.co_name, ()), key=lambda d: abs(d.lineno - code.co_firstlineno)):
            # Python compiles `module.function()` otherwise when it has seen the import.
            if by_pytest or any(_outline(_compiled(found, code, seen)) == _outline(code) for seen in (imports, [])):
                tree = Rewriter(text.split("\n"), _visible(constants, code)).visit(copy.deepcopy(found))
                return register(_compiled(tree, code, []))
    return None


def _visible(constants: dict[str, Any], code: CodeType) -> dict[str, Any]:
    """Those that no name of the function's own would hide or change."""
    own = {name for part in _nested(code) for name in (*part.co_varnames, *part.co_cellvars, *part.co_freevars)}
    return {k: x for k, x in constants.items() if own.isdisjoint([k, *(getattr(n, "id", "") for n in ast.walk(x))])}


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
def _parsed(text: str) -> tuple[list[Any], dict[str, list[Any]], dict[str, Any]]:
    """The imports; the functions by name, without what is evaluated outside them; and the constants."""
    try:
        tree = ast.parse(text)
    except (SyntaxError, ValueError):
        return [], {}, {}
    definitions: dict[str, list[Any]] = {}
    for found in ast.walk(tree):
        if isinstance(found, ast.FunctionDef | ast.Lambda):
            bare: Any = copy.copy(found)
            bare.args, bare.decorator_list, bare.returns = copy.copy(found.args), [], None
            bare.args.defaults, bare.args.kw_defaults = [], [None] * len(found.args.kw_defaults)
            definitions.setdefault(getattr(found, "name", "<lambda>"), []).append(bare)
    imports = [line for line in tree.body if isinstance(line, ast.Import | ast.ImportFrom)]
    return [line for line in imports if getattr(line, "module", "") != "__future__"], definitions, constants_of(tree)


def _compiled(definition: Any, model: CodeType, imports: list[Any]) -> CodeType:
    """Inside a function that supplies its free variables. Nothing is run."""
    name = model.co_name if model.co_name.isidentifier() and model.co_name not in model.co_freevars else HOOKS * 2
    outer: Any = ast.parse(f"def outer({', '.join([*model.co_freevars, HOOKS])}):\n global {name}").body[0]
    outer.body.append(definition if isinstance(definition, ast.stmt) else ast.Expr(definition))
    module = ast.fix_missing_locations(ast.Module([*imports, outer], []))
    flags = model.co_flags & __future__.annotations.compiler_flag
    return list(_nested(compile(module, model.co_filename, "exec", flags, dont_inherit=True)))[2]


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _nested(inner)


def _outline(code: CodeType) -> list[Any]:
    plain = [[repr(x) for x in part.co_consts if not isinstance(x, CodeType)] for part in _nested(code)]
    return [plain, *((part.co_code, part.co_names, part.co_varnames) for part in _nested(code))]
