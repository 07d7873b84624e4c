"""What the hit log keeps of a translation."""

from iikae.retriever import Result, Settings
from iikae.retriever.hits import hit_document
from iikae.retriever.results import ACCEPTED, NO_MATCH
from iikae.stores.base import Document
from iikae.translator.engine import Task
from iikae.translator.results import Translated


def translation_hit(translated: Translated, settings: Settings, task: Task, latency_ms: float) -> Document:
    substitute = translated.substitute
    complete = substitute is not None and all(part.substitute for part in translated.parts)
    result = Result(translated.input, substitute, ACCEPTED if substitute else NO_MATCH, translated.reason)
    return hit_document(result, settings, task.tags, task.source or "", latency_ms) | {
        "complete": complete,
        "route": translated.route,
        "characters_spared": translated.characters_spared,
    }
