"""Slots, frames, clauses, tidy and restarts in English. The rules' own examples run in test_rules.py."""

import pytest

from iikae.language import load_language

ENGLISH = load_language("en")


def says(input, candidate):
    return ENGLISH.difference(ENGLISH.analyze(input).meaning, ENGLISH.analyze(candidate).meaning) is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It costs $12.50 for two.", [("number", "$12.50", "12.5"), ("number", "two", "2")]),
        (
            "Come at 7:30 or at six in the evening.",
            [("time", "7:30", "7:30?"), ("time", "six in the evening", "18:00")],
        ),
        ("We shut at 12 am on the 3rd of June.", [("time", "12 am", "0:00"), ("time", "the 3rd of June", "3 june")]),
        ("Um, ask Blue Lantern Cafe.", [("name", "Blue Lantern Cafe", "blue lantern cafe")]),
        ("Goodbye {name}", [("placeholder", "{name}", "{name}")]),
        ("I need a large towel now.", [("phrase", "a large towel", "a large towel")]),
        ("Just one.", []),
    ],
)
def test_slots(text, expected):
    assert [(slot.kind, slot.text, slot.value) for slot in ENGLISH.analyze(text).slots] == expected


@pytest.mark.parametrize(
    ("one", "other", "shared"),
    [
        ("I'd like 3 tickets to Oslo.", "i want two tickets to Cape Verde", True),
        ("Where's the lab?", "uh where is my red suitcase", True),
        ("It costs $5.", "It costs 7 euros.", False),
        ("Is it at 7 pm?", "It is at 8 pm.", False),
        ("Green peppers.", "Black olives.", False),
    ],
)
def test_frames(one, other, shared):
    assert bool(set(ENGLISH.analyze(one).frames) & set(ENGLISH.analyze(other).frames)) == shared


@pytest.mark.parametrize(
    "pieces",
    [
        ["Okay,", " the total is $9,", " is that right?"],
        ["What is the fee", " and when is it due?"],
        ["Thank you very much,", " that is all."],
        ["Yes, please."],
        ["No, thank you,", " that is all."],
        ["Right, I need two."],
        ["If it hurts, call me."],
        ["It is open, isn't it?"],
    ],
)
def test_clauses_say_alone_what_they_say_together(pieces):
    text = "".join(pieces)
    assert [text[start:end] for start, end in ENGLISH.analyze(text).clauses] == pieces
    forms = [ENGLISH.trace(each).symbols for each in pieces]
    assert [symbol for form in forms for symbol in form] == ENGLISH.trace(text).symbols


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ok um so i i need a a room can you uh help", "Ok, I need a room. Can you help?"),
        ("sure thing it leaves on friday is that okay", "Sure thing, it leaves on Friday. Is that okay?"),
        ("can you can you send a con- confirmation", "Can you send a confirmation?"),
        ("Book it on Monday, I mean, on Friday.", "Book it on Friday."),
        ("could you please wait uh", "Could you please wait?"),
        ("Okay,", "Okay."),
        ("hmm.. it is sold out", "It is sold out."),
        ("i paid on friday but they are shut.", "I paid on Friday but they are shut."),
        ("who will you vote for for mayor", "Who will you vote for for mayor?"),
        ("we open at 9 a.m.", "We open at 9 a.m."),
        ("go to example.com/a", "Go to example.com/a"),
        ("she takes lithium er at night", "She takes lithium er at night."),
    ],
)
def test_tidy(text, expected):
    assert ENGLISH.tidy(text) == expected
    assert ENGLISH.tidy(expected) == expected


@pytest.mark.parametrize(
    "text", ["Save as", "Name:", "Yes that is right.", "I had had enough.", "Hmm.", "iPhone 12", ""]
)
def test_tidy_leaves_clean_text_alone(text):
    assert ENGLISH.tidy(text) == text


