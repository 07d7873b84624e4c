"""`iikae gaps`."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from iikae import translator
from iikae.commands import common
from iikae.commands.engines import ToOption
from iikae.commands.inputs import sentences_from
from iikae.commands.output import print_json, print_table, warn
from iikae.errors import StoreError
from iikae.evaluation.sheets import check_new_table, write_table
from iikae.stores import Store, open_store
from iikae.stores.hits import open_hit_log


def gaps(
    store: common.StoreOption,
    input: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="One input a line; - is standard input. Default: the store's hit log."),
    ] = None,
    top: Annotated[int, typer.Option(metavar="N", help="How many gaps to list.")] = 50,
    output: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write a new .csv or .tsv that, once translated, `index` reads as it is."),
    ] = None,
    lang: common.LangOption = None,
    to: ToOption = None,
    tag: common.TagOption = None,
    json: common.JsonOption = False,
    encoding: common.EncodingOption = None,
) -> None:
    """List the most frequent wordings that the store cannot answer: what to add to the corpus next."""
    if output:
        check_new_table(output)
    with open_store(store) as corpus, translator.PreEditor(None, corpus, to=to, lang=lang, tags=tag or ()) as editor:
        texts = _logged(corpus, editor.task) if input is None else sentences_from(None, input, encoding)
        found = translator.gaps(texts, editor, top)
    rows = [(gap.text, gap.count, *(gap.nearest or ("", ""))[:2]) for gap in found]
    if output:
        headers = (editor.task.source or "source", editor.task.target or "target", "count", "nearest", "nearest pair")
        write_table(output, headers, [(text, "", str(count), near, pair or "") for text, count, near, pair in rows])
        warn(f"wrote {len(rows):,} gaps to {output}; fill in the column {headers[1]}, then run: iikae index {output}")
    if json:
        for gap in found:
            print_json(gap.to_json())
    elif not output:
        print_table(
            ("count", "wording", "nearest stored", "its translation"),
            [(count, text, near, pair or "") for text, count, near, pair in rows],
        )


def _logged(store: Store, task: translator.Task) -> Iterator[str]:
    count = 0
    with closing(open_hit_log(store)) as log:
        for hit in log.read(task.tags):
            if hit.get("language", task.source) == task.source:
                count += 1
                yield hit["input"]
    if not count:
        raise StoreError(f"the hit log of {store.location} holds no such query; query with --log-hits, or give --input")
