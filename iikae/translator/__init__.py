"""Translation engines, and the pre-editor that stands in front of them."""

from iikae.translator.engine import Engine, Output, Task
from iikae.translator.gaps import Gap, gaps
from iikae.translator.hardness import Hardness
from iikae.translator.pre_editor import PreEditor
from iikae.translator.results import Translated
from iikae.translator.specs import EngineOptions, open_engine
from iikae.translator.translatable import TranslatableFilter

__all__ = [
    "Engine",
    "EngineOptions",
    "Gap",
    "Hardness",
    "Output",
    "PreEditor",
    "Task",
    "TranslatableFilter",
    "Translated",
    "gaps",
    "open_engine",
]
