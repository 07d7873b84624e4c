"""Runs in Weblate's own Python, with no database: answers the JSON questions on standard input with Weblate's clients.

A question has `service`, `settings` and, for a translation, `source`, `target`, `forms` and `flags`.
"""

import json
import sys
import tempfile


def set_up(data_folder):
    import django
    from django.conf import settings
    from weblate import settings_example

    memory = {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}
    example = {name: value for name, value in vars(settings_example).items() if name.isupper()}
    changes = {"DATA_DIR": data_folder, "SECRET_KEY": "test", "SITE_DOMAIN": "localhost", "LOGGING": {"version": 1}}
    without_servers = {"CACHES": {"default": memory, "avatar": memory}, "DATABASES": {}}
    settings.configure(**example | changes | without_servers)
    django.setup()


def language(code):
    from weblate.lang.models import Language, Plural

    made = Language(id=hash(code) % 10_000, code=code)
    number, formula = (1, "0") if code == "ja" else (2, "n != 1")
    made.__dict__["plural"] = Plural(language=made, number=number, formula=formula)
    return made


def unit(source, target, forms, flags):
    from weblate.checks.flags import Flags
    from weblate.trans.models import Component, Project, Translation, Unit
    from weblate.trans.util import join_plural

    source, target = language(source), language(target)
    component = Component(id=1, project=Project(id=1, slug="p"), slug="c", source_language=source, file_format="po")
    translation = Translation(id=1, component=component, language=target, plural=target.plural)
    made = Unit(id=1, translation=translation, source=join_plural(forms), id_hash=1, position=1)
    made.source_unit = made
    made.__dict__["all_flags"] = Flags(flags)
    return made


def answer(service, settings, **asked):
    from django.core.cache import cache
    from weblate.machinery.base import MachineTranslationError
    from weblate.machinery.models import MACHINERY, validate_service_configuration

    cache.clear()
    if not asked:
        return validate_service_configuration(service, settings)[2]
    try:
        suggestions = MACHINERY[service](settings).translate(unit(**asked))
    except MachineTranslationError as error:
        return {"error": str(error)}
    return [[[each["text"], each["quality"]] for each in form] for form in suggestions]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        set_up(folder)
        for line in sys.stdin:
            print(json.dumps(answer(**json.loads(line))), flush=True)
