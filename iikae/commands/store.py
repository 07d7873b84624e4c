"""`iikae info`, `find`, `export`, `copy`, `correct` and `delete`."""

from typing import Annotated

import typer

from iikae.commands.common import JsonOption, StoreOption, TagOption, WorkersOption
from iikae.commands.output import MARKS, print_json, print_line, print_table, progress, warn
from iikae.entries import checked_tags, unknown_tags
from iikae.errors import UsageError
from iikae.indexer import Found, Indexer
from iikae.indexer.indexer import MOST_FOUND
from iikae.language.codes import normalise


def info(store: StoreOption, tag: TagOption = None, json: JsonOption = False) -> None:
    """Show what a store holds and what it was built with."""
    with Indexer(store) as indexer:
        facts = indexer.info(tag or ()).to_json()
    if json:
        print_json(facts)
        return
    facts["languages"] = ", ".join(facts["languages"])
    facts["target_languages"] = ", ".join(facts["target_languages"]) or "none named"
    facts["user_dictionary"] = "yes" if facts["user_dictionary"] else "no"
    facts["packs"] = ", ".join(facts["packs"]) or "none"
    facts["tags"] = ", ".join(f"{tag} ({count:,})" for tag, count in facts["tags"].items()) or "none"
    print_table((), [(name.replace("_", " "), value) for name, value in facts.items()])


def find(
    text: Annotated[str, typer.Argument(metavar="TEXT", help="Part of a sentence, in any language.")],
    store: StoreOption,
    tag: TagOption = None,
    top: Annotated[int, typer.Option("--top", "--limit", min=1, max=MOST_FOUND, help="Entries to show.")] = 20,
    json: JsonOption = False,
) -> None:
    """List the entries that hold a text, the shortest first."""
    with Indexer(store) as indexer:
        found = indexer.find(text, tag or (), top)
        if not found:
            warn(_why_none(indexer, tag) or "no entry holds that text")
    if json:
        for each in found:
            print_json(each.to_json())
    elif found:
        print_table(("text", "translations", "context", "tags", "id"), map(_row_of, found))


def export(
    store: StoreOption,
    file: Annotated[str, typer.Argument(metavar="[FILE]", help="A new file; standard output by default.")] = "-",
    format: Annotated[
        str | None, typer.Option(metavar="jsonl|tsv|tmx", help="By default, the file's extension or else jsonl.")
    ] = None,
    tag: TagOption = None,
) -> None:
    """Write the store's entries to a file. JSON Lines restores the whole corpus."""
    with Indexer(store) as indexer:
        count = indexer.export(file, format, tag or ())
    warn(f"{count:,} entries exported")


def copy(
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="A store, which may be in use. It is only read.")],
    destination: Annotated[str, typer.Argument(metavar="DESTINATION", help="A folder, or http(s)://host:port/index.")],
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite a store that is already there.")] = False,
    workers: WorkersOption = None,
    json: JsonOption = False,
) -> None:
    """Copy all that a store holds at one moment: to back it up, move it or upgrade it."""
    with Indexer(source, workers=workers) as indexer, progress("Copying") as advance:
        entries = indexer.copy(destination, replace, advance)
    if json:
        print_json({"entries": entries})
    else:
        print_line(f"{entries:,} entries copied")


def correct(
    text: Annotated[str, typer.Argument(metavar="TEXT", help="The right translation. It becomes the preferred one.")],
    store: StoreOption,
    id: Annotated[str, typer.Option("--id", metavar="ID", help="The entry, as find or retrieve --json shows it.")],
    to: Annotated[str, typer.Option("--to", metavar="LANG", help="The translation's language.")],
    old: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The one to replace, if the entry has several in that language.")
    ] = None,
    by: Annotated[str, typer.Option(metavar="NAME", help="Who is making the correction.")] = "",
    tag: TagOption = None,
    json: JsonOption = False,
) -> None:
    """Correct one translation of an entry, and leave its other languages as they are."""
    with Indexer(store) as indexer:
        change = indexer.editor(tag or (), by).set_text(id, normalise(to), text, old)
    if json:
        print_json(change.to_json())
    else:
        print_line(f"corrected; the entry's id is now {change.added[0].id}")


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
    to: Annotated[
        str | None, typer.Option("--to", metavar="LANG", help="With one --id: only its translation in this language.")
    ] = None,
    json: JsonOption = False,
) -> None:
    """Delete entries by id, text or tag, or one translation of an entry."""
    with Indexer(store) as indexer:
        if to is None:
            deleted = indexer.delete(id or (), text or (), tag or ())
        elif text or id is None or len(id) > 1:
            raise UsageError("--to deletes a translation of one entry; give one --id, and no --text")
        else:
            deleted = len(indexer.editor(tag or ()).remove_text(id[0], normalise(to)).added)
        if not deleted and (why := _why_none(indexer, tag)):
            warn(why)
    if json:
        print_json({"deleted": deleted})
    else:
        print_line(f"{deleted:,} deleted")


def _why_none(indexer: Indexer, tag: list[str] | None) -> str:
    return unknown_tags(checked_tags(tag)) if tag and not indexer.info(tag).entries else ""


def _row_of(found: Found) -> tuple[str, ...]:
    def marked(text: str, language: str | None) -> str:
        for _, _, start, end in reversed(dict.fromkeys(hit for hit in found.hits if hit[:2] == (text, language))):
            text = f"{text[:start]}{MARKS[0]}{text[start:end]}{MARKS[1]}{text[end:]}"
        return text

    entry = found.entry
    translations = " | ".join(f"{code or '?'}: {marked(text, code)}" for text, code in entry.translations)
    return marked(entry.text, entry.language), translations, entry.context, ", ".join(entry.tags), found.id
