"""Shows a running program's arrays in the Warpglass viewer, without making the program wait.

    import warpglass as wg

    for step in range(100_000):
        u = advance(u, viscosity=wg.slider("viscosity", 0.1, 0, 1))
        wg.show(u, "temperature")
    wg.wait()

Only a mistake in a call raises, as TypeError or ValueError. Anything else prints one line on standard error.
"""

from ._bad_values import BadValue, first_not_finite
from ._controls import button, checkbox, slider, sync
from ._gather import gather
from ._input import Camera, Click, camera, click
from ._showing import boxes, clear, lines, mesh, points, remove, show, step
from ._start import start
from ._viewer import Figures, Film, Picture, Viewer, figures, picture, record, save, screenshot, viewer, wait
from ._watch import Watcher, watch

__all__ = [
    "BadValue",
    "Camera",
    "Click",
    "Figures",
    "Film",
    "Picture",
    "Viewer",
    "Watcher",
    "boxes",
    "button",
    "camera",
    "checkbox",
    "clear",
    "click",
    "figures",
    "first_not_finite",
    "gather",
    "lines",
    "mesh",
    "picture",
    "points",
    "record",
    "remove",
    "save",
    "screenshot",
    "show",
    "slider",
    "start",
    "step",
    "sync",
    "viewer",
    "wait",
    "watch",
]
