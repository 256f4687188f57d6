"""Finding claims in the bundled packages and in users' files, and choosing among them by id."""

import difflib
import os
import pkgutil
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from lticheck.claims.loading import Declarations, Item, items_among, load_file, loaded, siblings_of
from lticheck.claims.model import Claim, Described, Unchecked, describe_error, described
from lticheck.claims.outline import Audit, Outline
from lticheck.errors import InputError
from lticheck.text import one_line

BUNDLED = ("lticheck.properties", "lticheck.symbolic")
_NOT_CLAIM_FILES = {"conftest.py", "setup.py", "__main__.py"}
_NOT_CLAIM_FOLDERS = {"__pycache__", "build", "node_modules", "site-packages"}
Load = Callable[[Path], Declarations]


@dataclass(frozen=True)
class Entry:
    """Where a claim is declared. Unlike the claim it pickles, and any process can look the claim up."""

    id: str
    source: str | Path
    """The name of a bundled module, or the absolute path of a user's file."""

    @property
    def bundled(self) -> bool:
        return isinstance(self.source, str)

    @property
    def item(self) -> Item | Described:
        declared = declarations(self.source)
        for item in declared.items:
            if item.id == self.id:
                return item
        raise InputError("; ".join([f"{self.source} does not declare {self.id} in this process", *declared.problems]))

    @property
    def claim(self) -> Claim:
        """Only for a process that has run the file."""
        claim = self._checked()
        assert isinstance(claim, Claim)
        return claim

    @property
    def described(self) -> Described:
        return described(self._checked())

    def _checked(self) -> Claim | Described:
        if isinstance(item := self.item, Unchecked):
            raise InputError(f"{self.id} is not checked: {item.reason}")
        return item

    def imports(self) -> AbstractContextManager[None]:
        """The context in which the claim's body can import what its file can."""
        return siblings_of(self.source) if isinstance(self.source, Path) else nullcontext()


@dataclass
class Catalogue:
    entries: dict[str, Entry] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    """Why a file, or a declaration in it, is missing."""
    passed_over: dict[str, Entry] = field(default_factory=dict)
    """What the files declare besides. A chosen claim may use it."""
    audit: Audit | None = None
    """The outline that the files define, if it fits their claims."""

    @property
    def claims(self) -> list[Entry]:
        """The entries that get a verdict."""
        return [entry for entry in self.entries.values() if not isinstance(entry.item, Unchecked)]

    def add(self, source: str | Path, declared: Declarations) -> None:
        self.problems += [f"{shown(source)}: {problem}" for problem in declared.problems]
        for item in declared.items:
            if (first := self.entries.get(item.id)) and _one_declaration(first.item, item):
                self.entries[item.id] = first if first.described.has_proof else Entry(item.id, source)
            elif first:
                self.problems.append(
                    f"{shown(source)}: the id {item.id!r} is already taken in {shown(first.source)}; "
                    "only the first claim with it is checked"
                )
            else:
                self.entries[item.id] = Entry(item.id, source)

    def matching(self, id: str) -> dict[str, Entry]:
        return {key: entry for key, entry in self.entries.items() if key == id or key.startswith(f"{id}:")}


def _one_declaration(first: Item | Described, second: Item | Described) -> bool:
    """A file of proofs has its own copy of each claim that it imports."""
    if isinstance(first, Unchecked) or isinstance(second, Unchecked):
        return False
    one, other = described(first), described(second)
    return one.place == other.place and one.has_proof != other.has_proof


def select(targets: Sequence[str], load: Load = load_file) -> Catalogue:
    """The claims that these ids and paths name; with no target, all bundled claims but the axioms.

    An id that occurs in the given files narrows them to it. Any other id is looked up among the bundled claims.
    """
    if not targets:
        paper = bundled()
        claims = {id: entry for id, entry in paper.entries.items() if not getattr(entry.item, "is_axiom", False)}
        return Catalogue(claims, paper.problems)
    paths = [Path(target) for target in targets if _is_path(target)]
    ids = [target for target in targets if not _is_path(target)]
    files = from_paths(paths, load)
    narrowed = any(map(files.matching, ids))
    chosen = Catalogue({} if narrowed else dict(files.entries), list(files.problems), files.entries, files.audit)
    for id in ids:
        if files.audit and not files.matching(id):  # Two papers may each have a Lemma 1.
            raise _unknown(id, files.problems, files.entries)
        chosen.entries |= lookup(id, files)
    return chosen


