"""Host objects that carry more than their elements: masks, palettes, coordinates and texts."""

import importlib
from typing import Any

# The NaN that the viewer draws as nothing, as a float's bits and a double's.
GAP_BITS = {4: 0x7FC06761, 8: 0x7FF80CEC20000000}
MOST_TEXT_BYTES = 47
MOST_REMEMBERED_CLASSES = 4096

_classes: dict[str, int] = {}


def with_gaps(masked: Any) -> Any:
    """A plain array, in which each masked element is a gap."""
    numpy = importlib.import_module("numpy")
    kept = masked.dtype.newbyteorder("=") if masked.dtype.kind in "fc" and masked.dtype.itemsize > 2 else "float64"
    filled = numpy.array(masked.data, dtype=kept, order="C")
    parts = filled.real
    gap = numpy.array(GAP_BITS[parts.itemsize], f"uint{8 * parts.itemsize}")
    numpy.copyto(parts.view(gap.dtype), gap, where=numpy.ma.getmaskarray(masked))
    return filled


def is_pil_image(array: object) -> bool:
    return any(base.__module__ == "PIL.Image" for base in type(array).__mro__)


def in_own_colours(image: Any) -> Any:
    """The channels of these modes are not red, green and blue."""
    if image.mode in ("LA", "La", "PA", "RGBa") or (image.mode == "P" and "transparency" in image.info):
        return image.convert("LA").convert("RGBA") if image.mode == "La" else image.convert("RGBA")
    return image.convert("RGB") if image.mode in ("P", "CMYK", "YCbCr", "HSV", "LAB", "RGBX") else image


def without_palette(array: object) -> object:
    """Labels are often saved as a palette's indices."""
    return importlib.import_module("numpy").asarray(array) if is_pil_image(array) else array


def classes_and_texts(labels: Any) -> tuple[object, object]:
    """Texts that are alike but for a number at their end, such as a score, are of one class."""
    are_texts = isinstance(labels, list | tuple) or getattr(getattr(labels, "dtype", None), "kind", "") in ("U", "O")
    if not are_texts or not any(isinstance(each, str) for each in labels):
        return labels, None
    numpy = importlib.import_module("numpy")
    if len(_classes) > MOST_REMEMBERED_CLASSES:
        _classes.clear()
    texts = [" ".join(str(each).split()) for each in labels]
    classes = [_classes.setdefault(text.rstrip("0123456789.%:() "), len(_classes)) for text in texts]
    rows = [text.encode(errors="replace")[:MOST_TEXT_BYTES].decode(errors="ignore").encode() for text in texts]
    return numpy.array(classes), numpy.array(rows, f"S{MOST_TEXT_BYTES}").view("uint8").reshape(len(rows), -1)


def _label_of(variable: Any) -> str:
    text = variable.attrs.get("long_name") or variable.attrs.get("standard_name") or variable.name or ""
    units = variable.attrs.get("units")
    return " ".join((f"{text} ({units})" if text and units else str(units or text)).split())


def _edges_of(array: Any, dimension: object) -> tuple[float, float] | None:
    """Of the first sample and of the last. There are none unless the coordinates are evenly spaced numbers."""
    if dimension not in array.coords or array.coords[dimension].dtype.kind not in "iuf" or array.sizes[dimension] < 2:
        return None
    numpy = importlib.import_module("numpy")
    places = array.coords[dimension].to_numpy().astype("float64")
    spacing = (places[-1] - places[0]) / (len(places) - 1)
    is_even = numpy.abs(places - numpy.linspace(places[0], places[-1], len(places))).max() < 0.1 * abs(spacing)
    return (float(places[0] - spacing / 2), float(places[-1] + spacing / 2)) if is_even else None


def from_xarray(array: Any, kind: str | None, parameters: dict[str, Any]) -> tuple[object, dict[str, Any]]:
    """Its elements, and the call's parameters with the axes that it implies. The call's own outrank those."""
    implied: dict[str, Any] = {"label": _label_of(array) or None}
    has_channels = array.ndim > 2 and kind != "volume"
    dimensions = [each for each in array.dims if array.sizes[each] > (4 if has_channels else 1)]
    edges = [_edges_of(array, each) for each in reversed(dimensions)]
    is_plane = len(edges) == 2 and kind in (None, "image", "labels", "vectors")
    if is_plane and edges[0] and edges[1] and "extent" not in parameters and "origin" not in parameters:
        implied |= {
            "extent": (*edges[0], *sorted(edges[1])),
            "origin": "lower" if edges[1][0] < edges[1][1] else "upper",
        }
        implied |= {"xlabel": _label_of(array.coords[dimensions[1]]), "ylabel": _label_of(array.coords[dimensions[0]])}
    elif is_plane and "extent" not in parameters:
        implied |= {"xlabel": f"{dimensions[1]} (index)", "ylabel": f"{dimensions[0]} (index)"}
    elif len(edges) == 3 and kind in (None, "volume", "vectors") and all(each and each[0] < each[1] for each in edges):
        implied["extent"] = tuple(end for each in edges if each for end in each)
    return array.data, implied | parameters
