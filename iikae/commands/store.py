"""`iikae info`, `export` and `delete`."""

from typing import Annotated

import typer

from iikae.commands.common import JsonOption, StoreOption, TagOption
from iikae.commands.output import print_json, print_line, print_table, warn


def info(store: StoreOption, json: JsonOption = False) -> None:
    """Show what a store holds and what it was built with."""
    from iikae.indexer import Indexer

    with Indexer(store) as indexer:
        facts = indexer.info().to_json()
    if json:
        print_json(facts)
        return
    facts["target_languages"] = ", ".join(facts["target_languages"]) or "none named"
    facts["user_dictionary"] = "yes" if facts["user_dictionary"] else "no"
    facts["tags"] = ", ".join(f"{tag} ({count:,})" for tag, count in facts["tags"].items()) or "none"
    print_table((), [(name.replace("_", " "), value) for name, value in facts.items()])


def export(
    store: StoreOption,
    file: Annotated[str, typer.Argument(metavar="[FILE]", help="A new file; standard output by default.")] = "-",
    format: Annotated[
        str | None, typer.Option(metavar="jsonl|tsv|tmx", help="By default, the file's extension or else jsonl.")
    ] = None,
    tag: TagOption = None,
) -> None:
    """Write the store's entries to a file. JSON Lines loses nothing."""
    from iikae.indexer import Indexer
    from iikae.indexer import export as exporting

    with Indexer(store) as indexer:
        with indexer.store.read() as snapshot:
            language = snapshot.manifest.language
        count = exporting.export(indexer.entries(tag or ()), file, format or exporting.format_of(file), language)
    warn(f"{count:,} entries exported")


def delete(
    store: StoreOption,
    id: Annotated[list[str] | None, typer.Option("--id", metavar="ID", help="An entry's id; repeatable.")] = None,
    text: Annotated[
        list[str] | None, typer.Option("--text", metavar="TEXT", help="A sentence as stored; repeatable.")
    ] = None,
    tag: Annotated[
        list[str] | None,
        typer.Option("--tag", metavar="TAG", help="Only entries with this tag; alone, all of those. Repeatable."),
    ] = None,
    json: JsonOption = False,
) -> None:
    """Delete entries by id, text or tag."""
    from iikae.indexer import Indexer

    with Indexer(store) as indexer:
        deleted = indexer.delete(id or (), text or (), tag or ())
    if json:
        print_json({"deleted": deleted})
    else:
        print_line(f"{deleted:,} deleted")
