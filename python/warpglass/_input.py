"""What the user does to a tile with the mouse. Neither call waits."""

from collections.abc import Iterable
from ctypes import c_double
from dataclasses import dataclass
from typing import Literal, SupportsFloat

from ._library import OK, CCamera, CClick, CPose, checked, encoded, library
from ._start import ensure_started
from ._torch import never_compiled

Vector = tuple[float, ...]
BUTTONS: tuple[Literal["left", "right", "middle"], ...] = ("left", "right", "middle")


@dataclass(frozen=True)
class Camera:
    """A tile's camera, in the units of the data."""

    position: Vector
    target: Vector
    world_from_view: tuple[Vector, ...]  # four rows of four; the camera looks along its -z, with y up
    fov: float  # vertical, in degrees
    size: tuple[int, int]  # the width and the height of the tile's drawing area, in pixels
    moved: bool  # since the last call for this name


@dataclass(frozen=True)
class Click:
    position: Vector  # (x, y) or (x, y, z), in the coordinates of the data
    index: tuple[int, ...] | None  # of the element there, without the axis of its channels or coordinates
    button: Literal["left", "right", "middle"]


def _three_doubles(numbers: Iterable[SupportsFloat], what: str) -> object:
    parts = [float(each) for each in numbers]
    if len(parts) != 3:
        raise ValueError(f"a camera's {what} needs three numbers, and not {len(parts)}")
    return (c_double * 3)(*parts)


@never_compiled
def camera(
    name: str,
    *,
    position: Iterable[SupportsFloat] | None = None,
    target: Iterable[SupportsFloat] = (0, 0, 0),
    fov: float = 30,
    up: Literal["y", "z"] = "z",
) -> Camera:
    """The camera of the tile of this array or group.

    On a picture, the mouse orbits from now on, so that the program can render the view. With a position, it first moves
    the camera there, but only when the four values differ from the last ones. So in a loop they are a starting pose.
    """
    ensure_started()
    if up not in ("y", "z"):
        raise ValueError(f"up cannot be {up!r}: it must be 'y' or 'z'")
    pose = None
    if position is not None:
        pose = CPose(_three_doubles(position, "position"), _three_doubles(target, "target"), float(fov), up == "y")
    elif tuple(target) != (0, 0, 0) or fov != 30 or up != "z":
        raise ValueError("a camera's target, fov and up are set together with its position")
    got = CCamera()
    checked(library.warpglass_get_camera(encoded(name, "the name"), pose, got))
    rows = tuple(map(tuple, got.world_from_view))
    size = (got.width, got.height)
    return Camera(tuple(got.pose.position), tuple(got.pose.target), rows, got.pose.fov, size, bool(got.has_moved))


@never_compiled
def click(name: str) -> Click | None:
    """The next click on the tile of this array or group, or None."""
    ensure_started()
    got = CClick()
    if checked(library.warpglass_get_click(encoded(name, "the name"), got)) != OK:
        return None
    return Click(tuple(got.position[: got.axes]), tuple(got.index[: got.rank]) or None, BUTTONS[got.button])
