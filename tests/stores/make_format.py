"""Writes the store of a new format into formats/, once: python -m tests.stores.make_format"""

from pathlib import Path

from iikae import Entry, Indexer, Translation
from iikae.language import Lexicon, Pack
from iikae.language.japanese import compile_user_dictionary
from iikae.stores.manifest import FORMAT

FORMATS = Path(__file__).parent / "formats"


def pair(japanese, english, **fields):
    return Entry(japanese, (Translation(english, "en"),), source="words.tsv", **fields)


def main():
    folder = FORMATS / f"{FORMAT}-words"
    assert not folder.exists(), "a released format's store is never made again"
    lexicon = Lexicon(
        (("切符", "硬券"),), ("ほしの泉口",), compile_user_dictionary([["ゆめのなかX"]]), (Pack("lodging"),)
    )
    with Indexer(folder, ["ja", "en"], lexicon) as indexer:
        indexer.add(
            [
                pair("ゆめのなかXに泊まります。", "I am staying at Yumenonaka X.", tags=("customer=a", "travel")),
                pair("ほしの泉口はどこですか。", "Where is the Hoshi no Izumi exit?", context="station"),
                pair("切符をください。", "Ticket.", provenance=(("created", "20240301T101500Z"),)),
                *[pair("切符をください。", "One ticket.")] * 2,
                Entry("Mind the gap.", language="en"),
            ]
        )
        indexer.editor(by="reviewer").correct(
            pair("切符をください。", "Ticket.").id, "en", "Ticket.", "A ticket, please."
        )
        indexer.export(folder.with_suffix(".jsonl"))
    (folder / "checked").unlink()


if __name__ == "__main__":
    main()
