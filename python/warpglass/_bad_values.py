"""Where a run first went wrong."""

from dataclasses import dataclass

from ._library import OK, CFound, library
from ._start import catch_up
from ._torch import hide_from_compiler, never_compiled


@dataclass(frozen=True)
class BadValue:
    """A value that is not finite, or is past its limit."""

    name: str  # of an array, or of a layer of a watched model
    step: int
    index: tuple[int, ...]  # of the first such element; empty for a number or a layer
    value: float  # NaN for a layer
    within: str  # a layer's "output", "weights" or "gradients", or the "values" of geometry; otherwise empty
    rank: int | None = None  # that has the element, for an array that was gathered


gathered: BadValue | None = None  # that all ranks have heard of
shard_owners: dict[str, str] = {}  # For each name under which a shard is kept, that of the whole.


@never_compiled
def first_not_finite(wait: bool = False) -> BadValue | None:
    """The first bad value of an array that is shown with keep or limit, or of a watched model.

    It sees only what the GPU has run so far, unless it is to wait for the rest. remove() of that name, or clear(),
    starts the checks again.
    """
    hide_from_compiler()
    if gathered is not None:
        return gathered
    found = of_this_process(wait)
    # A rank that left its loop alone would hang the others.
    return None if found is not None and found.name in shard_owners else found


def of_this_process(wait: bool) -> BadValue | None:
    catch_up(wait)
    found = CFound()
    if library.warpglass_first_not_finite(bool(wait), found) != OK:
        return None
    return BadValue(
        found.name.decode(), found.step, tuple(found.index[: found.rank]), found.value, found.within.decode()
    )
