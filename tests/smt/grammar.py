"""A small English-Spanish grammar, with words whose translation only the context can settle."""

import random

from iikae.entries import Entry, Translation

SUBJECTS = {"Ana": "Ana", "Luis": "Luis", "nobody": "nadie", "someone": "alguien", "she": "ella", "he": "él"}
VERBS = {"sees": "ve", "paints": "pinta", "wants": "quiere", "finds": "encuentra", "draws": "dibuja", "buys": "compra"}
NOUNS = {"house": "casa", "table": "mesa", "door": "puerta", "chair": "silla", "box": "caja", "cup": "taza"}
ADJECTIVES = {"red": "roja", "old": "vieja", "new": "nueva", "white": "blanca", "small": "pequeña", "black": "negra"}
TIMES = {"today": "hoy", "now": "ahora", "again": "otra vez", "here": "aquí", "too": "también"}
# A "plant" grows or is a factory, as the far end of the sentence decides.
TOPICS = {
    "planta": {"gardeners": "jardineros", "botanists": "botánicos"},
    "fábrica": {"engineers": "ingenieros", "workers": "obreros"},
}


def pair(chance):
    """English words with their tags, and the Spanish words."""

    def pick(words):
        return chance.choice(list(words.items()))

    subject, verb, noun, adjective, time = map(pick, (SUBJECTS, VERBS, NOUNS, ADJECTIVES, TIMES))
    kind, ending = chance.random(), [(pick(TIMES), "ADV") for _ in range(chance.randrange(2))]
    noun_tag = "N"
    if kind < 0.3:
        sense = chance.choice(list(TOPICS))
        noun = ("plant", sense)
        ending = [(time, "ADV"), (("with", "con"), "P"), (("two", "dos"), "NUM"), (pick(TOPICS[sense]), "N")]
    elif kind < 0.45:  # Here only the tag tells.
        noun, noun_tag = chance.choice([(("letter", "carta"), "N/MAIL"), (("letter", "letra"), "N/SIGN")])
    english = [(subject, "NP"), (verb, "(S\\NP)/NP"), (("the", "la"), "NP/N"), (noun, noun_tag), *ending]
    spanish = [words for (_, words), _ in english]
    if chance.random() < 0.7:
        english.insert(3, (adjective, "N/N"))
        spanish.insert(4, adjective[1])
    return [(word, tag) for (word, _), tag in english], spanish


def entries(count, seed, tagged=False):
    chance, made = random.Random(seed), []
    for line in range(1, count + 1):
        english, spanish = pair(chance)
        source, target = " ".join(word for word, _ in english) + ".", " ".join(spanish) + "."
        if tagged:
            source = " ".join(f"{word}|{tag}" for word, tag in english) + " .|."
        translation = Translation(target[0].upper() + target[1:], "es")
        made.append(Entry(source[0].upper() + source[1:], (translation,), (), "grammar", line))
    return made


def write_table(path, rows):
    path.write_text("en\tes\n" + "".join(f"{row.text}\t{row.translations[0].text}\n" for row in rows), "utf-8")
    return path
