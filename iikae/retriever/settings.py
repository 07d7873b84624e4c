"""How candidates are found, scored and judged."""

from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

from iikae.errors import UsageError

Preset = Literal["safe", "paper"]
Measure = Literal["ngram", "sequence", "set", "dice1", "dice2", "dice3", "cosine", "meteor"]
Scope = Literal["same", "subset", "open"]
Filter = Literal["meaning", "either", "missing", "common", "none"]

MAX_TOP = 1000
WEIGHTED_MEASURES = ("ngram", "sequence", "set")  # The others count every word alike.


@dataclass(frozen=True)
class Settings:
    """The defaults are the `safe` preset."""

    measure: Measure = "ngram"
    function_weight: float = 0.4
    # Which sentences are listed: those about the same things, those with no additional content word, or any.
    search: Scope = "same"
    # What makes a candidate a substitute: the same meaning, or the paper's filters on content words.
    filter: Filter = "meaning"
    max_missing: int = 1
    min_common: int = 2
    slots: bool = True  # Whether a stored wording may take the input's words. Only with the `meaning` filter.

    def __post_init__(self) -> None:
        for name, choices in (("measure", Measure), ("search", Scope), ("filter", Filter)):
            if getattr(self, name) not in get_args(choices):
                raise UsageError(f"unknown {name} {getattr(self, name)!r}; choose from {', '.join(get_args(choices))}")
        if not 0 < self.function_weight <= 1:
            raise UsageError(f"the function weight must be above 0 and at most 1, not {self.function_weight}")
        if min(self.max_missing, self.min_common) < 0:
            raise UsageError("the filters' word counts cannot be negative")

    @property
    def keeps_meaning(self) -> bool:
        """Whether a substitute must say the same. Only then are pieces and slots tried."""
        return self.filter == "meaning"

    @property
    def name(self) -> str:
        return next((name for name, preset in PRESETS.items() if preset == self), "custom")

    @staticmethod
    def of(preset: "str | Settings" = "safe", **changes: Any) -> "Settings":
        """A preset, with every change that is not None."""
        if isinstance(preset, str):
            if preset not in PRESETS:
                raise UsageError(f"unknown preset {preset!r}; choose from {', '.join(PRESETS)}")
            preset = PRESETS[preset]
        changes = {name: value for name, value in changes.items() if value is not None}
        return replace(preset, **changes) if changes else preset


PRESETS = {"safe": Settings(), "paper": Settings(search="subset", filter="either", slots=False)}
