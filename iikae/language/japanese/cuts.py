"""Where a text can be cut: into sentences, and a sentence into clauses that could each be translated alone."""

import re
from itertools import pairwise

from iikae.language.japanese.tokens import Token, begins_phrase, starts_of

_STOP_INSIDE = re.compile(r"[。｡！？!?\n][^。｡！？!?\s]|[。｡！？!?\n]\s+\S")
_BOUNDARY = re.compile(r"[「『（(]|[」』）)]|[。｡！？!?\n][。｡！？!?\s]*")
_CONTINUES = re.compile(r"って|と(?:言|い[うっいわ]|思|おも|聞|書|尋)|[A-Za-z0-9_]+=")
_LINK = re.compile(
    r"""(?: ^\s*(?P<answer>はい|いいえ|いえ|うん|ううん|ええ|そうですね|ありがとうございます|(?:わ|分)かりました)[、,，]
            (?!\s*(?:もう)?(?:いい|良い|結構|けっこう|大丈夫)(?:です|だ|よ|。|$))  # Alone, these may accept or decline.
          | (?: (?<=[すんただるい])が | け(?:れ)?ども? | (?<=[すんただるい])(?:から|し) | まして | ため )[、,，]
          | (?P<reason>[のん]で)[、,，]? )\s*(?=\w)""",
    re.VERBOSE,
)
# A quotation, a denial or a question about the reason takes in the clauses before it.
_REACHES_BACK = re.compile(
    r"と(?:言|い[うっいわ]|聞|書)|って(?:言|聞)|[わ訳]け?(?:で|じゃ)|[のん](?:では|じゃ)な|[（(）)]"
)
_SPEAKER = ("私", "僕", "俺", "私達", "我々")


def sentences(text: str) -> list[str]:
    """At stops outside brackets and quotations."""
    if not _STOP_INSIDE.search(text):
        return [text]
    pieces = []
    start = depth = 0
    for match in _BOUNDARY.finditer(text):
        mark, end = match[0][0], match.end()
        if mark in "「『（(":
            depth += 1
        elif mark in "」』）)":
            depth = max(depth - 1, 0)
        elif not depth and end < len(text) and text[start : match.start()].strip() and not _CONTINUES.match(text, end):
            pieces.append(text[start:end])
            start = end
    return [*pieces, text[start:]]


def may_have_clauses(text: str) -> bool:
    return _LINK.search(text) is not None


def clause_starts(text: str, tokens: list[Token]) -> list[int]:
    """After a leading answer, and after a reason or a contrast."""
    places = {start: place for place, start in enumerate(starts_of(tokens))}
    final = next((token for token in reversed(tokens) if token.tag[0] not in ("補助記号", "空白")), None)
    if final is None:
        return []
    starts, first = [], 0
    reach = max((found.start() for found in _REACHES_BACK.finditer(text)), default=0)
    for found in _LINK.finditer(text):
        link, following = places.get(found.start()), places.get(found.end())
        if following is None or not begins_phrase(tokens[following]):
            continue
        if (
            found["answer"]
            or (
                link
                and final.tag[0] != "名詞"  # The clause may describe that noun.
                and _is_link(tokens[link - 1], tokens[link], tokens[following])
                and reach < found.end()
                and not _lends_its_topic(tokens[first:link], tokens[following:])
            )
        ):
            starts.append(found.end())
            first = following
    return starts


def _is_link(before: Token, link: Token, following: Token) -> bool:
    if link.surface == "まし":
        return True
    if before.tag[0] not in ("動詞", "形容詞", "助動詞"):
        return False
    if link.tag[1] == "準体助詞":  # 安いのでいい is also "a cheap one will do".
        return following.form not in (
            "良い",
            "宜しい",
            "構う",
            "結構",
            "大丈夫",
            "十分",
            "有る",
            "御",
            "御願い",
            "無い",
        )
    return link.tag[1] == "接続助詞" or link.surface in ("ため", "ので", "んで")


def _lends_its_topic(clause: list[Token], rest: list[Token]) -> bool:
    """In 娘は小さいので泳げません, the second clause alone would be about the speaker."""
    topics = [before for before, token in pairwise(clause) if token.surface == "は"]
    if all(topic.form in _SPEAKER or topic.tag[0] == "助詞" or topic.tag[2] == "副詞可能" for topic in topics):
        return False
    return not any(token.surface in ("は", "が", "を") or token.form in ("下さる", "願う") for token in rest)
