"""What can be said of a text in any language, with no dictionary."""

from iikae.language.default.reader import Reader, case_or_key_difference, fingerprint
from iikae.language.default.tokens import split_sentences

__all__ = ["Reader", "case_or_key_difference", "fingerprint", "split_sentences"]
