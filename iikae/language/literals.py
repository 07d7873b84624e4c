"""Stretches of a text that must match character for character, apart from width."""

import re
from itertools import count
from typing import NamedTuple

from iikae.language.placeholders import PLACEHOLDER

LITERAL = "="  # Opens a literal's symbol.

_NARROW = {**{wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}, **str.maketrans("　￠￡￥￦｢｣", " ¢£¥₩「」")}
_WIDE = re.compile("[　！-￦]")
# Most texts have none of these, and one search for them costs a tenth of the search below.
_SIGN = re.compile(
    r"""[%\[{"“„«「『`‘@/\\_0-9A-Z'.-]
        (?: (?<=[^A-Z'.-]) | (?<=[a-z][A-Z]) | (?<=\.)\w | (?<=['-])(?<![A-Za-z].) )""",
    re.VERBOSE,
)
_LITERALS = re.compile(
    rf"""(?P<quote> (?<![0-9])"[^"\n]+" | “[^“”\n]+” | „[^„“”\n]+[“”] | «[^«»\n]+» | 「[^「」]+」 | 『[^『』]+』
           | `[^`\n]+` | (?<![\wÀ-ɏ])['‘](?:[^\s'‘’](?:[^'‘’\n]|(?<=\w)['’](?=\w))*?)['’](?![\wÀ-ɏ]) )
      | (?P<placeholder> (?u:{PLACEHOLDER.pattern}) )
      | (?<![\wÀ-ɏ]) (?:
          (?P<address> (?:[a-z]{{2,10}}://|www\.)[!-~]*[\w/=]
           | \w[\w.+-]{{0,63}}@\w[\w.-]*\w
           | (?<![/.~])(?:~?/|\.\.?/|[A-Za-z]:\\)[\w.][\w./\\-]*(?<!\.)    # Paths
           | [A-Za-z][\w-]{{1,63}}(?:\.[a-z][a-z0-9]{{1,4}})+(?![\wÀ-ɏ]) )  # report.pdf, example.com
        | (?P<code> (?: [A-Za-z]+-?[0-9] | [0-9]+[A-Za-z]+[0-9] | [A-Za-z0-9]*_ | [a-z]{{2,}}[A-Z] )
                    \w*(?:[.-]\w*[0-9]\w*)*                                 # A380, v1.10, user_id, getName
           | (?<!-)--?[A-Za-z][\w-]*                                        # Options
           | (?<![.,:])[0-9]+(?:\.[0-9]+){{2,}}                             # 1.2.10
           | (?<![.,:/-])0[0-9]+(?:-[0-9]+)*(?![:.,/][0-9]|[0-9])(?<=[0-9-]{{3}}) ) )  # 007, 03-1234-5678
      | (?P<unit> (?: (?<=[0-9]) | (?<=[0-9]\ )(?!I\b|[A-Z][a-z]{{2}}|(?:Is|It|In|On|At|Do|So|No|We|He|My|If|OK)\b) )
           (?![AP]M\b|ST\b|ND\b|RD\b|TH\b) [a-zµμ]?[A-ZΩ][A-Za-z]{{0,3}}(?![\wÀ-ɏ]) )  # MW is not mW
    """,
    re.VERBOSE | re.ASCII,
)
_POSITIONAL = re.compile(r"%[^(\d$]|%\d+[^\d$]|\{(?:[:!].*)?\}")


class Literal(NamedTuple):
    kind: str  # "quote", "placeholder", "address", "code" or "unit".
    start: int
    end: int
    symbol: str


def narrow(text: str) -> str:
    """One character for one, so that spans hold."""
    return text.translate(_NARROW) if not text.isascii() and _WIDE.search(text) else text


def literal_symbol(text: str) -> str:
    return LITERAL + re.sub(r"\s", "␣", text)


def find_literals(text: str) -> list[Literal]:
    """In order. Values fill `%s` and `{}` from left to right, so where there are several, each gets its number."""
    text = narrow(text)
    if not _SIGN.search(text):
        return []
    literals = []
    numbers = count(1)
    numbered = len(_positional(text)) > 1
    for found in _LITERALS.finditer(text):
        kind, written = found.lastgroup or "", found[0]
        symbol = literal_symbol(f'"{written[1:-1].replace("’", chr(39))}"' if kind == "quote" else written)
        if numbered:
            symbol += "".join(f"#{next(numbers)}" for _ in _positional(written))
        literals.append(Literal(kind, *found.span(), symbol))
    return literals


def _positional(text: str) -> list[str]:
    return list(filter(_POSITIONAL.match, PLACEHOLDER.findall(text))) if "%" in text or "{" in text else []
