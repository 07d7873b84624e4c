import pytest

from iikae.smt.features import parse_features
from iikae.smt.training import Recipe, Trainer
from tests.smt.grammar import entries


@pytest.fixture(scope="session")
def trainer():
    """On tagged text, with phrases and n-grams too short to reach from an ambiguous word to its clue."""
    recipe = Recipe("en", tagged=True, tuning_size=200, max_phrase_length=3, order=3, workers=1)
    return Trainer(entries(2000, seed=1, tagged=True), None, recipe)


@pytest.fixture(scope="session")
def model(trainer):
    return trainer.untuned(parse_features("dice1,meteor:vote,supertags:smooth"))
