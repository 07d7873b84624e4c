"""The bodies of /v1. Requests are validated against them; for answers they are the documentation."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from iikae.entries import MAX_TAG_LENGTH
from iikae.retriever.settings import MAX_TOP, Filter, Measure, Preset, Scope

MAX_SENTENCES = 5000
MAX_ENTRIES = 1000

Sentences = Annotated[list[str], Field(max_length=MAX_SENTENCES, examples=[["えーと、駅はどこですか"]])]
Tags = Annotated[list[Annotated[str, Field(min_length=1, max_length=MAX_TAG_LENGTH)]], Field(max_length=50)]
TextDiff = Annotated[bool, Field(description="Also give the differences in the texts as written, which is slower.")]
LanguageCode = Annotated[str, Field(pattern="^[A-Za-z]{2,8}([_-][A-Za-z0-9]{1,8}){0,4}$", examples=["en"])]


class Body(BaseModel):
    # A misspelt filter must not pass as no filter.
    model_config = ConfigDict(extra="forbid", strict=True)


class Judged(Body):
    preset: Preset | None = Field(None, description="The default is the service's. The next six change one part of it.")
    measure: Measure | None = None
    function_weight: float | None = Field(None, gt=0, le=1)
    search: Scope | None = None
    filter: Filter | None = None
    max_missing: int | None = Field(None, ge=0, le=1000)
    min_common: int | None = Field(None, ge=0, le=1000)


def _example(**body: Any) -> ConfigDict:
    return ConfigDict(json_schema_extra={"examples": [body]})


class RetrieveRequest(Judged):
    model_config = _example(sentences=["えーと、駅はどこですか"], top=3)

    sentences: Sentences
    top: int = Field(5, ge=1, le=MAX_TOP)
    text_diff: TextDiff = False
    tags: Tags | None = Field(None, description="Only entries that carry all of these.")


class TranslateRequest(Judged):
    model_config = _example(sentences=["えーと、駅はどこですか"])

    sentences: Sentences
    to: LanguageCode | None = None
    tags: Tags | None = Field(None, description="Only entries that carry all of these.")
    pre_edit: bool = True


class Pair(Body):
    input: str
    candidate: str


class CompareRequest(Judged):
    model_config = _example(pairs=[{"input": "窓を開けないでください", "candidate": "窓を開けてください"}])

    pairs: list[Pair] = Field(max_length=MAX_SENTENCES)
    text_diff: TextDiff = False
    lang: str | None = Field(None, max_length=20, description="The default is the store's, with its synonyms.")


class AnalyzeRequest(Body):
    model_config = _example(sentences=["えーと、駅はどこですか"])

    sentences: Sentences
    lang: str | None = Field(None, max_length=20, description="The default is the store's, with its synonyms.")


class Translation(Body):
    text: str = Field(min_length=1)
    language: LanguageCode | None = None


class NewEntry(Body):
    text: str
    translations: list[Translation] = Field(default_factory=list, max_length=200)
    tags: Tags = Field(default_factory=list)


class AddRequest(Body):
    model_config = _example(
        entries=[{"text": "駅はどこですか。", "translations": [{"text": "Where is the station?", "language": "en"}]}]
    )

    entries: list[NewEntry] = Field(min_length=1, max_length=MAX_ENTRIES)
    tags: Tags = Field(default_factory=list, description="Added to every entry.")


class DeleteRequest(Body):
    model_config = _example(texts=["駅はどこですか。"])

    # An empty list is refused: beside a tag, it would otherwise mean every entry with that tag.
    ids: list[Annotated[str, Field(pattern="^[0-9a-f]{32}$")]] = Field(
        default_factory=list, min_length=1, max_length=MAX_SENTENCES
    )
    texts: list[str] = Field(default_factory=list, min_length=1, max_length=MAX_SENTENCES)
    tags: Tags = Field(default_factory=list)


class Change(BaseModel):
    op: Literal["equal", "replace", "delete", "insert"]
    input: str
    candidate: str


class StoredTranslation(BaseModel):
    text: str
    language: str | None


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


class Retrieval(BaseModel):
    input: str
    substitute: str | None
    kind: str = Field(description="accepted, no match, invalid, or how the nearest sentence differs.")
    reason: str
    matches: list[Match]
    parts: list["Retrieval"] = Field(description="One for each sentence, if the input was taken apart.")


class Retrievals(BaseModel):
    results: list[Retrieval]


class Translated(BaseModel):
    input: str
    source: str = Field(description="The text that was translated: the input, or its substitute.")
    translation: str | None
    original_translation: str | None = Field(description="What the engine made of the input itself.")
    substitute: str | None
    route: str
    hard: bool
    confidence: float | None
    reason: str
    failed: bool = Field(description="A fault of the engine left this sentence without a translation.")


class Translations(BaseModel):
    results: list[Translated]


class Comparison(Verdict):
    input: str
    candidate: str
    common: list[str]


class Comparisons(BaseModel):
    results: list[Comparison]


class Word(BaseModel):
    surface: str
    form: str
    content: bool


class Analysis(BaseModel):
    text: str
    words: list[Word]


class Analyses(BaseModel):
    results: list[Analysis]


class Skipped(BaseModel):
    index: int = Field(description="Its place in `entries`, from 0.")
    reason: str


class Added(BaseModel):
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
    target_languages: list[str]
    tags: dict[str, int]
    preset: Preset
    translates: bool
    translates_into: list[str]


class Health(BaseModel):
    status: Literal["ok", "unavailable"]


class Error(BaseModel):
    error: str
