import pytest

from iikae.translator import Task
from iikae.translator.flaws import flaws


@pytest.mark.parametrize(
    ("languages", "source", "translation", "flaw"),
    [
        ("en de", "is there a sauna", "The rooms were tidy and the view was lovely.", "untranslated"),
        ("en de", "Sounds lovely.", "Sounds lovely.", "untranslated"),
        ("en de", "is there a sauna nearby", "a very calm spot with a big old garden", "untranslated"),
        ("fr de", "Je voudrais une table pour ce soir.", "Ich möchte une table pour ce soir.", "untranslated"),
        ("ja en", "傘を忘れました。", "I forgot my 傘.", "untranslated"),
        ("ru en", "Где вокзал?", "Where is the вокзал?", "untranslated"),
        ("en de", "We walked along the river for long.", "Wir gingen und gingen und gingen und gingen.", "loops"),
        ("en ja", "Please wait over there for a moment.", "あそこで待って待って待って待って待って待って。", "loops"),
        ("en de", "Yes.", "Ja, das Haus liegt ruhig und das Essen war gut.", "too long"),
        ("en de", "Could you tell me when the last ferry leaves the island?", "Wann?", "too short"),
        ("en de", "The key is lost. The door is locked too.", "Der Schlüssel ist weg.", "sentence is lost"),
        ("en de", "Take 40 drops.", "Nehmen Sie Tropfen.", "40 is lost"),
        ("en de", "Take 3 drops.", "Nehmen Sie die Tropfen.", "3 is lost"),
        ("en de", "Take 3 drops.", "Nehmen Sie 8 Tropfen.", "3 is lost"),
        ("en de", "Take three drops.", "Nehmen Sie zwei Tropfen.", "3 is lost"),
        ("ja en", "切手を三枚ください。", "Two stamps, please.", "3 is lost"),
        ("ja en", "3万円です。", "It is 3 yen.", "30000 is lost"),
        ("en de", "I like it.", "...", "no words"),
        ("en de", "I like it.", "Ich <unk> es.", "<unk>"),
        ("en de", "I love it.", "Ich ich ich liebe es.", "loops"),
        ("en ja", "Where is the exit?", "出口はthe exitどこですか", "untranslated"),
        ("en ja", "Where is the exit?", "Wo ist der Ausgang?", "untranslated"),
        ("en de", "Saved {name}.", "Gespeichert.", "{name} is lost"),
    ],
)
def test_a_flaw_is_found(languages, source, translation, flaw):
    assert any(flaw in found for found in flaws(source, translation, Task(*languages.split())))


@pytest.mark.parametrize(
    ("languages", "source", "translation"),
    [
        ("en de", "Okay.", "Okay."),
        ("en de", "Hi.", "Guten Tag."),
        ("en de", "Is Lord of the Flies on tonight?", "Läuft heute Lord of the Flies?"),
        ("en de", 'Type "where are you" there.', "Tippen Sie dort „where are you“."),
        ("en de", "Come at 9 pm with $1,250.50.", "Kommen Sie um 21 Uhr mit 1.250,50 $."),
        ("en de", "Take 3 drops.", "Nehmen Sie drei Tropfen."),
        ("en de", "Call 555-0142.", "Rufen Sie 5550142 an."),
        ("en de", "It is late. We are closing.", "Es ist schon spät, wir schließen."),
        ("ja en", "３月に２万円払いました。", "I paid 20,000 yen in March."),
        ("ja zh", "東京に行きます。", "我去東京。"),
        ("en ja", "Thank you very much.", "ありがとうございます。"),
        ("en de", "Put %s into %s", "In %2$s kommt %1$s"),
        ("en fi", "Take 3 drops.", "Ota kolme tippaa."),
    ],
)
def test_a_sound_translation_has_none(languages, source, translation):
    assert flaws(source, translation, Task(*languages.split())) == []
