import pytest

from iikae.language import load_language
from iikae.stores import open_store
from iikae.translator import Task
from iikae.translator.adaptation import Adaptation, Adapter

GERMAN = [
    ("Vienna is lovely.", "Wien ist schön."),
    ("We flew to Vienna.", "Wir sind nach Wien geflogen."),
    ("She lives in Vienna.", "Sie wohnt in Wien."),
    ("Kassel is far.", "Kassel ist weit."),
    ("He works in Kassel.", "Er arbeitet in Kassel."),
    ("The table is free.", "Der Tisch ist frei."),
    ("I booked a table.", "Ich habe einen Tisch gebucht."),
    ("We need a spoon.", "Wir brauchen einen Löffel."),
    ("The spoon fell.", "Der Löffel fiel."),
    ("We need a fork.", "Wir brauchen eine Gabel."),
    ("The fork fell.", "Die Gabel fiel."),
    ("Bring a chair.", "Bringen Sie einen Stuhl."),
    ("The chair broke.", "Der Stuhl zerbrach."),
]


def request(stored, translation, text, lang):
    """With the slots of each kind paired in order, and a noun phrase only where nothing else differs."""
    ours, theirs = (load_language(lang).analyze(each).slots for each in (text, stored))
    for phrases in (False, True):
        sides = [[slot for slot in side if (slot.kind == "phrase") == phrases] for side in (ours, theirs)]
        if changes := [(new, old) for new, old in zip(*sides, strict=True) if new.value != old.value]:
            return Adaptation(stored, translation, changes)
    raise AssertionError("no slot differs")


@pytest.fixture
def adapt(corpus):
    def adapted(stored, translation, text, lang="en", to="de", rows=GERMAN):
        with open_store(corpus(*rows, (stored, translation), lang=lang, to=to)) as store:
            return Adapter(store, Task(lang, to)).adapt([request(stored, translation, text, lang)])[0]

    return adapted


@pytest.mark.parametrize(
    ("stored", "translation", "text", "expected"),
    [
        ("It costs $12.", "Es kostet 12 $.", "It costs $4.50.", "Es kostet 4,50 $."),
        ("It costs $12.", "Es kostet 12 $.", "It costs five dollars.", "Es kostet 5 $."),
        ("It costs $12.", "Es kostet 12 $.", "It costs €5.", None),
        ("It is 5 miles away.", "Es ist 8 km entfernt.", "It is 6 miles away.", None),
        ("2 beds for 3 nights.", "2 Betten für 3 Nächte.", "3 beds for 2 nights.", "3 Betten für 2 Nächte."),
        ("2 beds for 2 nights.", "2 Betten für zwei Nächte.", "3 beds for 2 nights.", None),
        ("For six.", "Für sechs Personen.", "For four.", None),
        ("Take the first exit.", "Nimm die erste Ausfahrt.", "Take the 3rd exit.", "Nimm die dritte Ausfahrt."),
        ("Call 030-1234.", "Ruf 030-1234 an.", "Call 040-0077.", "Ruf 040-0077 an."),
        ("It opens at 7 pm.", "Es öffnet um 19 Uhr.", "It opens at 9:30 am.", "Es öffnet um 9:30 Uhr."),
        ("It opens at 7 pm.", "Es öffnet um 7 Uhr abends.", "It opens at 9 am.", None),
        ("It opens at 7:30.", "Es öffnet um 7:30 Uhr abends.", "It opens at 9:30.", None),
        ("It opens at 7:30.", "Es öffnet um 19:30 Uhr.", "It opens at 9:15.", "Es öffnet um 9:15 Uhr."),
        ("Come on Monday.", "Komm am Montag.", "Come on Friday.", "Komm am Freitag."),
        ("Come on May 3rd.", "Komm am 3. Mai.", "Come on the 1st of July.", "Komm am 1. Juli."),
        ("Come today.", "Komm heute.", "Come tomorrow.", "Komm morgen."),
        ("Come tomorrow.", "Komm morgen früh.", "Come today.", None),
        ("Delete {file}?", "{file} löschen?", "Delete {name}?", "{name} löschen?"),
        ("Delete {file}?", "Datei löschen?", "Delete {name}?", None),
        ("I am Anna.", "Ich bin Anna.", "I am Priya Nair.", "Ich bin Priya Nair."),
        ("Mary is a teacher.", "Mary ist Lehrerin.", "Priya Nair is a teacher.", None),
        ("I know Anna, a teacher.", "Ich kenne Anna, eine Lehrerin.", "I know Omar, a teacher.", None),
        ("I met my friend Anna.", "Ich traf meine Freundin Anna.", "I met my friend Omar.", None),
        ("Hello, dear Anna.", "Hallo, liebe Anna.", "Hello, dear Omar.", None),
        ("My name is Anna.", "Mein Name ist Anna.", "My name is Omar.", "Mein Name ist Omar."),
        ("I am Anna.", "Ich bin Anne.", "I am Priya Nair.", None),
        ("We are in Kassel.", "Wir sind in Kassel.", "We are in Tulsa.", "Wir sind in Tulsa."),
        ("We are in Kassel.", "Wir sind in Kassel.", "We are in Vienna.", "Wir sind in Wien."),
        ("We are in Kassel.", "Wir sind in Kassel.", "We are in Switzerland.", None),
        ("We are in Kassel.", "Wir sind in Kassel.", "We are in Warsaw.", None),
        ("We eat at Luigi.", "Wir essen im Luigi.", "We eat at Akira.", None),
        ("Kassel.", "In Kassel.", "Priya Nair.", None),
        ("Kassel.", "Kassel.", "Thnaks.", None),
        ("I want Nutella.", "Ich will Nutella.", "I want Extra Cheese.", None),
        ("Go to Elm Street.", "Geh nach Elm Street.", "Go to Main Street.", "Geh nach Main Street."),
        ("I see a table.", "Ich sehe einen Tisch.", "I see a chair.", "Ich sehe einen Stuhl."),
        ("I see a table.", "Ich sehe einen Tisch.", "I see a lamp.", None),
        ("I see a table.", "Ich sehe einen Tisch.", "I see the chair.", None),
        ("I see a table.", "Ich sehe einen Tisch.", "I see a fork.", None),
    ],
)
def test_english_into_german(adapt, stored, translation, text, expected):
    assert adapt(stored, translation, text) == expected


@pytest.mark.parametrize(
    ("to", "stored", "translation", "text", "expected"),
    [
        ("ja", "Come at 7 pm.", "午後7時に来て。", "Come at 9:30 am.", "午前9時半に来て。"),
        ("ja", "Come on Monday.", "月曜日に来て。", "Come on Friday.", "金曜日に来て。"),
        ("ja", "Come on May 3rd.", "5月3日に来て。", "Come on July 15th.", "7月15日に来て。"),
        ("fr", "Today Anna is happy.", "Aujourd'hui Anna est contente.", "Today Omar is happy.", None),
        ("fr", "It is for Anna.", "C'est pour Anna.", "It is for Omar.", "C'est pour Omar."),
        ("pt", "Come on Saturday.", "Venha no sábado.", "Come on Monday.", None),
        ("es", "Come at 7:30 pm.", "Ven a las 7:30 de la tarde.", "Come at 9:30 am.", None),
        ("fr", "Come at 7:30 pm.", "Viens à 19h30.", "Come at 8:15 pm.", "Viens à 20h15."),
    ],
)
def test_english_into_other_languages(adapt, to, stored, translation, text, expected):
    assert adapt(stored, translation, text, to=to, rows=[]) == expected
