"""The names of the context features."""

from collections.abc import Sequence
from typing import NamedTuple

from iikae.errors import UsageError

MEASURES = ("cosine", "dice1", "dice2", "dice3", "meteor")
POOLINGS = ("mean", "max", "vote", "near")  # In both lists of variants, the first is the paper's.
GIVEN_TAGS = "supertags"
PARSER_TAGS = ("frame", "role")
TAG_USES = ("narrow", "smooth")

DEFAULT_FEATURES = "dice3,dice1:near"  # The best mean BLEU on tuning pairs; see docs/phrase-based.md.


class Feature(NamedTuple):
    kind: str
    variant: str

    @property
    def uses_tags(self) -> bool:
        return self.kind not in MEASURES

    @property
    def columns(self) -> list[str]:
        return [f"{self} memory", f"{self} best"] if self.uses_tags else [str(self)]

    def __str__(self) -> str:
        return self.kind if self.variant in (POOLINGS[0], TAG_USES[0]) else f"{self.kind}:{self.variant}"


def parse_features(text: str) -> tuple[Feature, ...]:
    """From a list such as `dice1,cosine:max,role`, or `none`. Tags come last."""
    names = text.lower().replace(",", " ").replace("+", " ").split()
    if names == ["none"]:
        return ()
    features = []
    for name in names or [""]:
        kind, _, variant = name.partition(":")
        if kind not in (kinds := (*MEASURES, GIVEN_TAGS, *PARSER_TAGS)):
            raise UsageError(f"unknown feature {kind!r}; give none, or a list from {', '.join(kinds)}")
        variants = POOLINGS if kind in MEASURES else TAG_USES
        if variant and variant not in variants:
            raise UsageError(f"{kind} has no variant {variant!r}; choose from {', '.join(variants)}")
        features.append(Feature(kind, variant or variants[0]))
    features = sorted(dict.fromkeys(features), key=lambda feature: feature.uses_tags)
    if sum(feature.uses_tags for feature in features) > 1:
        raise UsageError("a model takes one kind of tags")
    return tuple(features)


def features_name(features: Sequence[Feature]) -> str:
    return ",".join(map(str, features)) or "none"


def tag_feature(features: Sequence[Feature]) -> Feature | None:
    return next((feature for feature in features if feature.uses_tags), None)
