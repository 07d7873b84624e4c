"""Spanish and French, of which only the words for numbers are known."""

import re
from itertools import accumulate

from iikae.language.codes import primary
from iikae.language.grammar.base import Grammar

# Words in a row count up from its first value, by its step. A slash parts the spellings of one number.
_ROWS = {
    "es": [
        (0, 1, "cero un/uno/una dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince"),
        (16, 1, "dieciséis diecisiete dieciocho diecinueve veinte veintiún/veintiuno/veintiuna veintidós veintitrés"),
        (24, 1, "veinticuatro veinticinco veintiséis veintisiete veintiocho veintinueve"),
        (30, 10, "treinta cuarenta cincuenta sesenta setenta ochenta noventa cien/ciento"),
        (1, 1, "primer/primero/primera segundo/segunda tercer/tercero/tercera cuarto/cuarta quinto/quinta"),
        (1000, 0, "mil"),
    ],
    "fr": [
        (0, 1, "zéro un/une deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize"),
        (20, 10, "vingt trente quarante cinquante soixante septante quatre-vingts/quatre-vingt/huitante nonante cent"),
        (1, 1, "premier/première deuxième/second/seconde troisième quatrième cinquième"),
        (1000, 0, "mille"),
    ],
}


class RomanceGrammar(Grammar):
    def __init__(self, code: str) -> None:
        super().__init__(code)
        self._values = {
            word: first + step * at
            for first, step, row in _ROWS[primary(code)]
            for at, spellings in enumerate(row.split())
            for word in spellings.split("/")
        }
        word = "|".join(sorted(self._values, key=len, reverse=True))
        self._word = re.compile(rf"\b(?:{word})\b")
        self._run = re.compile(rf"{self._word.pattern}(?:[ -](?:(?:y|et)[ -])?{self._word.pattern})*")

    def spelt_numbers(self, text: str) -> set[int]:
        runs = [[self._values[word] for word in self._word.findall(run)] for run in self._run.findall(text.lower())]
        return {number for values in runs for number in (*values, *accumulate(values))}
