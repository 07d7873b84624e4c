"""What counts as hard to translate, and which of two translations to trust."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from iikae.errors import UsageError
from iikae.language.placeholders import placeholders
from iikae.translator.engine import Output, Task
from iikae.translator.targets import primary

# Apertium's marks: * an unknown word, @ one that it cannot transfer, # one that it cannot inflect.
_MARKED = re.compile(r"\*\w+|[@#][^\W\d]\w*")
_JAPANESE = re.compile("[ぁ-ゖァ-ヺー一-鿿]+")
_KANA = re.compile("[ぁ-ゖァ-ヺ]+")


@dataclass(frozen=True)
class Hardness:
    """A sentence is always hard if it gets no translation, or one with a flaw. The fields add to that."""

    below: float | None = None  # Hard under this confidence. None is the engine's own threshold.
    pattern: str | None = None  # Each match of this regular expression in a translation is a flaw.
    longer_than: int | None = None  # Hard with more characters than this; 0 makes every sentence hard.
    marks: bool = True  # Whether a word marked with *, @ or # is a flaw.
    rule: Callable[[str, Output], bool] | None = None  # Hard if this says so of the sentence and the output.

    def __post_init__(self) -> None:
        if self.below is not None and not 0 <= self.below <= 1:
            raise UsageError(f"a confidence runs from 0 to 1, not {self.below}")
        try:
            re.compile(self.pattern or "")
        except re.error as error:
            raise UsageError(f"{self.pattern!r} is not a regular expression: {error}") from error

    def why(self, text: str, output: Output, task: Task, engine_threshold: float) -> str:
        """Why the sentence is hard, or "" if it is easy."""
        if output.text is None:
            return output.note or "the engine gave no translation"
        if flaws := self.flaws(text, output, task):
            return f"the translation has trouble with {', '.join(dict.fromkeys(flaws))}"
        threshold = engine_threshold if self.below is None else self.below
        if output.confidence is not None and output.confidence < threshold:
            return f"the confidence, {output.confidence:.2f}, is below {threshold:g}"
        if self.longer_than is not None and len(text) > self.longer_than:
            return f"it has more than {self.longer_than} characters"
        if self.rule and self.rule(text, output):
            return "your rule calls it hard"
        return ""

    def flaws(self, text: str, output: Output, task: Task) -> list[str]:
        """The words that visibly went wrong."""
        translation = output.text or ""
        found = list(output.unknown)
        if self.pattern:
            found += [match[0] for match in re.finditer(self.pattern, translation)]
        if output.confidence is None:
            if self.marks:
                found += [w for w in _MARKED.findall(translation) if translation.count(w[0]) > text.count(w[0])]
            if task.target and (target := primary(task.target)) != "ja":
                found += (_KANA if target == "zh" else _JAPANESE).findall(translation)
            kept = placeholders(translation)
            found += [placeholder for placeholder in placeholders(text) if placeholder not in kept]
        return found
