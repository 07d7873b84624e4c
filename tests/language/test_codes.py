import pytest

from iikae.language import codes


@pytest.mark.parametrize(
    ("written", "normal"),
    [
        *[(code, "ja") for code in ("JA", " ja_JP", "jpn", "JP", "ja-Jpan")],
        *[(code, "zh") for code in ("zh-CN", "zh-Hans", "zh-Hans-CN", "zh-CHS")],
        ("zh-Hant", "zh-hant"),
        ("zh-Hant-CN", "zh-hant"),
        ("zh-Hant-TW", "zh-tw"),
        ("zh-Hans-TW", "zh-hans-tw"),
        ("en_GB", "en-gb"),
        ("pt-BR", "pt-br"),
        ("sr@latin", "sr-latn"),
        ("ca-valencia", "ca-valencia"),
        ("Not a code", "not a code"),
    ],
)
def test_normal_form(written, normal):
    assert codes.normalise(written) == normal == codes.normalise(normal)


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("en", "en-GB", True),
        ("zh-TW", "zh-Hant", True),
        ("zh", "zh-Hans", True),
        ("deu", "de-AT", True),
        ("zh", "zh-Hant", False),
        ("zh", "zh-TW", False),
        ("zh-HK", "zh-Hans", False),
        ("sr", "sr-Latn", False),
        ("en-US", "en-GB", False),
        ("pt-BR", "pt-PT", False),
        ("en", "enm", False),
    ],
)
def test_one_script_or_region_never_covers_another(first, second, expected):
    assert codes.covers(first, second) == codes.covers(second, first) == expected


@pytest.mark.parametrize(
    ("label", "code"),
    [
        ("ja_JP", "ja"),
        ("Japanese", "ja"),
        ("英語", "en"),
        ("English (US)", "en"),
        ("British English", "en-gb"),
        ("Chinese (Traditional)", "zh-hant"),
        ("中国語（繁体字）", "zh-hant"),
        ("Simplified Chinese", "zh"),
        ("Portuguese (Brazil)", "pt-br"),
        ("Greek", "el"),
        ("Deutsch", "de"),
        *[(word, None) for word in ("new", "man", "xx", "notes", "")],
    ],
)
def test_labels(label, code):
    assert codes.named_language(label) == code


def test_scripts_and_names():
    assert [codes.script(code) for code in ("ja", "zh", "zh-HK", "ru", "qqq")] == ["Jpan", "Hans", "Hant", "Cyrl", ""]
    assert [codes.is_spaced(code) for code in ("th", "zh-tw", "ko", "qqq")] == [False, False, True, True]
    assert [codes.english_name(code) for code in ("de", "zh-TW", "qqq")] == ["German", "Chinese (TW)", "qqq"]
    texts = ("Hello", "Wi-Fiです", "你好", "Привет")
    assert {code: [text for text in texts if codes.could_be(code, text)] for code in ("en", "ja", "zh", "ru")} == {
        "en": ["Hello"],
        "ja": ["Wi-Fiです", "你好"],
        "zh": ["你好"],
        "ru": ["Привет"],
    }
