import csv
import hashlib
import pickle
from pathlib import Path

import pytest

from iikae.language import Lexicon, load_language
from iikae.language.english import _VERSION, English
from iikae.retriever import compare

ENGLISH = load_language("en")
with (Path(__file__).parent / "english-pairs.tsv").open(encoding="utf-8", newline="") as file:
    PAIRS = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def terms(text, language=ENGLISH):
    return " ".join(language.analyze(text).terms)


def accepts(input, candidate, **lexicon):
    return compare(input, candidate, load_language("en", Lexicon(**lexicon))).accepted


@pytest.mark.parametrize("pair", PAIRS, ids=lambda pair: f"{pair['kind']}: {pair['input']}")
def test_minimal_pair(pair):
    expected = pair["substitutable"] == "yes"
    assert accepts(pair["input"], pair["candidate"]) == expected
    assert expected or not accepts(pair["candidate"], pair["input"])


def test_the_terms_are_those_that_were_released():
    """The paper preset's answers rest on them."""
    terms = ascii([ENGLISH.analyze(pair[side]).terms for pair in PAIRS[:200] for side in ("input", "candidate")])
    assert hashlib.sha256(terms.encode()).hexdigest()[:12] == "5283c9e098be"


def test_a_change_of_meanings_raises_the_version():
    """Stores are reindexed by the version and a checksum of the rules, which cannot see a change of code.

    If this fails after a change of code, raise `_VERSION`. Then, or after a change of rules, copy the new pair here.
    """
    texts = [pair[side] for pair in PAIRS for side in ("input", "candidate")]
    texts += [example.input for rule in ENGLISH.book.rules.values() for example in rule.examples]
    meanings = ascii([(each.meaning, each.frames) for each in map(English(Lexicon()).analyze, texts)])
    assert (_VERSION, hashlib.sha256(meanings.encode()).hexdigest()[:12]) == (3, "21508e48a4ae")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Um, we got off in Hong Kong.", "we* get_off* in hong_kong*"),
        ("The children weren't sleeping", "the child* be not sleep*"),
        ("I left three hundred and five euros", "i* leave* 305_euro*"),
        ("Two credit cards, a cheaper room", "2* credit_card* a cheaper* room*"),
        ("Wait a second for the second bus", "wait* a second* for the 2nd* bus*"),
        ("Hello {{ name }}: 5 * %d", "hello* {{.name.}}* 5* %d*"),
        ("to 서울 or กรุงเทพ", "to 서울* or กรุงเทพ*"),
        ("Uh... hmm?!", ""),
    ],
)
def test_terms(text, expected):
    assert terms(text) == expected


def test_words_point_into_the_text():
    text = "Well,  she’s picked up  a hundred ｅｕｒｏｓ in New York"
    words = ENGLISH.analyze(text).words
    assert [word.surface for word in words] == ["she", "’s", "picked up", "a hundred ｅｕｒｏｓ", "in", "New York"]
    assert [word.number for word in words] == [None, None, None, "100", None, None]


@pytest.mark.parametrize(
    ("input", "candidate", "kind", "named"),
    [
        ("I want tea.", "I want green tea.", "content", "green tea"),
        ("Bring 2 cups.", "Bring 3 cups.", "number", "3"),
        ("Bring the cups.", "Bring the cup.", "number", "cups"),
        ("I drive.", "I don't drive.", "polarity", "not"),
        ("It works.", "Does it work?", "act", "question"),
        ("She paid.", "She was paid.", "voice", "voice"),
        ("It is open.", "It was open.", "tense", "was"),
        ("You should go.", "You must go.", "modality", "must"),
        ("Ann thanked Joe.", "Joe thanked Ann.", "role", "role"),
        ("I need a pen.", "I need the pen.", "construction", "the"),
    ],
)
def test_a_refusal_names_the_difference(input, candidate, kind, named):
    comparison = compare(input, candidate, "en")
    assert comparison.kind == kind
    assert named in comparison.reason


def test_near_misses_share_a_topic():
    texts = ("I can eat 2 eggs.", "I couldn't eat an egg", "Can I eat eggs?")
    assert len({ENGLISH.analyze(text).meaning.topic for text in texts}) == 1


@pytest.mark.parametrize(
    "pieces",
    [
        ["It's late. ", "Is it far?  ", "no idea!"],
        ["Dr. Lee met J. R. Smith at 5 p.m. on Elm St. today."],
        ["Take bus No. 5 for $2.50, e.g. at example.com."],
        ['She said "Stop. Wait." ', "Then she left."],
        ['"Why?" he asked.'],
        ["Well... maybe. ", "Ask again. "],
        ["1. Open the lid."],
        [""],
    ],
)
def test_split(pieces):
    assert ENGLISH.split("".join(pieces)) == pieces


def test_the_users_synonyms_keep_their_inflection():
    synonyms = (("laptop", "notebook computer"), ("sign in", "log in"), ("taxi", "ride"))
    assert not accepts("I lost my laptop", "I lost my notebook computer")
    assert accepts("I lost my laptop", "I lost my notebook computer", synonyms=synonyms)
    assert accepts("Two laptops", "2 notebook computers", synonyms=synonyms)
    assert not accepts("Bring the laptops", "Bring the notebook computer", synonyms=synonyms)
    assert accepts("She logged in", "She signed in", synonyms=synonyms)
    assert not accepts("She logged in", "She signs in", synonyms=synonyms)
    assert accepts("I need a cab", "I need a ride", synonyms=synonyms)


def test_the_users_synonyms_may_be_names():
    synonyms = (("Big Apple", "New York"), ("US", "America"))
    assert accepts("Try Big Apple tours", "Try New York tours", synonyms=synonyms)
    assert accepts("It is US made", "It is America made", synonyms=synonyms)
    assert not accepts("Write to us", "Write to America", synonyms=synonyms)


def test_synonym_groups_that_share_a_word_are_one():
    assert accepts("Open the hood", "Open the lid", synonyms=(("hood", "bonnet"), ("lid", "Bonnet")))


def test_a_protected_term_is_one_word_and_matches_only_itself():
    protected = ("Seven Seas", "cab", "IT", "colour")
    language = load_language("en", Lexicon(protected=protected))
    assert terms("IT says it sells Seven Seas", language) == "IT* say* it* sell* Seven_Seas*"
    assert accepts("I want seven seas", "I'd like Seven Seas", protected=protected)
    for pair in [("I want seven seas", "I want 7 seas"), ("I need a cab", "I need a taxi"), ("a colour", "a color")]:
        assert accepts(*pair)
        assert not accepts(*pair, protected=protected)


def test_it_survives_pickling():
    language = load_language("en", Lexicon(protected=("Blue Line",)))
    assert terms("the Blue Line", pickle.loads(pickle.dumps(language))) == "the Blue_Line*"


@pytest.mark.parametrize(("name", "most_wrong", "least_found"), [("minimal-en", 0, 1), ("paws-en", 0.02, 0)])
def test_public_pairs(shared_data, name, most_wrong, least_found):
    with (shared_data / "pairs" / f"{name}.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    right, wrong = (
        [accepts(row["input"], row["candidate"]) for row in rows if row["substitutable"] == label]
        for label in ("yes", "no")
    )
    assert sum(wrong) <= most_wrong * len(wrong)
    assert sum(right) >= least_found * len(right)
