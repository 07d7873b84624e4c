import random

import pytest

from iikae.language.grammar import grammar_of, spelt_numbers
from iikae.language.grammar.base import Time, patched


def renumbered(code, text, old, new):
    grammar = grammar_of(code)
    mentions = [mention for mention in grammar.numbers(text) if mention.value == old]
    patches = grammar.renumber(text, mentions[0], new, True) if len(mentions) == 1 else None
    return patches and patched(text, patches)


def retimed(code, text, old, new):
    grammar = grammar_of(code)
    clocks = [clock for clock in grammar.clocks(text) if clock.time.may_be(Time.of(old))]
    patches = grammar.retime(text, clocks[0], Time.of(new)) if len(clocks) == 1 else None
    return patches and patched(text, patches)


@pytest.mark.parametrize(
    ("code", "text", "old", "new", "expected"),
    [
        ("en", "Two tickets, please.", "2", "4", "Four tickets, please."),
        ("en", "Two tickets, please.", "2", "1", "One ticket, please."),
        ("en", "One ticket to Nara, please.", "1", "2", "Two tickets to Nara, please."),
        ("en", "A table for three people.", "3", "1", "A table for one person."),
        ("en", "I came one week ago.", "1", "6", "I came six weeks ago."),
        ("en", "Lend me 1 box.", "1", "2", "Lend me 2 boxes."),
        ("en", "It is twenty-two dollars.", "22", "35", "It is 35 dollars."),
        ("en", "It is twenty-two dollars.", "2", "3", None),
        ("en", "It costs two hundred and five yen.", "205", "1", "It costs one yen."),
        ("en", "It cost 2 million yen.", "2000000", "3000000", "It cost 3,000,000 yen."),
        ("en", "It is 12.50 euros.", "12.5", "7", "It is 7 euros."),
        ("en", "It is 12.5 euros.", "5", "7", None),
        ("en", "It is $5.", "5", "1", "It is $1."),
        ("en", "I was born in 1980.", "1980", "2001", "I was born in 2001."),
        ("en", "It is on the second floor.", "2", "3", "It is on the third floor."),
        ("en", "It is on the 2nd floor.", "2", "21", "It is on the 21st floor."),
        ("en", "It is on the 2nd floor.", "2", "12", "It is on the 12th floor."),
        ("en", "I went twice.", "2", "3", "I went three times."),
        ("en", "I went three times.", "3", "1", "I went once."),
        ("en", "It is a five-minute walk.", "5", "8", "It is an eight-minute walk."),
        ("en", "One room is free.", "1", "2", None),
        ("en", "There are two boxes here.", "2", "1", None),
        ("en", "Two men in black came.", "2", "1", None),
        ("en", "Two of them are free.", "2", "1", None),
        ("en", "I want the best one.", "1", "2", None),
        ("en", "I bought two hats and wore both.", "2", "3", None),
        ("en", "It takes an hour.", "1", "2", None),
        ("de", "Zwei Karten, bitte.", "2", "5", "Fünf Karten, bitte."),
        ("de", "Zwei Karten, bitte.", "2", "25", "25 Karten, bitte."),
        ("de", "Zwei Karten, bitte.", "2", "1", None),
        ("de", "Eine Karte, bitte.", "1", "2", None),
        ("de", "Wir kommen zu dritt.", "3", "7", "Wir kommen zu siebt."),
        ("de", "Wir kommen zu dritt.", "3", "30", None),
        ("de", "Im dritten Stock.", "3", "4", "Im vierten Stock."),
        ("de", "Ich war zweimal dort.", "2", "3", "Ich war dreimal dort."),
        ("de", "Das macht 12 €.", "12", "7.25", "Das macht 7,25 €."),
        ("de", "Das macht 1.200 €.", "1200", "2500.75", "Das macht 2.500,75 €."),
        ("de", "Das macht 12 €.", "12", "25000", "Das macht 25.000 €."),
        ("de", "Version 3.2 ist da.", "3.2", "4.1", "Version 4.1 ist da."),
        ("de", "Das wiegt 1,250 kg.", "1250", "3", None),
        ("de-ch", "Das macht 12 Franken.", "12", "7.25", "Das macht 7.25 Franken."),
        ("ja", "切符を三枚ください。", "3", "21", "切符を二十一枚ください。"),
        ("ja", "切符を３枚ください。", "3", "1", "切符を１枚ください。"),
        ("ja", "二つください。", "2", "9", "九つください。"),
        ("ja", "二つください。", "2", "12", None),
        ("ja", "一緒に行きます。", "1", "2", None),
        ("ja", "2万円です。", "20000", "500", "500円です。"),
        ("ja", "2万円です。", "20000", "150000", "15万円です。"),
        ("zh", "我有三十五本书。", "35", "2", "我有2本书。"),
        ("zh", "我有三十五本书。", "5", "6", None),
        ("es", "Quiero 2 camas.", "2", "3", "Quiero 3 camas."),
        ("es", "Quiero 2 camas.", "2", "1", None),
        ("ru", "Мне нужно 2 билета.", "2", "4", None),
        ("ru", "Мне нужно 5 билетов.", "5", "105", "Мне нужно 105 билетов."),
        ("tr", "Saat 3'te gel.", "3", "6", None),
        (None, "Quiero 2 camas.", "2", "3", None),
        (None, "Son 2 euros.", "2", "3.5", None),
    ],
)
def test_numbers(code, text, old, new, expected):
    assert renumbered(code, text, old, new) == expected


