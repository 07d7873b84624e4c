"""The rule engine of every language. docs/rules.md gives the notation."""

from iikae.language.rules.book import MAIN_PHASE, Example, Pack, RuleBook, built_in_packs, stated_language
from iikae.language.rules.notation import Alphabet
from iikae.language.rules.phase import Phase

__all__ = ["MAIN_PHASE", "Alphabet", "Example", "Pack", "Phase", "RuleBook", "built_in_packs", "stated_language"]
