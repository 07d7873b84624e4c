"""What counts as hard to translate."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from iikae.errors import UsageError
from iikae.translator.engine import Output, Task
from iikae.translator.flaws import flaws

# Apertium's marks: * an unknown word, @ one that it cannot transfer, # one that it cannot inflect.
_MARKED = re.compile(r"\*\w+|[@#][^\W\d]\w*")


@dataclass(frozen=True)
class Hardness:
    """A sentence is always hard if it gets no translation, or one with a flaw. The fields add to that."""

    below: float | None = None  # Hard under this confidence. None is the engine's own threshold.
    pattern: str | None = None  # Each match of this regular expression in a translation is a flaw.
    longer_than: int | None = None  # Where the engine goes first: hard with more characters than this.
    marks: bool = True  # Whether a word marked with *, @ or # is a flaw.
    rule: Callable[[str, Output], bool] | None = None  # Hard if this says so of the sentence and the output.

    def __post_init__(self) -> None:
        if self.below is not None and not 0 <= self.below <= 1:
            raise UsageError(f"a confidence runs from 0 to 1, not {self.below}")
        try:
            re.compile(self.pattern or "")
        except re.error as error:
            raise UsageError(f"{self.pattern!r} is not a regular expression: {error}") from error

    def flaws(self, text: str, output: Output, task: Task) -> list[str]:
        if output.text is None:
            return []
        words = list(output.unknown)
        if self.pattern:
            words += [match[0] for match in re.finditer(self.pattern, output.text)]
        if self.marks and output.confidence is None:
            words += [word for word in _MARKED.findall(output.text) if output.text.count(word[0]) > text.count(word[0])]
        return [f"trouble with {word}" for word in words] + flaws(text, output.text, task)

    def why(self, text: str, output: Output, found: list[str], engine_threshold: float) -> str:
        """Why an output with these flaws makes the sentence hard, or "" if it is easy."""
        if output.text is None:
            return output.note or "the engine gave no translation"
        if found:
            return f"the translation is flawed: {', '.join(dict.fromkeys(found))}"
        threshold = engine_threshold if self.below is None else self.below
        if output.confidence is not None and output.confidence < threshold:
            return f"the confidence, {output.confidence:.2f}, is below {threshold:g}"
        if self.rule and self.rule(text, output):
            return "your rule calls it hard"
        return ""