@pytest.mark.parametrize(
    ("code", "text", "old", "new", "expected"),
    [
        ("en", "It leaves at 7:30.", "7:30?", "8:05?", "It leaves at 8:05."),
        ("en", "It leaves at 7 p.m.", "19:00", "9:15", "It leaves at 9:15 a.m."),
        ("en", "It leaves at 7 p.m.", "19:00", "9:00?", "It leaves at 9 o'clock."),
        ("en", "It leaves at 7PM sharp.", "19:00", "12:00", "It leaves at 12PM sharp."),
        ("en", "It leaves at seven o'clock.", "7:00?", "1:00?", "It leaves at one o'clock."),
        ("en", "It leaves at seven.", "7:00?", "19:00", "It leaves at 7 p.m."),
        ("en", "I got up at six.", "6:00?", "7:30?", "I got up at 7:30."),
        ("en", "It leaves at 19:30.", "19:30", "8:00", "It leaves at 8:00."),
        ("de", "Um 19 Uhr, bitte.", "19:00", "8:15", "Um 8:15 Uhr, bitte."),
        ("de", "Um 19.30 Uhr, bitte.", "19:30", "20:00", "Um 20.00 Uhr, bitte."),
        ("de", "Um sieben Uhr abends.", "19:00", "20:00", "Um 8 Uhr abends."),
        ("de", "Wir kommen um sieben.", "7:00?", "15:00", "Wir kommen um 15 Uhr."),
        ("de", "Um 19 Uhr 30.", "19:00", "20:00", None),
        ("de", "Um halb acht.", "7:30?", "8:30?", None),
        ("ja", "午後7時に来ます。", "19:00", "9:30", "午前9時半に来ます。"),
        ("ja", "七時に来ます。", "7:00?", "15:10", "午後三時十分に来ます。"),
        ("ja", "19時に来ます。", "19:00", "20:15", "20時15分に来ます。"),
        ("ja", "夜7時に来ます。", "19:00", "20:00", "夜8時に来ます。"),
        ("ja", "7時間かかります。", "7:00?", "8:00?", None),
        ("fr", "Il part à 19h30.", "19:30", "20:15", "Il part à 20h15."),
        ("es", "Sale a las 2:30.", "2:30?", "1:30?", None),
    ],
)
def test_times(code, text, old, new, expected):
    assert retimed(code, text, old, new) == expected


@pytest.mark.parametrize(
    ("text", "old", "new", "expected"),
    [
        ("He lost his key.", "he", "she", "She lost her key."),
        ("She lost her key.", "she", "i", "I lost my key."),
        ("I'm tired.", "i", "he", "He's tired."),
        ("Does he smoke?", "he", "i", "Do I smoke?"),
        ("I don't know.", "i", "she", "She doesn't know."),
        ("He always watches TV.", "he", "i", "I always watch TV."),
        ("I study at night.", "i", "she", "She studies at night."),
        ("I waited for her.", "she", "he", "I waited for him."),
        ("The bag is his.", "he", "i", "The bag is mine."),
        ("We sold our boat.", "we", "they", "They sold their boat."),
        ("I broke my leg.", "i", "he", "He broke his leg."),
        ("Tom gave her money.", "she", "he", None),
        ("He's gone.", "he", "i", None),
        ("I read the book.", "i", "he", None),
        ("He sings and dances.", "he", "i", None),
        ("He is a doctor.", "he", "they", None),
        ("He is a kind man.", "he", "she", None),
        ("He saw me.", "he", "i", None),
        ("It rained.", "he", "she", None),
    ],
)
def test_english_persons(text, old, new, expected):
    patches = grammar_of("en").change_person(text, old, new)
    assert (patches and patched(text, patches)) == expected


@pytest.mark.parametrize(
    ("code", "text"),
    [("en", "It costs twelve yen."), ("de", "Es kostet zwölf Euro."), ("ja", "十二円です。"), ("fr", "12 euros.")],
)
def test_a_number_that_is_written_reads_back(code, text):
    chance = random.Random(1)
    for _ in range(200):
        value = str(chance.randrange(2, 10 ** chance.randint(1, 4))) + chance.choice(["", "", ".5", ".75"])
        assert [mention.value for mention in grammar_of(code).numbers(renumbered(code, text, "12", value))] == [value]


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("en", "twenty-one seats, twice, in March", {21, 2, 3}),
        ("en", "A sixty-year-old on Fifth Avenue, for half an hour", {60, 5, 30}),
        ("de", "einundzwanzig Zweibettzimmer im dritten Stock", {21, 2, 3}),
        ("ja", "三十五本と2万円", {35, 20000}),
        ("es", "treinta y dos", {32}),
        ("fr", "quatre-vingt-dix-neuf", {99}),
    ],
)
def test_numbers_in_words_are_read(code, text, expected):
    assert expected <= spelt_numbers(text, code)
    assert spelt_numbers("7", code) == set()
    assert spelt_numbers(text, "fi") is None
