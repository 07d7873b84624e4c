"""How the engines outside this process are run."""

from dataclasses import dataclass

from iikae.errors import UsageError
from iikae.stores import StoreLike

DEFAULT_TIMEOUT = 60.0
MAX_EXAMPLES = 50


@dataclass(frozen=True)
class EngineOptions:
    timeout: float = DEFAULT_TIMEOUT  # Seconds for one request to an outside engine, or one run of a command.
    batch_size: int | None = None  # Sentences in one such request or run.
    model: str | None = None  # For `openai:`.
    examples: int = 0  # For `openai:`: how many of the nearest pairs in `store` go into each prompt.
    store: StoreLike | None = None
    patience: float = 3700.0  # The longest wait for a rate limit, in seconds: an hourly limit is waited out.

    def __post_init__(self) -> None:
        if not 0 < self.timeout <= 86_400:
            raise UsageError(f"the time-out must be above 0 seconds and at most a day, not {self.timeout:g}")
        if self.batch_size is not None and self.batch_size < 1:
            raise UsageError(f"the batch size must be at least 1, not {self.batch_size}")
        if not 0 <= self.examples <= MAX_EXAMPLES:
            raise UsageError(f"--examples takes 0 to {MAX_EXAMPLES}, not {self.examples}")
        if self.examples and self.store is None:
            raise UsageError("--examples needs --store, which holds the pairs")
