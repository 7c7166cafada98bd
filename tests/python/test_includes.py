"""The includes keep to the table of folders in docs/architecture.md."""

import re

from conftest import ROOT

SOURCES = [
    path.relative_to(ROOT)
    for folder in ("include", "kernels", "src")
    for path in (ROOT / folder).rglob("*")
    if path.suffix in {".h", ".hpp", ".cpp", ".cu", ".cuh"} and path.name != "main.cpp"
]
# How each library that the table's last column may name is included.
LIBRARIES = {
    "ImGui": r"<imgui",
    "GLFW": r"<GLFW/",
    "OpenGL": r'<GL/|<EGL/|"gl/',
    "CUDA Toolkit": r"<(cuda|cufft|cub/|nvrtc|nvjpeg|nvtx)",
}


def rows():
    """The folders of each row, and its last column."""
    section = (ROOT / "docs/architecture.md").read_text().split("## Folders")[1].split("\n## ")[0]
    cells = [line.split("|")[1:-1] for line in section.splitlines() if line.startswith("| `")]
    return [([name.removesuffix("/NAME") for name in re.findall("`(.+?)`", row[0])], row[-1]) for row in cells]


def row_of(path, table):
    holding = [index for index, (folders, _) in enumerate(table) if any(path.is_relative_to(each) for each in folders)]
    assert holding, f"the table lacks the folder of {path}"
    return holding[0]


def includes_of(path):
    return re.findall(r'^\s*#include ([<"].+?[>"])', (ROOT / path).read_text(), re.MULTILINE)


def project_file(include):
    candidates = (ROOT / base / include[1:-1] for base in ("src", "include", "."))
    return next((each.relative_to(ROOT) for each in candidates if each.is_file()), None)


def test_each_folder_includes_only_those_above_it():
    table = rows()
    pairs = [(path, project_file(include)) for path in SOURCES for include in includes_of(path)]
    pairs = [(path, included) for path, included in pairs if included and included.parts[0] != "assets"]
    assert len(pairs) > 1000
    assert [f"{path}: {other}" for path, other in pairs if row_of(other, table) > row_of(path, table)] == []


def test_no_folder_includes_a_library_that_it_is_to_know_nothing_of():
    table = rows()
    assert all(any(library in unknown for _, unknown in table) for library in LIBRARIES)
    assert [
        f"{path}: {include}"
        for path in SOURCES
        for library, pattern in LIBRARIES.items()
        if library in table[row_of(path, table)][1]
        for include in includes_of(path)
        if re.match(pattern, include)
    ] == []
