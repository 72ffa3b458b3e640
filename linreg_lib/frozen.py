"""Records whose contents cannot be edited in place, which a frozen dataclass alone would allow."""

from typing import Any, NoReturn

import numpy as np


class Frozen:
    """Makes a dataclass's public arrays, lists and dicts read-only, also after unpickling."""

    def __post_init__(self) -> None:
        vars(self).update({k: read_only(v) for k, v in vars(self).items() if k[0] != "_"})

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.__post_init__()


def read_only(value: Any) -> Any:
    """Return a read-only version of a value. The caller's own array stays as it is."""
    if isinstance(value, np.ndarray):
        value = value.view()
        value.setflags(write=False)
    elif type(value) is dict:
        editable = (np.ndarray, list)
        value = _Dict(value | {k: read_only(v) for k, v in value.items() if type(v) in editable})
    elif type(value) is list:  # of names or positions
        value = _List(value)
    elif type(value) is tuple:
        value = tuple(map(read_only, value))
    return value


def _refuse(self: Any, *args: Any) -> NoReturn:
    raise TypeError("A fit never changes. Edit a copy, made by list(...) or dict(...).")


def _without_edits(kind: Any, methods: str) -> Any:
    """A subclass that refuses these methods, and is copied or pickled as the plain kind."""
    refusals = dict.fromkeys(f"__setitem__ __delitem__ clear pop {methods}".split(), _refuse)
    return type(kind.__name__, (kind,), refusals | {"__reduce__": lambda x: (kind, (kind(x),))})


_List = _without_edits(list, "__iadd__ __imul__ append extend insert remove reverse sort")
_Dict = _without_edits(dict, "__ior__ popitem setdefault update")