def lookup(id: str, files: Catalogue) -> dict[str, Entry]:
    """The claim with this id and its parts: those in the files, or else the bundled ones."""
    found = files.matching(id) or bundled().matching(id)
    if not found:
        raise _unknown(id, [*files.problems, *bundled().problems], [*files.entries, *bundled().entries])
    return found


def with_related(entries: Sequence[Entry], files: Catalogue) -> Catalogue:
    """The entries, their repairs, and all that they use, directly or not. An id that names nothing is passed over."""
    related = {entry.id: entry for entry in entries}
    repairs = [(entry, id) for entry in entries for id in entry.item.details.repair]
    uses = [(entry, id) for entry in entries for id in entry.item.details.uses]

    def add(user: Entry, id: str) -> Entry | None:
        """Returns the entry if it is new."""
        if id in related or (found := referred_to(id, user, files.entries)) is None:
            return None
        related[id] = found
        return found

    for user, id in uses:
        if used := add(user, id):
            uses += [(used, further) for further in used.item.details.uses]
    for user, id in repairs:
        add(user, id)
    return Catalogue(related, files.problems, audit=files.audit)


def referred_to(id: str, user: Entry, files: Mapping[str, Entry]) -> Entry | None:
    """What an id means in a claim's `uses=` or `repair=`."""
    if not user.bundled and id in files:
        return files[id]
    return bundled().entries.get(id)


def _is_path(target: str) -> bool:
    if target.endswith(".py") or os.path.isfile(target):
        return True
    return os.path.exists(target) and not _is_id(target)


def _is_id(target: str) -> bool:
    """A folder of certificates or notes may well be named after a claim."""
    return not any(Path(target).rglob("*.py")) and bool(bundled().matching(target))


def _unknown(id: str, problems: list[str], ids: Collection[str]) -> InputError:
    known = {name.lower(): name for name in [*(key.partition(":")[0] for key in ids), *ids]}
    near = [known[name] for name in difflib.get_close_matches(id.lower(), known, n=4)]
    hint = f"Did you mean {', '.join(near)}?" if near else "`lticheck check --list` lists the ids."
    return InputError("\n".join([*problems, f"no claim, file or folder is named {id!r}. {hint}"]))


def from_paths(paths: Iterable[Path], load: Load = load_file) -> Catalogue:
    catalogue, seen = Catalogue(), set()
    for path in paths:
        if not path.exists():
            raise InputError(f"there is no file {shown(path)}")
        if not path.is_dir() and path.suffix != ".py":
            raise InputError(f"{shown(path)} is not a Python file; claims are declared in .py files")
        sources = [source_of(file) for file in (_claim_files(path) if path.is_dir() else [path])]
        loaded.update({source: load(source) for source in sources if isinstance(source, Path) and source not in loaded})
        declared = {source: declarations(source) for source in sources}
        if not any(found.items or found.problems or found.outlines for found in declared.values()):
            catalogue.problems.append(f"{shown(path)}: no claim is declared here; decorate a function with @claim(...)")
        for source in declared:
            if source not in seen:
                catalogue.add(source, declared[source])
        seen.update(sources)
    _apply_outline(catalogue, sorted(source for source in seen if isinstance(source, Path)))
    return catalogue


