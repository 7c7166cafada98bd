"""Shows a running program's arrays in the Warpglass viewer, without making the program wait.

    import warpglass as wg

    for step in range(100_000):
        u = advance(u, viscosity=wg.slider("viscosity", 0.1, 0, 1))
        wg.show(u, "temperature")
    wg.wait()

Bad input raises TypeError or ValueError. A failure of the viewer only prints a line on standard error.
"""

from ._controls import button, checkbox, slider, sync
from ._showing import mesh, points, show
from ._start import start
from ._viewer import Figures, Picture, figures, picture, screenshot, wait

__all__ = [
    "Figures",
    "Picture",
    "button",
    "checkbox",
    "figures",
    "mesh",
    "picture",
    "points",
    "screenshot",
    "show",
    "slider",
    "start",
    "sync",
    "wait",
]
