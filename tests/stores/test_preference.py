"""Which translation is preferred, as a function of entries alone."""

import random

import pytest

from iikae import Entry, Translation
from iikae.preference import prefer


def pair(translation, language="en", **fields):
    return Entry("大丈夫です。", (Translation(translation, language),), **{"rank": 1, **fields})


CASES = {
    "later": ([pair("No need.", repeats=9), pair("It works.", rank=2)], "", "It works.", "later"),
    "frequent": ([pair("No need.", repeats=2), pair("It works.")], "", "No need.", "most frequent"),
    "summed": ([pair("No need."), pair("No need.", tags=("a",)), pair("It works.")], "", "No need.", "most frequent"),
    "spellings": ([pair("No need."), pair("no need!"), pair("It works.")], "", "No need.", "most frequent"),
    "well formed": ([pair("no need", repeats=3), pair("No need", repeats=2), pair("No need.")], "", "No need.", "most"),
    "old repeats": ([pair("No.", repeats=5), pair("No.", rank=2), pair("Yes.", rank=2)], "", None, "tie"),
    "rivals": ([pair("No need."), pair("It works.")], "", None, "tie"),
    "a question": ([pair("It works."), pair("It works?")], "", None, "tie"),
    "one meaning": ([pair("I am fine."), pair("I'm fine.")], "", "I'm fine.", "say the same"),
    "edit": ([pair("No need.", preferred=(("No need.", 3),)), pair("It works.", rank=2)], "", "No need.", "later"),
    "context": ([pair("No need.", context="offer"), pair("It works.", rank=2)], "offer", "No need.", "this context"),
    "no context": ([pair("No need.", context="offer", rank=2), pair("It works.")], "", "It works.", "particular"),
    "other context": ([pair("No need.", context="offer"), pair("It works.")], "test", "It works.", "particular"),
    "contexts": ([pair("No need.", context="a"), pair("It works.", context="b", rank=2)], "", None, "contexts"),
    "contexts agree": ([pair("No need.", context="a"), pair("No need.", context="b")], "", "No need.", "only"),
    "variety": ([pair("No need.", "en-gb"), pair("Nein.", "de")], "", "No need.", "only"),
    "very language": ([pair("No need.", "en-gb", rank=2), pair("It works.")], "", "It works.", "only"),
}


@pytest.mark.parametrize("case", CASES)
def test_the_choice_and_its_reason_do_not_depend_on_order(case):
    entries, context, expected, why = CASES[case]
    for seed in range(4):
        preference = prefer(random.Random(seed).sample(entries, len(entries)), "en", context)
        assert preference.text == expected
        assert why in preference.why
        assert expected in (None, preference.rivals[0].text)


def test_every_translation_stays_visible_once():
    entries = [pair("No need."), pair("No need.", rank=3), pair("It works.", rank=2, repeats=4), pair("Nein.", "de")]
    rivals = prefer(entries, "en").rivals
    assert [(each.text, each.rank, each.repeats) for each in rivals] == [("No need.", 3, 1), ("It works.", 2, 4)]
    assert prefer(entries, "fr") == (None, "none", [])
    assert prefer([pair("No need.", None)], None).text == "No need."
