from dataclasses import dataclass, replace

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from iikae.language import CONTENT_MARK, load_language
from iikae.language.base import MAX_SENTENCE_LENGTH
from iikae.language.english.vocabulary import LISTS
from iikae.retriever import compare

ENGLISH = load_language("en")
seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)

SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
SMALL = [*SMALL.split(), "seventeen", "eighteen", "nineteen"]
TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]


def spelled(number, british):
    for size, name in ((10**6, "million"), (1000, "thousand"), (100, "hundred")):
        if number >= size:
            times, rest = divmod(number, size)
            joint = " and " if british and rest < 100 else " "
            return f"{spelled(times, british)} {name}" + (joint + spelled(rest, british) if rest else "")
    if number < 20:
        return SMALL[number]
    return TENS[number // 10 - 2] + (f"{' -'[british]}{SMALL[number % 10]}" if number % 10 else "")


@dataclass(frozen=True)
class Message:
    giver: str
    taker: str
    verb: str
    modal: str
    negated: bool
    count: int
    things: str
    origin: str
    goal: str

    def said(self, style):
        """Any of the ways to say it."""
        opener, filler, contracted, in_words, end = style
        short = {"can": "can't", "will": "won't"}.get(self.modal, f"{self.modal}n't")
        modal = (short if contracted else f"{self.modal} not") if self.negated else self.modal
        count = spelled(self.count, contracted) if in_words else f"{self.count:,}"
        clause = f"{self.giver} {modal} {self.verb} {self.taker}{filler} {count} {self.things}"
        clause += f" from {self.origin} to {self.goal}"
        return f"{opener}{clause} tomorrow{end}"


people = st.sampled_from(["the guide", "my sister", "Alice", "our driver", "you"])
places = st.sampled_from(["Lisbon", "New York", "the airport", "Nairobi"])
counts = st.integers(2, 120) | st.integers(2, 10**8)
messages = st.builds(
    Message,
    people,
    people,
    st.sampled_from(["send", "bring", "carry"]),
    st.sampled_from(["can", "will", "should", "must"]),
    st.booleans(),
    counts,
    st.sampled_from(["boxes", "dollars", "maps"]),
    places,
    places,
)
styles = st.tuples(
    st.sampled_from(["", "Um, ", "Well, uh, ", "You know, um, "]),
    st.sampled_from(["", ", uh,", " erm"]),
    st.booleans(),
    st.booleans(),
    st.sampled_from(["", ".", "!"]),
)


def accepts(input, candidate):
    return compare(input, candidate, ENGLISH).accepted


@seeded
@given(messages, styles, styles)
def test_two_ways_to_say_one_thing_are_accepted(message, style, other):
    assert accepts(message.said(style), message.said(("", "", *other[2:])))


@seeded
@given(messages, styles, styles)
def test_negating_is_refused(message, style, other):
    assert not accepts(message.said(style), replace(message, negated=not message.negated).said(other))


@seeded
@given(messages, counts, styles, styles)
def test_renumbering_is_refused(message, count, style, other):
    assume(count != message.count)
    assert not accepts(message.said(style), replace(message, count=count).said(other))


@seeded
@given(messages, styles, styles)
def test_swapping_roles_is_refused(message, style, other):
    for swapped in (
        replace(message, giver=message.taker, taker=message.giver),
        replace(message, origin=message.goal, goal=message.origin),
    ):
        assert accepts(message.said(style), swapped.said(("", "", *other[2:]))) == (swapped == message)


@seeded
@given(st.integers(0, 10**9 - 1), st.booleans())
def test_a_spelled_number_is_one_word_with_its_value(number, british):
    assert [word.number for word in ENGLISH.analyze(spelled(number, british)).words] == [str(number)]


# Text made of the words that the rules look for reaches far more of them than random text does.
RULE_WORDS = sorted(
    {word for rule in ENGLISH.book.rules.values() for example in rule.examples for word in example.input.split()}
    | {word for name in ("numerals", "units", "contractions") for row in LISTS.rows(name) for word in row}
    | {*".,?!$-\"'…", "5", "1.5", "7:30", "%s", "{ x }", "<maybe>", "=", "*", "re-", "sorry", "uh", "please"}
)
soups = st.lists(st.sampled_from(RULE_WORDS), max_size=12).map(" ".join)
texts = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), max_size=40)


@settings(seeded, max_examples=600)
@given(soups | texts | st.text("a1'.,?-_$ {}%sn't“é", max_size=14))
def test_any_text_keeps_the_contract(text):
    sentence = ENGLISH.analyze(text)
    assert [word.form + CONTENT_MARK * word.content for word in sentence.words] == sentence.terms
    assert all(text.startswith(word.surface, word.start) and word.surface for word in sentence.words)
    assert " ".join(sentence.terms).split() == sentence.terms
    assert not any("\t" in part for part in sentence.meaning)
    assert "".join(ENGLISH.split(text)) == text
    assert "".join(text[start:end] for start, end in sentence.clauses) == text
    assert all(text[slot.start : slot.end] == slot.text for slot in sentence.slots)
    assert not any("\t" in frame for frame in sentence.frames)
    assert " ".join(ENGLISH.trace(text).symbols) == (sentence.meaning.form or sentence.meaning.key)
    assert ENGLISH.difference(sentence.meaning, ENGLISH.analyze(ENGLISH.tidy(text)).meaning) is None
    assert ENGLISH.difference(sentence.meaning, ENGLISH.analyze(f"zebra {text} 9 zebra").meaning)


def test_the_longest_texts_are_analysed():
    for unit in (
        "um, ",
        "one ",
        "a's",
        "well, ",
        "I I ",
        "9",
        ".",
        "please ",
        "to a from b ",
        "one-",
        "can you ",
        "no sorry ",
    ):
        text = (unit * MAX_SENTENCE_LENGTH)[: MAX_SENTENCE_LENGTH - 6] + " zebra"
        assert "zebra" in ENGLISH.analyze(text).meaning.topic
