"""The bodies of the requests under /v1."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from iikae.entries import MAX_TAG_LENGTH
from iikae.retriever.settings import MAX_TOP, Filter, Measure, Preset, Scope

MAX_SENTENCES = 5000
MAX_ENTRIES = 1000
MAX_FOUND = 200
MAX_TRANSLATION_LENGTH = 20_000

Sentences = Annotated[list[str], Field(max_length=MAX_SENTENCES, examples=[["えーと、駅はどこですか"]])]
Tags = Annotated[list[Annotated[str, Field(min_length=1, max_length=MAX_TAG_LENGTH)]], Field(max_length=50)]
TextDiff = Annotated[bool, Field(description="Also give the differences in the texts as written, which is slower.")]
LanguageCode = Annotated[str, Field(pattern="^[A-Za-z]{2,8}([_-][A-Za-z0-9]{1,8}){0,4}$", examples=["en"])]
Side = Annotated[LanguageCode | None, Field(description="The sentences' language. The default is the store's first.")]
Context = Annotated[str, Field(max_length=1000, description="Where the text is used. An entry with this context wins.")]
Within = Annotated[Tags | None, Field(description="Only entries that carry all of these.")]
EntryId = Annotated[str, Field(pattern="^[0-9a-f]{32}$")]


class Body(BaseModel):
    # A misspelt filter must not pass as no filter.
    model_config = ConfigDict(extra="forbid", strict=True)


class Judged(Body):
    preset: Preset | None = Field(None, description="The default is the service's. The next seven each change a part.")
    measure: Measure | None = None
    function_weight: float | None = Field(None, gt=0, le=1)
    search: Scope | None = None
    filter: Filter | None = None
    max_missing: int | None = Field(None, ge=0, le=1000)
    min_common: int | None = Field(None, ge=0, le=1000)
    slots: bool | None = None


class Query(Judged):
    sentences: Sentences
    lang: Side = None
    context: Context = ""
    tags: Within = None
    log: bool = Field(True, description="False keeps the request out of the hit log and the counts of verdicts.")


def _example(**body: Any) -> ConfigDict:
    return ConfigDict(json_schema_extra={"examples": [body]})


class RetrieveRequest(Query):
    model_config = _example(sentences=["えーと、駅はどこですか"], top=3)

    top: int = Field(5, ge=1, le=MAX_TOP)
    text_diff: TextDiff = False
    entries: bool = Field(False, description="Also give each match's entries, for editing.")


class TranslateRequest(Query):
    model_config = _example(sentences=["えーと、駅はどこですか"])

    to: LanguageCode | None = None
    pre_edit: bool = True
    use_engine: bool = Field(True, description="False gives only what the store answers, without waiting.")
    engine_first: bool | None = Field(None, description="The default is the service's.")


class Pair(Body):
    input: str
    candidate: str


class CompareRequest(Judged):
    model_config = _example(pairs=[{"input": "窓を開けないでください", "candidate": "窓を開けてください"}])

    pairs: list[Pair] = Field(max_length=MAX_SENTENCES)
    text_diff: TextDiff = False
    lang: str | None = Field(None, max_length=20, description="The default is the store's, with its synonyms.")


class TextsRequest(Body):
    model_config = _example(sentences=["えーと、駅はどこですか"])

    sentences: Sentences
    lang: str | None = Field(None, max_length=20, description="The default is the store's, with its synonyms.")


class FindRequest(Body):
    model_config = _example(text="駅")

    text: str = Field(min_length=1, max_length=200)
    limit: int = Field(20, ge=1, le=MAX_FOUND)
    tags: Within = None


class GapsRequest(Body):
    model_config = _example(sentences=["えーと、象はどこですか", "象はどこですか。"])

    sentences: Sentences | None = None
    top: int = Field(50, ge=1, le=MAX_FOUND)
    lang: Side = None
    to: LanguageCode | None = None
    tags: Within = None


class Translation(Body):
    text: str = Field(min_length=1, max_length=MAX_TRANSLATION_LENGTH)
    language: LanguageCode | None = None


class NewEntry(Body):
    text: str
    translations: list[Translation] = Field(default_factory=list, max_length=200)
    tags: Tags = Field(default_factory=list)
    context: Context = ""


# The reference fills these examples in and runs them at a click, so they touch only an entry of their own.
_TRIAL, _TRIAL_TAGS = {"text": "This is only a trial.", "language": "en"}, ["api-example"]


class AddRequest(Body):
    model_config = _example(entries=[{"text": "これはただの試しです。", "translations": [_TRIAL]}], tags=_TRIAL_TAGS)

    entries: list[NewEntry] = Field(min_length=1, max_length=MAX_ENTRIES)
    lang: Side = None
    tags: Tags = Field(default_factory=list, description="Added to every entry.")


class PreferRequest(Body):
    model_config = _example(translation=_TRIAL)

    translation: Translation


class CorrectRequest(Body):
    model_config = _example(translation=_TRIAL, text="This is just a trial.")

    translation: Translation
    text: str = Field(max_length=MAX_TRANSLATION_LENGTH, description="What the translation is to be.")


class RemoveRequest(Body):
    model_config = _example(translation=_TRIAL)

    translation: Translation | None = Field(None, description="Without one, the whole entry goes.")


class UndoRequest(Body):
    undo: str = Field(description="As the edit's answer gave it.")


class DeleteRequest(Body):
    model_config = _example(texts=["これはただの試しです。"], tags=_TRIAL_TAGS)

    # An empty list is refused: beside a tag, it would otherwise mean every entry with that tag.
    ids: list[EntryId] = Field(default_factory=list, min_length=1, max_length=MAX_SENTENCES)
    texts: list[str] = Field(default_factory=list, min_length=1, max_length=MAX_SENTENCES)
    tags: Tags = Field(default_factory=list)