def _apply_outline(catalogue: Catalogue, files: list[Path]) -> None:
    """An outline with a mistake is left aside, so that no result gets a status from the wrong claims."""
    outlines = [(file, found) for file in files for found in declarations(file).outlines]
    if not outlines:
        return
    file, found = outlines[0]
    inside = {other for other in files if other.is_relative_to(file.parent)}
    ids = tuple(id for id, entry in catalogue.entries.items() if entry.source in inside)
    if len(outlines) > 1:
        mistakes = [f"there is a second outline, in {shown(outlines[1][0])}. Check one paper's folder at a time."]
    elif any(entry.bundled for entry in catalogue.entries.values()):
        mistakes = ["the bundled paper has an outline too. Check one paper's folder at a time."]
    else:
        mistakes = found.mistakes(ids)
    if not mistakes and catalogue.problems:
        mistakes = ["a claim that did not load, or whose id is taken, may belong to one of its results."]
    catalogue.problems += [f"{shown(file)}: the outline is not used: {mistake}" for mistake in mistakes]
    catalogue.audit = None if mistakes else Audit(found, ids)


def _claim_files(folder: Path) -> list[Path]:
    """Files that mention lticheck, or a file that does. Unrelated scripts are not run."""
    files = files_among(folder.iterdir())
    texts = {path: path.read_bytes().replace(b"\0", b"") for path in sorted(files) if path.suffix == ".py"}
    names = {"lticheck", *(path.stem for path, text in texts.items() if b"lticheck" in text)}
    any_name = b"|".join(re.escape(os.fsencode(name)) for name in names)
    mention = re.compile(rb"(import|from)\b[^\n]*\b(%b)\b" % any_name)
    return [path for path, text in texts.items() if mention.search(text)]


def files_among(paths: Iterable[Path]) -> Iterator[Path]:
    """The files, and those in the folders, apart from what tools keep there."""
    for path in paths:
        if path.name.startswith(".") or path.name in _NOT_CLAIM_FILES | _NOT_CLAIM_FOLDERS:
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and not path.is_symlink() and not (path / "pyvenv.cfg").exists():
            yield from files_among(path.iterdir())


def source_of(path: Path) -> str | Path:
    """A bundled file goes by its module's name, so that it is never imported twice."""
    path = path.resolve()
    package = _bundled_folders().get(path.parent)
    return f"{package}.{path.stem}".removesuffix(".__init__") if package else path


def shown(source: str | Path) -> str:
    here = Path.cwd()
    is_near = isinstance(source, Path) and source.is_relative_to(here)
    return one_line(str(Path(source).relative_to(here) if is_near else source))


def declarations(source: str | Path) -> Declarations:
    return load_file(source) if isinstance(source, Path) else bundled_modules().get(source, Declarations())


@cache
def _bundled_folders() -> dict[Path, str]:
    specs = filter(None, map(find_spec, BUNDLED))
    return {Path(str(spec.origin)).resolve().parent: spec.name for spec in specs}


@cache
def bundled_modules() -> dict[str, Declarations]:
    """What each bundled module declares. A claim that several import belongs to the one that defines its body."""
    modules: dict[str, Declarations] = {}
    homes: dict[int, tuple[str, Item]] = {}
    for folder, package in _bundled_folders().items():
        for name in (f"{package}.{module.name}" for module in pkgutil.iter_modules([str(folder)])):
            modules[name] = Declarations()
            try:
                items = items_among(vars(import_module(name)).values(), name)
            except Exception as error:
                modules[name].problems.append(describe_error(error, str(folder / f"{name.rpartition('.')[2]}.py")))
                continue
            for item in items:
                if id(item) not in homes or (isinstance(item, Claim) and item.body.__module__ == name):
                    homes.pop(id(item), None)
                    homes[id(item)] = name, item
    for name, item in homes.values():
        modules[name].items.append(item)
    return modules


def bundled() -> Catalogue:
    """In the order of their ids, with the textbook facts last."""
    catalogue = Catalogue()
    for name in bundled_modules():
        catalogue.add(name, declarations(name))
    catalogue.entries = dict(sorted(catalogue.entries.items(), key=lambda pair: _reading_order(pair[0])))
    return catalogue


def outline() -> Outline:
    """The names and the order of the bundled results."""
    found: Outline = import_module(f"{BUNDLED[0]}.outline").OUTLINE
    return found


def _reading_order(id: str) -> tuple:
    head, _, part = id.partition(":")
    return head == "fact", [int(piece) if piece.isdigit() else piece for piece in re.split(r"(\d+)", head)], part