@pytest.mark.parametrize(
    ("spoken", "plain", "is_noise"),
    [
        ("I want to I want to pay.", "I want to pay.", True),
        ("Find me Find me a bus.", "Find me a bus.", True),
        ("Come in the morning in the morning.", "Come in the morning.", True),
        ("I need my presc prescription.", "I need my prescription.", True),
        ("Wh- where is it?", "Where is it?", True),
        ("Take 5 mg, sorry, 10 mg.", "Take 10 mg.", True),
        ("Who did no wait what did the bank charge you?", "What did the bank charge you?", True),
        ("Are there other other buses?", "Are there other buses?", True),
        ("What is the phone phone number?", "What is the phone number?", True),
        ("It takes 10 10 minutes.", "It takes 10 minutes.", True),
        ("Give the baby baby aspirin.", "Give the baby aspirin.", False),
        ("Is the oven on on Fridays?", "Is the oven on Fridays?", False),
        ("Pipes that leak leak slowly.", "Pipes that leak slowly.", False),
        ("An extra extra large one.", "An extra large one.", False),
        ("I want two two dollar stamps.", "I want two dollar stamps.", False),
        ("Type yes yes to confirm.", "Type yes to confirm.", False),
        ("Dial two two five.", "Dial two five.", False),
        ("Give her her insulin.", "Give her insulin.", False),
        ("Check in in May.", "Check in May.", False),
        ("When it fails it fails silently.", "When it fails silently.", False),
        ("The pills I take take an hour.", "The pills I take an hour.", False),
        ("Keep a copy of a copy of it.", "Keep a copy of it.", False),
        ("Turn left turn left.", "Turn left.", False),
        ("Take vitamin c capsules.", "Take vitamin capsules.", False),
        ("Pay two hundred, I mean three.", "Pay three.", False),
        ("Not Monday, sorry, Tuesday.", "Not Tuesday.", False),
        ("When I wrote 3 I meant 4.", "When I wrote 4.", False),
        ("Where does it hurt, sorry, when did the pain start?", "When did the pain start?", False),
    ],
)
def test_restarts_go_only_where_they_can_be_nothing_else(spoken, plain, is_noise):
    assert says(spoken, plain) == is_noise
    assert not says(plain, spoken)


@pytest.mark.parametrize(
    ("input", "candidate", "same"),
    [
        ("we eat at blue lantern", "We eat at Blue Lantern.", True),
        ("it is near sfo", "It is near SFO.", True),
        ("we saw the white house", "We saw the White House.", False),
        ("i love turkey", "I love Turkey.", False),
        ("call it support", "Call IT support.", False),
        ("Ask for Dr. Grey.", "Ask for Dr. Gray.", False),
        ("Rename colour to color.", "Rename color to colour.", False),
        ("&Print", "Print", False),
        ("It weighs six pounds.", "It weighs £6.", False),
    ],
)
def test_capitals_and_signs_count_where_they_may_tell_two_things_apart(input, candidate, same):
    assert says(input, candidate) == same


@pytest.mark.parametrize(("marked", "plain"), [("&Print", "Print"), ("_Print", "Print"), ("E&xit", "Exit")])
def test_an_access_key_leaves_the_word_but_must_agree(marked, plain):
    assert ENGLISH.analyze(marked).terms[-1:] == ENGLISH.analyze(plain).terms
    assert not says(marked, plain)
    assert not says(plain, marked)


@pytest.mark.parametrize(
    ("text", "expected"),
    [("Okay, please wait.", True), ("Let's go.", True), ("It is late.", False), ("Is it?", False), ("Can you?", None)],
)
def test_is_request(text, expected):
    assert ENGLISH.analyze(text).is_request is expected


@pytest.mark.parametrize(
    ("marked", "same"),
    [
        ("Yes, both of them have lifts.", True),
        ("We have the tickets. You can print them soon.", True),
        ("It runs at 4:10, 7:20 and 9:30.", True),
        ("Which gate does it leave from? Is it far?", True),
        ("I want Comedy movies.", True),
        ("There is a risk. I have a clot.", False),
        ("We want a van. We can drive home.", False),
        ("Yes, and no.", False),
        ("It appears. I have a rash.", False),
        ("Get the twins, a cake.", False),
        ("Call me. If it hurts, I will come.", False),
        ("Don't, stop the server.", False),
        ("I want chocolate, milk and eggs.", False),
        ("I called, so they would know.", False),
        ("Where is the Apple store?", False),
    ],
)
def test_a_bare_text_takes_marks_and_capitals_only_where_they_leave_one_reading(marked, same):
    bare = " ".join(word.strip(".,?") for word in marked.lower().split())
    assert says(bare, marked) == same


def test_a_text_with_marks_of_its_own_is_taken_as_marked():
    assert not says("It runs at 4:10 7:20 and 9:30.", "It runs at 4:10, 7:20 and 9:30.")
