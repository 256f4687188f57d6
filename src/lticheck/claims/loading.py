"""Running a user's Python file to learn what it declares."""

import __future__

import ast
import hashlib
import linecache
import sys
from collections import UserDict, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn, TypeVar

from lticheck import watchdog
from lticheck.claims.model import Claim, Described, Unchecked, describe_error, described
from lticheck.claims.outline import Outline
from lticheck.supervisor import loading_statement

Item = Claim | Unchecked
Declared = TypeVar("Declared", bound=Item | Outline)


@dataclass
class Declarations:
    items: list[Item | Described] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    ends_its_process: bool = False
    """Whether the file exits or hangs, where a faulty one would raise an error."""
    import_path: Sequence[str] = ()
    """`sys.path` as the file left it, if it ran in another process."""
    outlines: list[Outline] = field(default_factory=list)


loaded: dict[Path, Declarations] = {}


def items_among(values: Iterable[Any], module: str = "") -> list[Item]:
    """The claims among the values, and in lists, tuples, dictionaries and the module's classes. Each comes once."""
    found, pending, seen = {}, deque(values), set()
    while pending:
        value = pending.popleft()
        if issubclass(type(value), type) and vars(value).get("__module__") == module and id(value) not in seen:
            seen.add(id(value))
            pending.extendleft(v.__func__ if type(v) is staticmethod else v for v in reversed(vars(value).values()))
        members = value.values() if type(value) is dict else value if type(value) in (list, tuple) else [value]
        found.update({id(member): member for member in members if issubclass(type(member), Item)})
    return list(found.values())


def load_file(path: Path) -> Declarations:
    """What the file at this absolute path declares."""
    if path not in loaded:
        module = ModuleType(f"lticheck_file_{hashlib.sha256(bytes(path)).hexdigest()[:12]}")
        module.__file__, module.__package__ = str(path), ".".join(path.parent.relative_to(root_of(path.parent)).parts)
        sys.modules[module.__name__] = module  # dataclasses look their module up.
        with siblings_of(path):
            loaded[path] = run_module(module)
    return loaded[path]


def describe_file(path: Path) -> Declarations:
    """The same as plain data, for a process that does not run the file."""
    declared = load_file(path)
    items: list[Item | Described] = [
        Unchecked(item.id, item.statement, item.reason, item.details)
        if isinstance(item, Unchecked)
        else described(item)
        for item in declared.items
    ]
    return replace(declared, items=items, import_path=list(map(str, sys.path)))


def forget_files() -> None:
    """A new run in the same process reads the files as they are then."""
    loaded.clear()
    _siblings_in.cache_clear()
    linecache.checkcache()


def run_module(module: ModuleType) -> Declarations:
    """Run the module's file a statement at a time, so that a faulty declaration costs only itself."""
    filename, namespace, problems = str(module.__file__), _Namespace(vars(module)), list[str]()
    try:
        tree = ast.parse(Path(filename).read_bytes(), filename)
        flags = compile(tree, filename, "exec", dont_inherit=True).co_flags & __future__.annotations.compiler_flag
    except (SyntaxError, ValueError, OSError, RecursionError) as error:
        return Declarations(problems=[_unreadable(error)])
    for statement in tree.body:
        try:
            code = compile(ast.Module([statement], []), filename, "exec", flags, dont_inherit=True)
            with loading_statement(filename, statement.lineno):
                exec(code, vars(module), namespace)
        except (SystemExit, KeyboardInterrupt) as error:
            if isinstance(error, KeyboardInterrupt) and not watchdog.board:  # In a worker, it cannot be Ctrl-C.
                raise
            return Declarations(problems=[*problems, describe_error(error, filename)], ends_its_process=True)
        except BaseException as error:  # pytest.importorskip raises no Exception.
            problems.append(describe_error(error, filename))
            if not (isinstance(statement, ast.FunctionDef) and statement.decorator_list):
                return Declarations(problems=problems)
    items = items_among([*namespace.bound, *vars(module).values()], module.__name__)
    outlines = _not_imported(list(dict.fromkeys(namespace.outlines)), module)
    return Declarations([*_not_imported(items, module)], problems, outlines=outlines)


def _unreadable(error: Exception) -> str:
    if isinstance(error, SyntaxError) and "null bytes" not in str(error):
        return f"syntax error{f' in line {error.lineno}' if error.lineno else ''}: {error.msg}"
    if isinstance(error, SyntaxError | ValueError):
        return "this is not Python source saved as UTF-8 (UTF-16, perhaps)"
    return f"cannot be read: {error}"


class _Namespace(UserDict):
    """A module's names. It remembers what a name stood for before a loop or a later `def` took it over."""

    def __init__(self, names: dict[str, Any]) -> None:
        self.data = names
        self.bound: list[Item] = []
        self.outlines: list[Outline] = []

    def __setitem__(self, name: str, value: Any) -> None:
        self.data[name] = value
        self.bound += items_among([value], self.data["__name__"])
        if issubclass(type(value), Outline):
            self.outlines.append(value)


def _not_imported(items: list[Declared], module: ModuleType) -> list[Declared]:
    others = (other for other in list(sys.modules.values()) if type(other) is ModuleType and other is not module)
    ours = {id(item) for item in items}
    imported = {id(value) for other in others for value in vars(other).values() if id(value) in ours}
    proved_here = {id(item) for item in items if (steps := _proof_of(item)) and steps.__module__ == module.__name__}
    return [item for item in items if id(item) not in imported - proved_here]


def _proof_of(item: Item | Outline) -> Any:
    return item.steps if isinstance(item, Claim) else None


def root_of(folder: Path) -> Path:
    """The folder from which the package around this one is imported."""
    return root_of(folder.parent) if (folder / "__init__.py").is_file() and folder != folder.parent else folder


class _WithoutBytecode(SourceFileLoader):
    def path_stats(self, path: str) -> NoReturn:
        raise OSError("bytecode would litter the user's folder, and misses an edit made within the same second")


class _Siblings:
    """Finds the modules beside a user's file. They never hide the standard library."""

    def __init__(self, folder: Path) -> None:
        self.folders = [str(folder), str(root_of(folder))]
        self.names: set[str] = set()
        self.modules: dict[str, ModuleType] = {}

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name in sys.stdlib_module_names or (path is not None and name.partition(".")[0] not in self.names):
            return None
        spec = PathFinder.find_spec(name, path or self.folders)
        if spec is None or (path is None and spec.origin is None and PathFinder.find_spec(name)):
            return None  # A mere folder gives way to an installed package.
        if isinstance(spec.loader, SourceFileLoader):
            spec.loader = _WithoutBytecode(name, spec.loader.path)
        self.names.add(name)
        return spec


_siblings_in = cache(_Siblings)


@contextmanager
def siblings_of(path: Path) -> Iterator[None]:
    """Let the file import its neighbours, apart from any namesakes in another folder."""
    siblings = _siblings_in(path.parent)
    sys.modules.update(siblings.modules)
    sys.meta_path.insert(0, siblings)
    try:
        yield
    finally:
        sys.meta_path.remove(siblings)
        siblings.modules = {name: sys.modules.pop(name) for name in siblings.names if name in sys.modules}
