"""Life beside Golly's own bgolly, cell for cell."""

import base64
import random
import re
import shutil
import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(shutil.which("bgolly") is None, reason="needs Golly")
BACKENDS = [
    "cpu",
    pytest.param("cuda", marks=pytest.mark.skipif(not Path("/dev/nvidiactl").exists(), reason="needs an NVIDIA GPU")),
]
LETTERS = ["", "ce", "aceikn", "aceijknqry", "aceijknqrtwyz", "aceijknqry", "aceikn", "ce", ""]


def isotropic(bit, lowest):
    """Over four bits, each letter is in and out in a way that no other of its count is."""
    return "".join(
        f"{count}{chosen}"
        for count in range(lowest, 8)
        if (chosen := "".join(letter for place, letter in enumerate(LETTERS[count], 1) if place >> bit & 1))
    )


def map_rule(size):
    table = bytearray(random.Random(size).randbytes(size))
    table[0] &= 0x7F  # Golly would invert the cells of a rule that fills empty space.
    return "MAP" + base64.b64encode(table).decode().rstrip("=")


RULES = [
    *((f"B{isotropic(bit, 1)}/S{isotropic(3 - bit, 1)}", "QuickLife", 2, ":T67,31") for bit in range(4)),
    ("B3/S2-i34q", "QuickLife", 2, ""),
    ("B2/S34H", "QuickLife", 2, ":P67,31"),
    ("B13/S012V", "QuickLife", 2, ""),
    (map_rule(64), "QuickLife", 2, ":P67,31"),
    # Golly 3.3's two-state algorithms read a hexagonal MAP in another order than its manual gives.
    (map_rule(16) + "/3", "Generations", 3, ":T67,31"),
    (map_rule(4), "QuickLife", 2, ""),
    ("2-a3/2ek3-j/5", "Generations", 5, ":T67,31"),
    ("235/23/4H", "Generations", 4, ""),
    ("012/13/3V", "Generations", 3, ":P67,31"),
    (map_rule(64) + "/30", "Generations", 30, ":T67,31"),
    ("R5,C0,M1,S34..58,B34..45,NM", "Larger than Life", 2, ""),
    ("R3,C6,M0,S4..12,B3..7,NN", "Larger than Life", 6, ":P67,31"),
    ("R9,C3,M1,S40..120,B60..85,NC", "Larger than Life", 3, ":T67,31"),
    ("R16,C0,M0,S0..415,B0..395,NM", "Larger than Life", 2, ":T67,33"),
    ("R16,C0,M1,S100..330,B150..260,NC", "Larger than Life", 2, ""),
]


def cells_of(path):
    """The state of each cell that has one, from the corner of their box."""
    runs = "".join(line for line in path.read_text().splitlines() if line[0] not in "#x")
    cells, x, y = {}, 0, 0
    for digits, symbol in re.findall(r"(\d*)([p-y]?[A-X]|[bo.$])", runs):
        count = int(digits or 1)
        if symbol not in "b.$":
            cells |= {(x + i, y): symbol.replace("o", "A") for i in range(count)}
        x, y = (0, y + count) if symbol == "$" else (x + count, y)
    left, top = min(x for x, _ in cells), min(y for _, y in cells)
    return {(x - left, y - top): state for (x, y), state in cells.items()}


def run_golly(sandbox, algorithm, steps, path):
    command = ["bgolly", "-a", algorithm, "-m", str(steps), "-i", "1", "-o", "golly.rle", path]
    subprocess.run(command, cwd=sandbox.folder, check=True, capture_output=True)
    return cells_of(sandbox.folder / "golly.rle")


def run_ours(sandbox, backend, steps, path):
    options = ["--backend", backend, "--strict", "--mode", "copy", "--size", "16x16", "--set", "trails=false"]
    sandbox.ask("render", path, *options, "--steps", steps, "--save", "ours.rle")
    return cells_of(sandbox.folder / "ours.rle")


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize(("rule", "algorithm", "states", "grid"), RULES)
def test_a_soup_runs_as_in_golly(sandbox, backend, rule, algorithm, states, grid):
    symbols = random.Random(rule).choices("......AAAA" + "BCDE"[: states - 2], k=67 * 31)
    rows = "$\n".join("".join(symbols[row * 67 : row * 67 + 67]) for row in range(31))
    (sandbox.folder / "soup.rle").write_text(f"x = 67, y = 31, rule = {rule}{grid}\n{rows}!\n")
    expected = run_golly(sandbox, algorithm, 13, "soup.rle")
    assert run_ours(sandbox, backend, 13, "soup.rle") == expected
    assert run_golly(sandbox, algorithm, 14, "ours.rle") == run_golly(sandbox, algorithm, 14, "soup.rle")


@pytest.mark.parametrize("wraps", [0, 1])
def test_an_mcell_pattern_lies_where_golly_puts_it(sandbox, wraps):
    head = f"#MCell 4.00\n#GAME Generations\n#RULE 345/2/30\n#BOARD 21x16\n#WRAP {wraps}\n"
    (sandbox.folder / "seed.mcl").write_text(head + "#L $..AAB$.3A.aB$\n#L .A.AA$..BA\n")
    assert run_ours(sandbox, "cpu", 20, "seed.mcl") == run_golly(sandbox, "Generations", 20, "seed.mcl")
