"""Line-aligned files, such as train.ja and train.en."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice, zip_longest
from pathlib import PurePath

from iikae.entries import Entry, Skipped, Translation
from iikae.errors import CorpusError
from iikae.indexer.readers.delimited import HEAD_ROWS
from iikae.indexer.readers.formats import ReadOptions
from iikae.indexer.readers.languages import Units, serves, side_in, unnamed_language, wrong_languages
from iikae.language.codes import coded_language


def _stem_and_language(path: str) -> tuple[PurePath, str | None]:
    file = PurePath(path)
    stem, _, code = file.name.lower().removesuffix(".gz").removesuffix(".txt").rpartition(".")
    return file.parent / f"{stem}.*", coded_language(code)


def aligned_groups(paths: Sequence[str], sides: Sequence[str], parallel: bool) -> list[list[str]]:
    """The files, with those together whose names differ only in a language code, one of which is the store's."""
    named = {path: _stem_and_language(path) for path in paths}
    stems = {stem for stem, code in named.values() if any(serves(code, side) for side in sides)}
    groups: dict[object, list[str]] = {}
    for path, (stem, code) in named.items():
        groups.setdefault(stem if code and stem in stems else path, []).append(path)
    if parallel and any(len(group) == 1 for group in groups.values()):
        return [list(paths)]
    return list(groups.values())


def read_aligned(
    names: Sequence[str], files: Sequence[Iterator[str]], sides: Sequence[str], options: ReadOptions
) -> Iterator[Entry | Skipped]:
    heads = [list(islice(lines, HEAD_ROWS)) for lines in files]
    samples = [[line for line in head if line.strip()] for head in heads]
    codes = [_stem_and_language(name)[1] for name in names]
    language = next((side for side in sides if any(serves(code, side) for code in codes)), sides[0])
    ours = [i for i, code in enumerate(codes) if serves(code, language)]
    if len(ours) > 1:
        raise CorpusError(f"{names[ours[0]]} and {names[ours[1]]} are both in {language}; import one set at a time")
    if not ours and all(codes):
        raise wrong_languages(" + ".join(names), language, filter(None, codes))
    source = ours[0] if ours else side_in(language, samples)
    if source is None:
        raise CorpusError(f"none of {', '.join(names)} seems to be in {language}; end its name in .{language}")
    codes[source], units = language, Units(names[source], sides)
    for i, name in enumerate(names):
        codes[i] = codes[i] or unnamed_language(f"{name} has no code;", samples[i], language, options.target_lang)
    for number, lines in enumerate(zip_longest(*map(chain, heads, files)), 1):
        texts = [line.strip() if line else "" for line in lines]
        if not any(texts):
            continue
        if None in lines:
            short = names[lines.index(None)]
            raise CorpusError(f"{short}:{number}: the file ends before the others do, so their lines do not align")
        yield from units.entries(list(map(Translation, texts, codes)), Entry("", source=names[source], line=number))
