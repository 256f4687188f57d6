"""What a paper calls its results, and which claims state them. None of it feeds a verdict."""

import difflib
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass

from lticheck.claims.model import checked_id
from lticheck.errors import InputError
from lticheck.text import one_line


@dataclass(frozen=True)
class Heading:
    """One result of a paper. The claim `id` and every `id:part` belong to it."""

    name: str
    id: str
    topic: str = ""
    _: KW_ONLY
    main: bool = False
    """Its status is also shown at the top of the page."""
    statement: Sequence[str] = ()
    """The ids that together state it, if `id` alone does not."""
    amendment: str = ""
    """How those claims differ from the printed statement."""
    side_statement: str = ""
    """What those claims say, if it is less than the result does."""
    reading: str = ""
    """How the printed statement is understood."""
    flaw: str = ""
    """Why it fails. Shown only if it is refuted."""

    def __post_init__(self) -> None:
        _keep_as_lines(self, "name", "topic", "amendment", "side_statement", "reading", "flaw")
        if not self.name or not isinstance(self.id, str) or not self.id:
            raise InputError('a heading needs a name and an id, as in Heading("Lemma 1", "lemma-1")')
        object.__setattr__(self, "id", checked_id(self.id))
        object.__setattr__(self, "statement", _ids(self.statement))
        object.__setattr__(self, "main", bool(self.main))

    @property
    def stated_by(self) -> tuple[str, ...]:
        return tuple(self.statement) or (self.id,)

    @property
    def as_read(self) -> str:
        """How the claims differ from the printed words. A refutation holds only for that."""
        amended = f"with {self.amendment}" if self.amendment else ""
        return ", ".join(clause for clause in (amended, self.reading) if clause)

    def owns(self, id: str) -> bool:
        return self.id in (id, id.partition(":")[0]) or id in self.statement


@dataclass(frozen=True, kw_only=True)
class Outline:
    title: str
    authors: str
    credit: str = ""
    """Who wrote the claims that restate it."""
    numbered: Sequence[Heading]
    """In the paper's order."""
    unnumbered: Sequence[Heading] = ()
    order: Sequence[str] = ()
    """For the erratum: ids in the order in which the paper prints them. Others follow, in the order of the headings."""
    notation: str = ""
    """For the erratum: the terms that its entries use and the paper does not define."""

    def __post_init__(self) -> None:
        _keep_as_lines(self, "title", "authors", "credit", "notation")
        object.__setattr__(self, "order", _ids(self.order))
        for name in ("numbered", "unnumbered"):
            headings = getattr(self, name)
            if not isinstance(headings, list | tuple) or not all(isinstance(x, Heading) for x in headings):
                raise InputError(f'{name}= must be a list of headings, as in [Heading("Lemma 1", "lemma-1")]')
            object.__setattr__(self, name, tuple(headings))
        if not self.headings:
            raise InputError("an outline needs at least one heading")
        _refuse_repeats("the name", (heading.name for heading in self.headings))
        _refuse_repeats("the id", (id for heading in self.headings for id in {heading.id, *heading.stated_by}))

    @property
    def headings(self) -> tuple[Heading, ...]:
        return *self.numbered, *self.unnumbered

    def heading_of(self, id: str) -> Heading | None:
        """The result that the claim states, or else the one that it is a part of."""
        stating = [heading for heading in self.headings if id in heading.stated_by]
        owning = [heading for heading in self.headings if heading.owns(id)]
        return next(iter(stating + owning), None)

    def mistakes(self, ids: Collection[str]) -> list[str]:
        """Where it names a claim that is not among these."""
        missing = [_missing(heading, id, ids) for heading in self.headings for id in heading.stated_by if id not in ids]
        return missing + [f"order= lists {id!r}, which is no claim's id." for id in self.order if id not in ids]


@dataclass(frozen=True)
class Audit:
    """An outline, and the ids that it speaks of: those declared in its folder."""

    outline: Outline
    ids: tuple[str, ...]

    @property
    def strays(self) -> list[str]:
        """The ids that belong to no heading. A user's facts need none."""
        return [id for id in self.ids if not self.outline.heading_of(id) and not id.startswith("fact:")]


def _missing(heading: Heading, id: str, ids: Collection[str]) -> str:
    if not heading.statement and (parts := [part for part in ids if heading.owns(part)]):
        advice = f"Say which of its parts state it, as in statement=[{parts[0]!r}]."
    else:
        near = "".join(f"Did you mean {other}? " for other in difflib.get_close_matches(id, ids, n=1, cutoff=0.8))
        advice = f"{near}A result that gets no claim is listed with unchecked({id!r}, ...)."
    return f"{heading.name} is stated by {id!r}, but no claim that was loaded from this folder has that id. {advice}"


def _ids(ids: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(checked_id, [ids] if isinstance(ids, str) else ids)))


def _keep_as_lines(owner: object, *fields: str) -> None:
    for name in fields:
        if not isinstance(text := getattr(owner, name), str):
            raise InputError(f"the {name} of {type(owner).__name__}(...) must be text, not {text!r}")
        object.__setattr__(owner, name, one_line(" ".join(text.split())))


def _refuse_repeats(what: str, values: Iterable[str]) -> None:
    if repeated := [value for value, count in Counter(values).items() if count > 1]:
        raise InputError(f"two headings have {what} {repeated[0]!r}")
