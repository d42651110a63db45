"""Makes JSON values read-only, because a row sees only assignments and would lose a change made inside one."""

from typing import Any, NoReturn


def _refuse(*_args: object, **_kwargs: object) -> NoReturn:
    raise TypeError(
        "a row's list or dict can't be changed in place, since the change would not be saved. Assign a new value, "
        "as in `row.ids = [*row.ids, 7]` or `row.notes = row.notes | {'key': 7}`"
    )


class FrozenList(list[Any]):
    """This list can't be changed. Slices, sums and copies of it are plain lists, and `+=` rebinds, as for a tuple."""

    __slots__ = ()
    append = clear = extend = insert = pop = remove = reverse = sort = __delitem__ = __setitem__ = _refuse
    __iadd__, __imul__ = list.__add__, list.__mul__  # type: ignore[assignment]

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


class FrozenDict(dict[str, Any]):
    """This dict can't be changed. Unions and copies of it are plain dicts, and `|=` rebinds."""

    __slots__ = ()
    clear = pop = popitem = setdefault = update = __delitem__ = __setitem__ = _refuse
    __ior__ = dict.__or__  # type: ignore[assignment]

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


#: Most stored lists and dicts are empty, and sharing one keeps loading a game quick.
_EMPTY, _EMPTY_DICT = FrozenList(), FrozenDict()


def freeze(value: Any) -> Any:
    """Return a JSON value that is read-only at every depth. A tuple becomes a list, as it would on being stored."""
    if isinstance(value, (list, tuple)):
        return FrozenList(map(freeze, value)) if value else _EMPTY
    if isinstance(value, dict):
        return FrozenDict(zip(value, map(freeze, value.values()), strict=True)) if value else _EMPTY_DICT
    return value
