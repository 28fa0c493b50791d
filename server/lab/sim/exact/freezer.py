"""Turns whatever a player remembers into a value that can be compared, and back."""

from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Hashable, Iterable
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from random import Random
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType, NoneType
from typing import Any, NamedTuple

from server.lab.sim.exact.markov import Unsolvable
from server.lab.sim.exact.stand_ins import StandIn

_PLAIN = {int, bool, str, NoneType, float, Fraction, Decimal, bytes, range}
_UNCHANGING = (type, Enum, FunctionType, BuiltinFunctionType, ModuleType)
_MAPPINGS = (dict, Counter, OrderedDict, defaultdict)


class _Frozen(NamedTuple):
    kind: Any  # the class; or None for one that was met before, whose place among them is `detail`
    items: tuple[Hashable, ...]
    detail: Any = None  # what else its class needs: names, a greatest length, a default


class Freezer:
    """`fixtures` are objects that never change, or are looked after by the caller. They stay themselves."""

    def __init__(self, fixtures: Iterable[object]) -> None:
        self._fixtures = {id(fixture): fixture for fixture in fixtures}

    def freeze(self, value: object) -> Hashable:
        """Raises Unsolvable."""
        return self._freeze(value, {})

    def thaw(self, frozen: Hashable) -> Any:
        """A new copy, in which what was one object under two names still is."""
        return self._thaw(frozen, [])

    def _freeze(self, value: Any, met: dict[int, int]) -> Hashable:
        kind: Any = type(value)
        if id(value) in self._fixtures or issubclass(kind, _UNCHANGING):
            return value  # type: ignore[no-any-return]
        if isinstance(value, tuple):
            return _Frozen(kind, self._freeze_all(value, met))
        if kind is MethodType:
            return _Frozen(kind, self._freeze_all([value.__self__], met), value.__func__)
        if kind is frozenset:
            return _Frozen(kind, self._freeze_all(sorted(value, key=repr), met))
        if id(value) in met:
            return _Frozen(None, (), met[id(value)])
        met[id(value)] = len(met)
        if kind in (list, deque, set):
            items = sorted(value, key=repr) if kind is set else value
            return _Frozen(kind, self._freeze_all(items, met), getattr(value, "maxlen", None))
        if kind in _MAPPINGS:
            items = (*value, *value.values())
            return _Frozen(kind, self._freeze_all(items, met), getattr(value, "default_factory", None))
        if isinstance(value, StandIn):
            value.look()
        if isinstance(value, Random):
            raise Unsolvable("it draws at random")
        if not hasattr(value, "__dict__") or kind.__new__ is not object.__new__:
            raise Unsolvable(f"it keeps a {kind.__name__}, whose state cannot be read")
        return _Frozen(kind, self._freeze_all(vars(value).values(), met), tuple(vars(value)))

    def _freeze_all(self, values: Iterable[Any], met: dict[int, int]) -> tuple[Hashable, ...]:
        return tuple([value if type(value) in _PLAIN else self._freeze(value, met) for value in values])

    def _thaw(self, frozen: Any, met: list[Any]) -> Any:
        kind, items, detail = frozen
        if kind is None:
            return met[detail]
        if issubclass(kind, tuple):
            return tuple.__new__(kind, self._thaw_all(items, met))
        if kind is MethodType:
            return MethodType(detail, *self._thaw_all(items, met))
        if kind is frozenset:
            return frozenset(self._thaw_all(items, met))
        value: Any = deque(maxlen=detail) if kind is deque else kind.__new__(kind)
        met.append(value)
        parts = self._thaw_all(items, met)
        if kind in (list, deque):
            value.extend(parts)
        elif kind is set:
            value.update(parts)
        elif kind in _MAPPINGS:
            for key, part in zip(parts, parts[len(parts) // 2 :], strict=False):
                value[key] = part
            if kind is defaultdict:
                value.default_factory = detail
        else:
            vars(value).update(zip(detail, parts, strict=True))
        return value

    def _thaw_all(self, items: Iterable[Hashable], met: list[Any]) -> list[Any]:
        return [self._thaw(item, met) if type(item) is _Frozen else item for item in items]
