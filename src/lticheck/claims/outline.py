"""What a paper calls its results, and which claims state them. None of it feeds a verdict."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass


@dataclass(frozen=True)
class Heading:
    """One result of a paper. The claim `id` and every `id:part` belong to it."""

    name: str
    id: str
    topic: str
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

    @property
    def stated_by(self) -> tuple[str, ...]:
        return tuple(self.statement) or (self.id,)

    def owns(self, id: str) -> bool:
        return self.id in (id, id.partition(":")[0])


@dataclass(frozen=True, kw_only=True)
class Outline:
    title: str
    authors: str
    credit: str
    """Who wrote the claims that restate it."""
    numbered: Sequence[Heading]
    """In the paper's order."""
    unnumbered: Sequence[Heading] = ()
    order: Sequence[str] = ()
    """For the erratum: ids in the order in which the paper prints them. Others follow, in the order of the headings."""
    notation: str = ""
    """For the erratum: the terms that its entries use and the paper does not define."""

    def heading_of(self, id: str) -> Heading | None:
        headings = [*self.numbered, *self.unnumbered]
        stating = [heading for heading in headings if id in heading.stated_by]
        return next(iter(stating or [heading for heading in headings if heading.owns(id)]), None)
