"""A call's keywords, in the form that warpglass/show.h takes."""

import ctypes
import numbers
from collections.abc import Mapping, Sequence
from ctypes import c_char_p
from typing import Any

from ._description import Description
from ._frameworks import describe
from ._library import encoded


def _pointers_to(*structs: bytes) -> "ctypes.Array[c_char_p]":
    """It keeps them alive."""
    return (c_char_p * len(structs))(*structs)


def _text_of(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, numbers.Real):
        return str(value)
    if isinstance(value, tuple | list):
        return ",".join(map(_text_of, value))
    if type(value).__module__ == "matplotlib.colors" and hasattr(value, "name"):
        return str(value.name)
    if hasattr(value, "tolist") and describe(value, None).stream is None:
        # Inside torch.func.grad only item() works, and for a masked number only tolist() says that there is none.
        element = value.item() if getattr(value, "shape", None) == () and hasattr(value, "detach") else value.tolist()
        return "nan" if element is None else _text_of(element)
    raise TypeError


class Parameters:
    """Raises TypeError for a value that is of no use. None leaves a parameter out."""

    def __init__(self, given: Mapping[str, Any], stream: int | None) -> None:
        texts: list[bytes] = []
        keyed_numbers: list[bytes] = []
        # These are read as arrays are, so that the call does not wait for the GPU.
        self.on_gpu: Sequence[Description] = ()
        self.asks_for_checks = given.get("keep") is not None or given.get("limit") is not None
        for key, value in given.items():
            if value is None:
                continue
            try:
                is_array = hasattr(value, "shape") and not isinstance(value, numbers.Real)
                number = describe(value, stream) if is_array else None
                if number is not None and number.stream is not None:
                    self.on_gpu = [*self.on_gpu, number]
                    keyed_numbers += encoded(key, "a parameter"), number.packed()
                else:
                    texts += encoded(key, "a parameter"), encoded(_text_of(value), f"parameter '{key}'")
            except TypeError:
                raise TypeError(
                    f"parameter '{key}' is a {type(value).__name__}: use a str, a bool, one number on the host or the "
                    "GPU, or a tuple of numbers on the host"
                ) from None
        self._lists = _pointers_to(*texts), _pointers_to(*keyed_numbers)
        self.text_address, self.number_address = map(ctypes.addressof, self._lists)
        self.text_count, self.number_count = len(texts) // 2, len(keyed_numbers) // 2
