"""The generated quotes that the user has not moved past, shared by the main and pick screens."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

from engine import Entry, Quote, Rating


@dataclass(frozen=True)
class QuoteBuffer:
    """Quotes are identified by their text, because a stored quote lacks some other fields."""

    quotes: tuple[Quote, ...] = ()
    entries: frozendict[str, Entry] = frozendict()
    """The ratings made on the pick screen, by text. Their quotes stay in `quotes` for display."""

    @property
    def current_quote(self) -> Quote | None:
        """The first unrated quote, which the main screen shows."""
        return next((quote for quote in self.quotes if quote.text not in self.entries), None)

    def __contains__(self, quote: Quote) -> bool:
        return any(each.text == quote.text for each in self.quotes)

    def is_kept(self, quote: Quote) -> bool:
        entry = self.entries.get(quote.text)
        return entry is not None and entry.rating is Rating.GOOD

    def append_quote(self, quote: Quote) -> Self:
        return replace(self, quotes=(*self.quotes, quote))

    def prepend_buffer(self, other: QuoteBuffer) -> QuoteBuffer:
        rest = self.remove_quotes(other.quotes)
        return QuoteBuffer(other.quotes + rest.quotes, other.entries | rest.entries)

    def remove_quotes(self, quotes: Iterable[Quote]) -> QuoteBuffer:
        texts = {quote.text for quote in quotes}
        return QuoteBuffer(
            tuple(quote for quote in self.quotes if quote.text not in texts),
            frozendict({text: entry for text, entry in self.entries.items() if text not in texts}),
        )

    def replace_quote(self, old: Quote, new: Quote) -> QuoteBuffer:
        if old not in self:
            return self.prepend_buffer(QuoteBuffer((new,)))
        quotes = tuple(new if quote.text == old.text else quote for quote in self.quotes)
        return replace(self, quotes=quotes)

    def set_entry(self, entry: Entry) -> Self:
        return replace(self, entries=self.entries | {entry.text: entry})

    def restore_quote(self, quote: Quote) -> QuoteBuffer:
        """Mark `quote` as unrated. It keeps its index, or else becomes the first."""
        if quote not in self:
            return self.prepend_buffer(QuoteBuffer((quote,)))
        entries = {text: entry for text, entry in self.entries.items() if text != quote.text}
        return replace(self, entries=frozendict(entries))
