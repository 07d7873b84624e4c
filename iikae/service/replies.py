"""The answers under /v1, for the OpenAPI reference. The tests hold the routes to them."""

from typing import Generic, Literal, TypeVar

from pydantic import BaseModel, Field

from iikae.retriever.settings import Preset

Result = TypeVar("Result")


class Results(BaseModel, Generic[Result]):
    results: list[Result] = Field(description="One for each input, in order.")


class Change(BaseModel):
    op: Literal["equal", "replace", "delete", "insert"]
    input: str
    candidate: str


class StoredTranslation(BaseModel):
    text: str
    language: str | None


class Hit(BaseModel):
    text: str = Field(description="The entry's text or translation that holds it.")
    start: int = Field(description="In code points.")
    end: int


class Entry(BaseModel):
    id: str
    text: str
    language: str
    translations: list[StoredTranslation]
    tags: list[str]
    context: str
    source: str
    provenance: dict[str, str]
    hits: list[Hit]


class Preference(BaseModel):
    language: str | None
    text: str | None = Field(description="Null where there are rivals of equal rank.")
    why: str
    rivals: list[StoredTranslation]


class Slot(BaseModel):
    input: str
    stored: str


class Verdict(BaseModel):
    score: float = Field(ge=0, le=1, description="How alike the two look. It plays no part in the verdict.")
    accepted: bool
    kind: str
    reason: str
    missing: list[str] = Field(description="The input's content words that the other sentence lacks.")
    diff: list[Change] = Field(description="Over the normalised words.")
    text_diff: list[Change] = Field([], description="Over the texts as written, if asked for.")


class Match(Verdict):
    id: str
    text: str
    identical: bool
    translations: list[StoredTranslation]
    metadata: dict[str, list[str]]
    entries: list[Entry] = Field([], description="If asked for.")
    preferred: list[Preference] = Field(description="One for each language of `translations`.")


class Retrieval(BaseModel):
    input: str
    substitute: str | None
    kind: str = Field(description="accepted, no match, invalid, or how the nearest sentence differs.")
    reason: str
    complete: bool = Field(description="Every part of the input has a substitute.")
    slots: list[Slot]
    matches: list[Match]
    parts: list["Retrieval"] = Field(description="One for each piece, if the input was taken apart.")


class Translated(BaseModel):
    input: str
    source: str = Field(description="The text that was translated: the input, or its substitute.")
    translation: str | None
    original_translation: str | None = Field(description="What the engine made of the input itself.")
    substitute: str | None
    route: Literal["stored", "adapted", "substitute", "tidied", "direct", "mixed"]
    hard: bool = Field(description="There is no translation, or it has a flaw.")
    confidence: float | None
    reason: str
    failed: bool = Field(description="A fault of the engine left this sentence without a translation.")
    identical: bool = Field(description="The very same text is stored, and this is its translation.")
    flaws: list[str]
    slots: list[Slot]
    alternatives: list[str] = Field(description="Stored translations that were not preferred.")
    parts: list["Translated"]


class Comparison(Verdict):
    input: str
    candidate: str
    common: list[str]


class Word(BaseModel):
    surface: str
    form: str
    content: bool


class Analysis(BaseModel):
    text: str
    words: list[Word]
    slots: list[dict[str, str | int]]
    clauses: list[dict[str, str | int]]


class Tidying(BaseModel):
    input: str
    tidied: str


class Found(BaseModel):
    results: list[Entry]
    more: bool


class Nearest(BaseModel):
    text: str
    translation: str | None
    score: float


class Gap(BaseModel):
    text: str
    count: int
    examples: list[str]
    nearest: Nearest | None


class Gaps(BaseModel):
    results: list[Gap]
    inputs: int = Field(description="How many inputs were gone through.")


class Edited(BaseModel):
    undo: str | None = Field(description="For /v1/entries/undo, until the service restarts. Null for a batch.")


class Skipped(BaseModel):
    index: int = Field(description="Its place in `entries`, from 0.")
    reason: str


class Added(Edited):
    added: int
    present: int
    ids: list[str | None] = Field(description="One for each entry; null where it was skipped.")
    skipped: list[Skipped]


class Deleted(BaseModel):
    deleted: int


class Info(BaseModel):
    sentences: int
    entries: int
    language: str
    languages: list[str]
    target_languages: list[str]
    tags: dict[str, int]
    preset: Preset
    translates: bool = Field(description="The service has an engine.")
    translates_into: list[str]
    directions: list[dict[Literal["from", "to"], str | None]]
    scope: list[str] = Field(description="The tags that limit this request.")
    write: bool
    logs_hits: bool


class Health(BaseModel):
    status: Literal["ok", "unavailable"]


class Error(BaseModel):
    error: str
