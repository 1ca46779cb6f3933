"""The compiled kernel is loaded here, for the best instruction set that the processor has."""

import ctypes
import os
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from yakcli.analysis.kernel.compiling import INSTRUCTION_SETS, SOURCES, library_name
from yakcli.core.errors import BadInput, MachineFault
from yakcli.core.text import listed, printable, quoted

folder: Path = SOURCES  # The checks point this at a build with sanitizers.

Argument = int | float | NDArray[Any] | ctypes.Structure | None


@cache
def _load(instruction_set: str) -> ctypes.CDLL:
    try:
        return ctypes.CDLL(str(folder / library_name(instruction_set)))
    except OSError as error:
        raise MachineFault(
            f"the compiled kernel is missing or out of date ({printable(str(error))})",
            "Install yakcli again, as with: pip install .",
        ) from error


@cache
def usable_instruction_sets() -> list[str]:
    return list(INSTRUCTION_SETS)[: 1 + _load("baseline").extra_instruction_sets()]


def instruction_set() -> str:
    """Return the one in use: that of $YAK_KERNEL, or else the best."""
    usable = usable_instruction_sets()
    chosen = os.environ.get("YAK_KERNEL") or usable[-1]
    if chosen not in usable:
        raise BadInput(f"YAK_KERNEL is {quoted(chosen)}", f"this machine has {listed(usable)}")
    return chosen


def call(name: str, *arguments: Argument) -> int:
    """Call a C function, without the GIL. Its arrays must have been checked."""
    function = getattr(_load(instruction_set()), name)
    function.restype = ctypes.c_int64
    result: int = function(*map(_in_c, arguments))
    if result < 0:
        raise MemoryError
    return result


def _in_c(argument: Argument) -> object:
    if isinstance(argument, int):
        return ctypes.c_int64(argument)
    if isinstance(argument, float):
        return ctypes.c_double(argument)
    if isinstance(argument, ctypes.Structure):
        return ctypes.byref(argument)
    return ctypes.c_void_p(None if argument is None else argument.ctypes.data)


def c_struct(*fields: int | NDArray[Any]) -> ctypes.Structure:
    """Lay out whole numbers and pointers to arrays as a C struct, which keeps the arrays alive."""
    kinds = tuple(ctypes.c_uint64 if isinstance(each, int) else ctypes.c_void_p for each in fields)
    values = (each if isinstance(each, int) else each.ctypes.data for each in fields)
    struct = _struct_type(kinds)(*values)
    struct.arrays = fields
    return struct


@cache
def _struct_type(kinds: tuple[type, ...]) -> type[ctypes.Structure]:
    fields = [(f"field{at}", kind) for at, kind in enumerate(kinds)]
    return type("Struct", (ctypes.Structure,), {"_fields_": fields})


def check(
    name: str,
    array: NDArray[Any],
    kind: type[np.generic],
    shape: tuple[int, ...],
    bounds: range | None = None,
    is_written: bool = False,
) -> None:
    """Refuse an array that C could not safely use. That is a bug in the caller, not bad input."""
    if not isinstance(array, np.ndarray) or array.dtype != kind or array.shape != shape:
        raise ValueError(f"{name} must be an array of {kind.__name__} with the shape {shape}")
    if not (array.flags.c_contiguous and array.flags.aligned):
        raise ValueError(f"{name} must lie aligned and in one piece")
    if is_written and not array.flags.writeable:
        raise ValueError(f"{name} must be writable")
    if bounds is None or not array.size:
        return
    if int(array.min()) not in bounds or int(array.max()) not in bounds:
        raise ValueError(f"{name} must be from {bounds.start} to {bounds.stop - 1}")
