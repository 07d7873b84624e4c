"""Finds which of many patterns fit, with two dictionary look-ups a symbol.

Each place of each pattern is one bit, and a state is the set of places that the last symbols have reached. States
are built when they are first entered, so loading costs little.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Generic, TypeVar

from iikae.language.rules.notation import ANY, END, START, ClassesOf, Place

Value = TypeVar("Value")

_MOST_STATES = 20_000
_MOST_SYMBOLS = 100_000


class Kind:
    """The symbols that no rule tells apart."""

    __slots__ = ("bits", "names")

    def __init__(self, names: frozenset[str], bits: int) -> None:
        self.names = names  # What rules call them.
        self.bits = bits  # The places that they fit.


class Kinds:
    def __init__(self, places: dict[Place, list[int]], classes_of: ClassesOf, guarded: Iterable[str]) -> None:
        self.known: dict[str, Kind] = {}
        self._places, self._classes_of = places, classes_of
        self._by_name: dict[str, list[Place]] = defaultdict(list)  # The places worth trying for a name.
        self._named = set(guarded)
        for place in places:
            self._named.update(place.refused, *place.wanted)
            for name in place.wanted[0] if place.wanted else ("",):
                self._by_name[name].append(place)
        self._by_names: dict[frozenset[str], Kind] = {}
        self._bits: dict[Place, int] = {}

    def _names(self, symbol: str) -> set[str]:
        """All that rules may call the symbol."""
        if symbol in (START, END):
            return {symbol}
        return {symbol, ANY, *(f" {name}" if name[0].isupper() else name for name in self._classes_of(symbol))}

    def of(self, symbol: str) -> Kind:
        if kind := self.known.get(symbol):
            return kind
        names = frozenset(self._names(symbol) & self._named)
        if names not in self._by_names:
            bits = 0
            for name in ("", *names):
                for place in self._by_name.get(name, ()):
                    if names.isdisjoint(place.refused) and not any(map(names.isdisjoint, place.wanted)):
                        bits |= self._bits.get(place) or self._bits.setdefault(place, _bits(self._places[place]))
            self._by_names[names] = Kind(names, bits)
        if len(self.known) > _MOST_SYMBOLS:
            self.known.clear()
        return self.known.setdefault(symbol, self._by_names[names])


class State(Generic[Value]):
    __slots__ = ("bits", "fits", "next", "reach")

    def __init__(self, bits: int, fits: Sequence[tuple[int, Value]], reach: int) -> None:
        self.bits = bits
        self.fits = fits  # The length and value of each pattern that ends here, the longest first.
        self.reach = reach  # How many symbols ago the oldest unfinished pattern began.
        self.next: dict[Kind, State[Value]] = {}  # As far as it is known.


class Automaton(Generic[Value]):
    def __init__(
        self, patterns: Iterable[tuple[Sequence[Place], Value]], classes_of: ClassesOf, guarded: Iterable[str]
    ) -> None:
        places: dict[Place, list[int]] = defaultdict(list)
        at_depth: dict[int, list[int]] = defaultdict(list)
        self._ending: dict[int, tuple[int, Value]] = {}
        bit = 0
        for pattern, value in patterns:
            for depth, place in enumerate(pattern, 1):
                places[place].append(bit)
                at_depth[depth].append(bit)
                bit += 1
            self._ending[bit - 1] = (len(pattern), value)
        self._firsts, self._lasts = _bits(at_depth[1]), _bits(self._ending)
        self._unfinished = ~self._lasts
        self._depths = [(depth, _bits(at_depth[depth]) & self._unfinished) for depth in sorted(at_depth, reverse=True)]
        self.kinds = Kinds(places, classes_of, guarded)
        self._states: dict[int, State[Value]] = {}
        self.start = self.after(State(0, (), 0), START)

    def after(self, state: State[Value], symbol: str) -> State[Value]:
        kind = self.kinds.of(symbol)
        if known := state.next.get(kind):
            return known
        bits = ((state.bits & self._unfinished) << 1 | self._firsts) & kind.bits
        following = self._states.get(bits)
        if following is None:
            if len(self._states) > _MOST_STATES:
                self._forget()
            reach = next((depth for depth, places in self._depths if bits & places), 0)
            following = self._states[bits] = State(bits, self._fits(bits & self._lasts), reach)
        state.next[kind] = following
        return following

    def _fits(self, ended: int) -> Sequence[tuple[int, Value]]:
        fits = []
        while ended:
            bit = ended.bit_length() - 1
            fits.append(self._ending[bit])
            ended ^= 1 << bit
        fits.reverse()  # Into the order of the files, which decides ties.
        return sorted(fits, key=lambda fit: -fit[0]) if fits else ()

    def _forget(self) -> None:
        """Safe while other threads run: a state that has lost its links builds them again."""
        states, self._states = self._states, {}
        for state in (self.start, *states.values()):
            state.next.clear()


def _bits(numbers: Iterable[int]) -> int:
    bits = 0
    for number in numbers:
        bits |= 1 << number
    return bits
