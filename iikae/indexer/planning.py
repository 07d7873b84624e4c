"""Settles the languages, words and rank of an import, and refuses a replacement that looks like a slip."""

import zlib
from collections.abc import Sequence
from dataclasses import fields
from typing import NamedTuple, Self

from iikae.entries import Description, Entry
from iikae.errors import CorpusError, StoreError
from iikae.indexer.incoming import Incoming, Item
from iikae.language import DEFAULT_LANGUAGE, Lexicon
from iikae.stores.base import History
from iikae.stores.manifest import Manifest

_REMEMBERED_IMPORTS = 1000


class Origin(NamedTuple):
    """The store that an export came from."""

    languages: tuple[str, ...] = ()
    lexicon: Lexicon = Lexicon()
    imports: tuple[tuple[str, int], ...] = ()

    @classmethod
    def of(cls, first: Item | None) -> Self:
        """From an import's first item. An export of format 1 names only each entry's language."""
        if not isinstance(first, Description):
            return cls((first.language,) if isinstance(first, Entry) and first.language else ())
        try:
            manifest = Manifest.from_json(first.fields)
            imports = tuple((str(digest), int(rank)) for digest, rank in first.fields["imports"].items())
            manifest.renewed()
        except (AttributeError, LookupError, TypeError, ValueError, zlib.error) as error:
            raise CorpusError(f'the export\'s first line has a damaged "store": {error!r}') from error
        return cls(manifest.languages, manifest.lexicon, imports)


def manifest_for(
    location: str,
    stored: Manifest | None,
    named: Sequence[str],
    lexicon: Lexicon | None,
    origin: Origin = Origin(),  # noqa: B008 (a tuple)
    whole: bool = False,
    force: bool = False,
) -> Manifest:
    """What the store is built with after an import of the `named` languages, which may replace the `whole` corpus."""
    if stored is None:
        return Manifest.of(named or origin.languages or [DEFAULT_LANGUAGE], _filled(lexicon or Lexicon(), origin))
    wanted = [stored.side_for(code) or code for code in named or (origin.languages if whole else ())]
    languages = [*stored.languages, *wanted]
    if wanted and set(wanted).isdisjoint(stored.languages):
        holds = f"{location} holds {' and '.join(stored.languages)} sentences, not {' or '.join(wanted)}"
        if not whole:
            raise StoreError(f"{holds}; to search both, give: --lang {stored.language} --lang {wanted[0]}")
        if not force:
            raise StoreError(f"{holds}; nothing changed. To change its language, add --force")
        languages = wanted
    if whole:
        return Manifest.of(languages, _filled(lexicon or stored.lexicon, origin))
    if lexicon not in (None, stored.lexicon):
        raise StoreError(f"{location} was built with other synonyms, terms or packs; change them with: iikae reindex")
    return Manifest.of(languages, stored.lexicon)


def check_replacement(incoming: Incoming, stored_entries: int) -> None:
    """A file that was mostly misread must not take the place of a larger corpus."""
    report, units = incoming.report, incoming.units + incoming.report.skipped
    if report.skipped > min(incoming.units, max(2, units / 10)) and incoming.distinct < stored_entries:
        raise CorpusError(
            f"{report.skipped:,} of {units:,} units cannot be read{report.first_skip()}. That would leave "
            f"{incoming.distinct:,} of {stored_entries:,} entries, so nothing changed; to replace anyway, add --force"
        )


def ranked(history: History, incoming: Incoming, origin: Origin, force: bool) -> tuple[int, dict[str, int]]:
    """The rank of an import of files, and the imports that the store then remembers.

    The same files keep the rank that they had, unless they are forced. An export brings its own ranks and imports.
    """
    rank = history.next_rank if force else history.imports.get(incoming.digest, history.next_rank)
    imports = {known: rank - 1 + its_rank for known, its_rank in origin.imports} | history.imports
    if not incoming.is_export:
        imports[incoming.digest] = rank
    return rank, dict(sorted(imports.items(), key=lambda pair: (pair[1], pair[0]))[-_REMEMBERED_IMPORTS:])


def _filled(lexicon: Lexicon, origin: Origin) -> Lexicon:
    """Each part that it lacks comes from the export."""
    return Lexicon(*(getattr(lexicon, part.name) or getattr(origin.lexicon, part.name) for part in fields(Lexicon)))
