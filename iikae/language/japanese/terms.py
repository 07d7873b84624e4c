"""Tokens to the words of the paper's method: no punctuation or fillers, and a compound is one word."""

import re
from collections.abc import Sequence

from sudachipy import Morpheme

from iikae.language.japanese.tokens import Token, starts_of
from iikae.language.sentence import CONTENT_MARK, Word

# A token's kind is one character, so that one regular expression finds all that depends on its neighbours:
#   n noun    s noun that takes する    # numeral    u counter    $ currency sign    < prefix    o お, ご    > suffix
#   v verb or adjective    x one that is an auxiliary after て    S する    L literal    w other content word
#   T て    t と    f other function word    e hesitation    k word that is a hesitation before a pause    , punctuation
KEPT = "L"
FUNCTION_KINDS = "Ttfo"
SILENT_KINDS = "e,"
_IN_CONTEXT = re.compile(
    r"""(?P<compound> [o<]* \$? \#+ u? >* | [o<]+ [nsuvxw] >* | [nsu] >+ )
      | (?P<auxiliary> (?<=T) x | (?<=s) S )
      | (?P<filler> (?<=e) t | k (?=[,e]) )""",
    re.VERBOSE,
)
_AUXILIARIES = re.compile(
    "居る|有る|おる|下さる|呉れる|貰う|頂く|上げる|仕舞う|おく|見る|行く|来る|欲しい|いらっしゃる"
)
_HESITANT = frozenset(("あの", "其の", "まあ"))
_HESITATIONS = frozenset(
    ("うーん", "うーむ", "ううむ", "あっ", "あ", "あー", "あのう", "ええと", "えー", "ええー", "えっ")
)
_COUNTED_PEOPLE = {"一人": "1人", "二人": "2人"}
_KINDS = {"接頭辞": "<", "接尾辞": ">", "代名詞": "n", "形状詞": "n", "動詞": "v", "形容詞": "v"}
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_LETTER = re.compile(r"(?![ぁぃぅぇぉっゃゅょァィゥェォッーゝゞ])[^\W_]")


def form_and_kind(morpheme: Morpheme) -> tuple[str, str]:
    form = "_".join(morpheme.normalized_form().split())
    major, minor, detail = morpheme.part_of_speech()[:3]
    if not form or major == "空白":
        return form, ","
    if major == "補助記号" or not _LETTER.search(form):
        # Sudachi tags Hangul and Thai as symbols, and some faces made of punctuation hold letters.
        is_word = morpheme.is_oov() and _LETTER.search(form)
        return form, "n" if is_word else "$" if form in "$¥€£₩" else "u" if form == "%" else ","
    if major in ("助詞", "助動詞", "接続詞") or minor == "助動詞語幹":
        return form, "T" if minor == "接続助詞" and form in ("て", "で") else "t" if form == "と" else "f"
    if major == "感動詞" and (minor == "フィラー" or morpheme.dictionary_form() in _HESITATIONS) and form != "あの":
        return form, "e"
    if form in _HESITANT:
        return form, "e" if major == "感動詞" and morpheme.dictionary_form() != form else "k"
    if minor == "数詞":
        return form, "#"
    if detail.startswith("助数詞"):
        return form, "u" if major == "名詞" else ">"
    if major == "名詞":
        return _COUNTED_PEOPLE.get(form, form), "s" if detail.startswith("サ変") else "n"
    if form == "御":
        return form, "o"
    if form == "為る":
        return form, "S"
    return form, "x" if _AUXILIARIES.fullmatch(form) else _KINDS.get(major, "w")


def terms_by_token(tokens: Sequence[Token]) -> list[str | None]:
    """A term at each word's first token, None at its others, and "" at a token that belongs to no word."""
    terms: list[str | None] = [token.term for token in tokens]
    for match in _IN_CONTEXT.finditer("".join([token.kind for token in tokens])):
        start, end = match.span()
        if match.lastgroup == "compound":
            form = "".join([token.form for token in tokens[start:end] if token.kind != "o"])
            terms[start:end] = [form + CONTENT_MARK] + [None] * (end - start - 1)
        else:
            terms[start] = tokens[start].form if match.lastgroup == "auxiliary" else ""
    return terms


def words_of(tokens: Sequence[Token]) -> list[Word]:
    words: list[Word] = []
    for term, token, start in zip(terms_by_token(tokens), tokens, starts_of(tokens), strict=False):
        if term:
            content = term.endswith(CONTENT_MARK)
            word = Word(token.surface, term[:-1] if content else term, content, start, token.senses)
        elif term is None:
            word = words.pop()
            senses = token.senses if token.form == word.form else ()
            word = word._replace(surface=word.surface + token.surface, senses=senses)
        else:
            continue
        counts = token.kind == "#" or token.form in _COUNTED_PEOPLE.values()
        if counts and word.number is None and (number := _NUMBER.match(token.form)):
            word = word._replace(number=number[0])
        words.append(word)
    return words
