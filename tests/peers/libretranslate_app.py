"""LibreTranslate's own app, with a stand-in for its models, which are a download of hundreds of megabytes."""

import libretranslate.init
from argostranslate import translate
from libretranslate.main import main


class Backwards(translate.ITranslation):
    def __init__(self, source, target):
        self.from_lang, self.to_lang = source, target

    def hypotheses(self, input_text, num_hypotheses=4):
        return [translate.Hypothesis(" ".join(reversed(input_text.split())), 0)]


english, *others = languages = [translate.Language(code, code) for code in ("en", "de", "zt")]
english.translations_from = [Backwards(english, target) for target in others]
libretranslate.init.boot = lambda *options: None
translate.get_installed_languages = lambda: languages
main()
