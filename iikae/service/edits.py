"""The routes that change the corpus. The gate lets through only keys that may write."""

import hmac
import json
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Callable
from typing import Annotated

from fastapi import FastAPI, Path, Request, Response
from pydantic import BaseModel

from iikae.entries import Entry, Translation
from iikae.errors import UsageError
from iikae.indexer.edits import Change, Editor
from iikae.indexer.incoming import checked
from iikae.language.codes import normalise
from iikae.service import replies, schemas
from iikae.service.api import planned
from iikae.service.backend import Backend
from iikae.service.corpus import Corpus
from iikae.service.gate import access_of
from iikae.service.keys import Access
from iikae.service.limits import Cost
from iikae.service.wire import Endpoint, Json, answer, read, takes

EntryId = Annotated[str, Path(pattern="^[0-9a-f]{32}$")]


def add_edit_routes(app: FastAPI, backend: Backend) -> None:
    deletes: Json = {"response_model": replies.Deleted, "tags": ["Corpus"]}

    def post(path: str, model: type[schemas.Body], reply: type[BaseModel]) -> Callable[[Endpoint], Endpoint]:
        return app.post(f"/v1/entries{path}", response_model=reply, tags=["Corpus"], openapi_extra=takes(model))

    async def edited(request: Request, edit: Callable[[Editor], Change]) -> Response:
        access = access_of(request.scope)
        change = await backend.writing.run(lambda: edit(Editor(backend.store, access.tags, access.name)))
        return answer({"undo": _sealed(change, access, backend)})

    @post("", schemas.AddRequest, replies.Added)
    async def add_entries(request: Request) -> Response:
        """Add entries, with the key's tags. They outrank older ones, and can be found as soon as this returns."""
        body = await read(request, schemas.AddRequest)
        corpus = Corpus(backend, access_of(request.scope))
        if await backend.reading.run(backend.store.exists):
            await planned(corpus, body.lang, [entry.text for entry in body.entries], Cost())
        return answer(await backend.writing.run(lambda: _add(corpus, body)))

    @post("/undo", schemas.UndoRequest, replies.Edited)
    async def undo(request: Request) -> Response:
        """Take an edit back, if the entry has not been changed since. Undoing the answer does it again."""
        body = await read(request, schemas.UndoRequest)
        change = _opened(body.undo, access_of(request.scope), backend)
        return await edited(request, lambda editor: editor.undo(change))

    @post("/{id}/correct", schemas.CorrectRequest, replies.Edited)
    async def correct(request: Request, id: EntryId) -> Response:
        """Change one of an entry's texts. The new one becomes the preferred translation."""
        body = await read(request, schemas.CorrectRequest)
        old = body.translation
        return await edited(request, lambda editor: editor.correct(id, old.language, old.text, body.text))

    @post("/{id}/prefer", schemas.PreferRequest, replies.Edited)
    async def prefer(request: Request, id: EntryId) -> Response:
        """Make a translation the one that is used. Its rivals stay."""
        chosen = (await read(request, schemas.PreferRequest)).translation
        return await edited(request, lambda editor: editor.prefer(id, chosen.language, chosen.text))

    @post("/{id}/remove", schemas.RemoveRequest, replies.Edited)
    async def remove(request: Request, id: EntryId) -> Response:
        """Remove one translation of an entry, or the entry."""
        if (one := (await read(request, schemas.RemoveRequest)).translation) is None:
            return await edited(request, lambda editor: editor.remove(id))
        return await edited(request, lambda editor: editor.remove_text(id, one.language, one.text))

    @app.delete("/v1/entries/{id}", **deletes)
    async def delete_entry(request: Request, id: EntryId) -> Response:
        """Delete one entry."""
        access = access_of(request.scope)
        await backend.writing.run(lambda: Editor(backend.store, access.tags).remove(id))
        return answer({"deleted": 1})

    @app.delete("/v1/entries", openapi_extra=takes(schemas.DeleteRequest), **deletes)
    async def delete_entries(request: Request) -> Response:
        """Delete for good the entries that carry all `tags` and, if `ids` or `texts` are given, have one of them."""
        body = await read(request, schemas.DeleteRequest)
        if not (body.ids or body.texts or body.tags):  # Else the key's own tags would select all that it can see.
            raise UsageError("say what to delete: ids, texts or tags")
        texts, tags = [text.strip() for text in body.texts], access_of(request.scope).narrowed(body.tags).tags
        return answer({"deleted": await backend.writing.run(lambda: backend.indexer().delete(body.ids, texts, tags))})


def _add(corpus: Corpus, body: schemas.AddRequest) -> Json:
    backend, access = corpus
    is_made = backend.store.exists()
    side = corpus.side(body.lang) if is_made else None
    language = side if side and side != corpus.side(None) else ""
    entries = [
        Entry(
            new.text.strip(),
            tuple({Translation(t.text, t.language and normalise(t.language)): None for t in new.translations}),
            access.narrowed(new.tags + body.tags).tags,
            "api",
            index,
            new.context,
            language=language,
        )
        for index, new in enumerate(body.entries)
    ]
    if is_made and len(entries) == 1:
        change = Editor(backend.store, access.tags, access.name).add(entries[0])
        counts = {"added": 1 - len(change.removed), "present": len(change.removed), "skipped": []}
        return counts | {"ids": [change.added[0].id], "undo": _sealed(change, access, backend)}
    report = backend.indexer().add(entries)
    reasons = {example.line: example.reason for example in report.examples}
    sides = corpus.sides()
    ids = [None if entry.line in reasons else checked(entry, sides[0], sides, ()).id for entry in entries]
    skipped = [{"index": index, "reason": reason} for index, reason in reasons.items()]
    return {"added": report.added, "present": report.present, "skipped": skipped, "ids": ids, "undo": None}


def _sealed(change: Change, access: Access, backend: Backend) -> str:
    """The client keeps the change, so that any worker can undo it. The signature keeps it from making one up."""
    content = urlsafe_b64encode(json.dumps(change.to_json(), ensure_ascii=False).encode()).decode()
    return f"{content}.{_signature(content, access, backend)}"


def _opened(sealed: str, access: Access, backend: Backend) -> Change:
    content, _, signature = sealed.partition(".")
    if not hmac.compare_digest(signature.encode(), _signature(content, access, backend).encode()):
        raise UsageError("this edit cannot be undone: it is another key's, or the service has restarted since")
    return Change.from_json(json.loads(urlsafe_b64decode(content)))


def _signature(content: str, access: Access, backend: Backend) -> str:
    return hmac.new(backend.options.seal, f"{access.name}\n{content}".encode(), "sha256").hexdigest()
