"""The closed classes of English, for `english.py`."""


def _set(names: str) -> frozenset[str]:
    return frozenset(names.split())


# Subject, object, determiner, possessive and reflexive.
PRONOUNS = {
    forms.split()[0]: tuple(forms.split())
    for forms in (
        "i me my mine myself",
        "you you your yours yourself",
        "he him his his himself",
        "she her her hers herself",
        "we us our ours ourselves",
        "they them their theirs themselves",
    )
}
PLURAL_PERSONS = _set("we they")
# Pronouns are too common in translations, and too often absent from their sources, to be learned from a few pairs.
PERSONS = {
    form: person
    for person, forms in {
        "i": "私 僕 俺",
        "you": "貴方 あなた 君",
        "he": "彼",
        "she": "彼女",
        "we": "我々 私達 私たち 僕達 僕等",
        "they": "彼等 彼ら 彼女達 彼女等",
    }.items()
    for form in forms.split()
}
# The first rendering is the one that is written.
POINTING_WORDS = {"此の": ("this",), "其の": ("that", "the"), "あの": ("that",), "彼の": ("that",)}
POINTING_PRONOUNS = {"此れ": ("this",), "其れ": ("that",), "あれ": ("that",), "彼れ": ("that",)}

THIRD_PERSON = 1
AGREEMENT = {"i": 0, "he": THIRD_PERSON, "she": THIRD_PERSON, "you": 2, "we": 2, "they": 2}
CONJUGATIONS = [
    tuple(forms.split()) for forms in ("am is are", "'m 's 're", "was was were", "have has have", "do does do")
] + [("'ve", "'s", "'ve")]
MODALS = _set("can ca cannot could will wo 'll would 'd shall should may might must ought did had")
VERBS = MODALS | {form for forms in CONJUGATIONS for form in forms}
PAST_FORMS = _set(
    "ate became began bent bit blew bore bought broke brought built caught came chose cut dealt died drank drew drove "
    "fed fell felt flew forgave forgot fought found gave got grew heard held hid hit hung hurt kept knew laid lay led "
    "left lent let lied lost made meant met paid put quit ran rang read rode rose said sang sat saw sent set shook "
    "shot shut slept sold spent spoke stole stood struck stuck swam taught thought threw told took tore understood "
    "used went wept woke won wore wrote agreed"
)

PREPOSITIONS = _set("about after against as at before by for from in into of on over than to under until with without")
_DETERMINERS = _set("the this that these those my your his her its our their 's some any no every each another")
_QUESTION_WORDS = _set("what when where which who whom whose why how")
_CONJUNCTIONS = _set("and but or if because while though although")
FUNCTION_WORDS = (
    VERBS
    | PREPOSITIONS
    | _DETERMINERS
    | _QUESTION_WORDS
    | _CONJUNCTIONS
    | {form for forms in PRONOUNS.values() for form in forms}
    | _set("a an it be been being not n't please there so too very up out off down")
) - {"may"}
BEFORE_SUBJECT = VERBS | _QUESTION_WORDS | _CONJUNCTIONS | {"n't", "that"}
BEFORE_VERB = _set("always never often sometimes seldom also just still already once soon almost even ever")
AFTER_NOUN = _set(
    "ago old long tall high wide deep late later early earlier away ahead back left each apart only more now then "
    "today tonight tomorrow yesterday last next here there again yet well home please available straight"
)

# The kind of place that follows each word. Otherwise it is "word" after a word, and "open" after anything else.
SLOTS = {
    **dict.fromkeys(VERBS | {"to", "n't", "not", *PRONOUNS}, "verb"),
    **dict.fromkeys(PREPOSITIONS, "preposition"),
    **{preposition: preposition for preposition in ("at", "in", "on", "by", "to")},
    **dict.fromkeys(_DETERMINERS, "determiner"),
    **dict.fromkeys(("a", "an"), "a"),
    **dict.fromkeys(("what", "which", "how"), "question"),
    **dict.fromkeys(("am", "is", "are", "was", "were", "be", "been", "'m", "'re", "very", "so", "too"), "predicate"),
    **dict.fromkeys(("have", "has", "had"), "word"),
}
BEFORE_INFINITIVE = _set("like want wants wanted have has had need needs how where when what try tried able ought")
PARTICLES = _set("in on up out off down")
AFTER_VERB = _set("me you him us them it a an the my your his her")
OPENS_NOUN_PHRASE = ("a", "determiner")
# For each kind of place, the other kinds whose words fit it too...
ALSO_FITS = {
    "determiner": ("a", "modified"),
    "modifier": ("a", "determiner", "modified", "predicate"),
    "modified": ("a", "determiner", "word"),
    "open": ("word",),
    "preposition": ("at", "in", "on", "to", "open"),
    "word": ("open",),
}
# ...and those whose words may, for want of better evidence.
_BARE = ("open", "word", "preposition", "at", "in", "on", "to")
MAY_FIT = {
    **dict.fromkeys(_BARE, _BARE),
    "a": ("determiner", "modified"),
    "determiner": ("word", "modifier"),
    "predicate": ("open",),
    "word": ("preposition",),
}

SHOWS_NUMBER = _set("this that these those no another 's")
OTHER_NUMBER = {"is": "are", "are": "is", "was": "were", "were": "was"}
PLURALS = {
    **{noun: f"{noun}s" for noun in ("movie", "cookie", "headache")},
    **{noun: f"{noun}es" for noun in ("bus", "potato", "tomato")},
    **{noun: f"{noun.rstrip('fe')}ves" for noun in ("knife", "wife", "life", "loaf", "leaf", "shelf", "half")},
    "person": "people",
    "child": "children",
    "man": "men",
    "woman": "women",
    "foot": "feet",
    "tooth": "teeth",
    "mouse": "mice",
}
SINGULARS = {plural: singular for singular, plural in PLURALS.items()}
UNCHANGING = _set("yen won yuan baht percent sheep fish deer dozen kg g mg km m cm mm ml l")
