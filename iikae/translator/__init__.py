"""Translation engines, and the pre-editor that stands in front of them."""

from iikae.translator.engine import Engine, Output, Task
from iikae.translator.hardness import Hardness
from iikae.translator.pre_editor import PreEditor, Translated
from iikae.translator.specs import EngineOptions, open_engine
from iikae.translator.translatable import TranslatableFilter

__all__ = [
    "Engine",
    "EngineOptions",
    "Hardness",
    "Output",
    "PreEditor",
    "Task",
    "TranslatableFilter",
    "Translated",
    "open_engine",
]
