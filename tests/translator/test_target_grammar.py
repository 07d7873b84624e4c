import pytest

from iikae.translator.ebmt.english import English
from iikae.translator.ebmt.target import Target, Text, Unadaptable


def changed(change, translation, old, new):
    text = Text(translation)
    try:
        return text.patched(change(text, old, new))
    except Unadaptable:
        return None


@pytest.mark.parametrize(
    ("translation", "old", "new", "expected"),
    [
        ("Two tickets, please.", "2", "4", "Four tickets, please."),
        ("Two tickets, please.", "2", "1", "One ticket, please."),
        ("One ticket to Nara, please.", "1", "2", "Two tickets to Nara, please."),
        ("There are two boxes here.", "2", "1", "There is one box here."),
        ("A table for three people.", "3", "1", "A table for one person."),
        ("I came one week ago.", "1", "6", "I came six weeks ago."),
        ("It is twenty-two dollars.", "22", "35", "It is 35 dollars."),
        ("It is twenty-two dollars.", "2", "3", None),
        ("It is two hundred and five yen.", "205", "1", "It is one yen."),
        ("It cost 2 million yen.", "2000000", "3000000", "It cost 3,000,000 yen."),
        ("It is 12.50 euros.", "12.5", "7", "It is 7 euros."),
        ("It is 12.5 euros.", "5", "7", None),
        ("I was born in 1980.", "1980", "2001", "I was born in 2001."),
        ("It is on the second floor.", "2", "3", "It is on the third floor."),
        ("It is on the 2nd floor.", "2", "21", "It is on the 21st floor."),
        ("I went twice.", "2", "3", "I went three times."),
        ("It leaves at 7:30.", "30", "5", "It leaves at 7:05."),
        ("It leaves at 7 p.m.", "7", "19", None),
        ("It leaves at seven o'clock.", "7", "1", "It leaves at one o'clock."),
        ("It is a five-minute walk.", "5", "8", "It is an eight-minute walk."),
        ("May I stay five nights?", "5", "6", "May I stay six nights?"),
        ("One room is free.", "1", "2", None),
        ("Two of them are free.", "2", "1", None),
        ("I want the best one.", "1", "2", None),
        ("It takes an hour.", "1", "2", None),
        ("2 nights for 2 people", "2", "3", None),
    ],
)
def test_english_numbers(translation, old, new, expected):
    assert changed(English().renumber, translation, old, new) == expected


@pytest.mark.parametrize(
    ("translation", "old", "new", "expected"),
    [
        ("He lost his key.", "he", "she", "She lost her key."),
        ("She lost her key.", "she", "i", "I lost my key."),
        ("I'm tired.", "i", "he", "He's tired."),
        ("Does he smoke?", "he", "you", "Do you smoke?"),
        ("I don't know.", "i", "she", "She doesn't know."),
        ("He always watches TV.", "he", "i", "I always watch TV."),
        ("I waited for her.", "she", "he", "I waited for him."),
        ("The bag is his.", "he", "i", "The bag is mine."),
        ("I gave her money.", "she", "he", None),
        ("He's gone.", "he", "i", None),
        ("He sings and dances.", "he", "i", None),
        ("He is a doctor.", "he", "they", None),
        ("He saw me.", "he", "i", None),
        ("It rained.", "he", "she", None),
    ],
)
def test_english_pronouns(translation, old, new, expected):
    assert changed(English().change_person, translation, old, new) == expected


@pytest.mark.parametrize(
    ("language", "translation", "old", "new", "expected"),
    [
        ("zh", "我有三十五本书。", "35", "1", "我有1本书。"),
        ("zh", "我有三十五本书。", "5", "6", None),
        ("ja", "2万円です。", "20000", "500", "500円です。"),
        ("es", "Quiero 2 camas.", "2", "3", "Quiero 3 camas."),
        ("es", "Quiero 2 camas.", "2", "1", None),
    ],
)
def test_numbers_in_other_languages(language, translation, old, new, expected):
    assert changed(Target(language).renumber, translation, old, new) == expected
