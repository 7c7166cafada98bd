"""Checks that each source and header compiles by itself. Usage: compile_alone.py BUILD-FOLDER FILE...

The build must be one without a CUDA Toolkit. It gives the options, and clang checks the syntax.

Compiling the files one by one would read the same headers hundreds of times. So clang reads everything once, with each
file as a submodule that sees only what it includes. That also finds fault with a few sound files, such as one that
sets a macro for a library's header, so each file that it names is then compiled in the ordinary way, which decides.
"""

import json
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

MODULES = ["-fmodules", "-fno-implicit-modules", "-fno-implicit-module-maps", "-Xclang", "-emit-module", "-c"]
INCLUDE_GUARD = re.compile(
    r"#pragma once|#\s*if(?:ndef|\s*!\s*defined)\W*(\w+)(?s:.*?)#\s*define\s+\1\s*(1|/.*)?$", re.M
)
# Each inclusion of the first two may ask for a different part, and the last is included within a namespace.
NOT_MODULES = ("stddef.h", "stdarg.h", "imstb_textedit.h")
# In a module, clang skips the body of a function that another file has defined already.
ENTRY_POINT = re.compile(r"^(int main|void warpglass::fuzz)\(", re.M)


def compiler_of(build: Path) -> list[str]:
    commands = " ".join(entry["command"] for entry in json.loads((build / "compile_commands.json").read_text()))
    words = shlex.split(commands.replace("-isystem ", "-isystem"))
    options = dict.fromkeys(word for word in words if word.startswith(("-D", "-I", "-isystem")))
    return ["clang++", "-std=c++20", "-fopenmp", "-w", "-xc++", *options]


def submodules(files: list[Path], attribute: str = "") -> str:
    return "".join(f'module "{file}" {attribute} {{ header "{file}" export * }}\n' for file in files)


def build_system_module(compiler: list[str], files: list[Path], scratch: Path) -> list[str]:
    """Compiles the system headers that several files name, and gives the options that use the result."""
    uses = Counter(name for file in files for name in re.findall(r"(?m)^#include (<.+?>)", file.read_text()))
    shared = sorted(name for name, count in uses.items() if count > 1 and not name.startswith("<warpglass/"))
    everything = scratch / "system.hpp"
    everything.write_text("".join(f"#if __has_include({name})\n#include {name}\n#endif\n" for name in shared))
    rule = subprocess.run([*compiler, "-M", everything], check=True, stdout=subprocess.PIPE, text=True).stdout
    read = dict.fromkeys(Path(word).resolve() for word in shlex.split(rule.replace("\\\n", ""))[1:])
    headers = [path for path in read if path.name not in NOT_MODULES and INCLUDE_GUARD.search(path.read_text("latin1"))]

    module_map, module = scratch / "system.modulemap", scratch / "system.pcm"
    # The first submodule reads them all in the usual order. Any other may be included within extern "C".
    parts = submodules([everything]) + submodules(headers, "[extern_c]")
    module_map.write_text(f"module System [system] {{ {parts} }}")
    # The inner headers of a library rely on those before them. Without C++20's modules, clang lets them see each other.
    options = ["-fmodule-name=System", "-Xclang", "-fno-cxx-modules"]
    subprocess.run([*compiler, *MODULES, *options, module_map, "-o", module], check=True)
    # Clang would refuse the module for that difference in the options.
    return [f"-fmodule-map-file={module_map}", f"-fmodule-file={module}", "-Xclang", "-fno-validate-pch"]


def doubtful_files(compiler: list[str], files: list[Path], scratch: Path) -> list[Path]:
    options = build_system_module(compiler, files, scratch)
    # A module has one anonymous namespace, which only its first user would see. So each file gets a name for its own.
    for index, file in enumerate(files):
        copy = scratch / f"{index}.txt"
        copy.write_text(re.sub(r"(?m)^namespace \{", f"inline namespace file_{index} {{", file.read_text()))
        options += ["-Xclang", "-remap-file", "-Xclang", f"{file};{copy}"]

    module_map = scratch / "project.modulemap"
    module_map.write_text(f"module Project {{ {submodules(files)} }}")
    options += ["-fmodule-name=Project", "-Xclang", "-fmodules-local-submodule-visibility", "-ferror-limit=0"]
    command = [*compiler, *MODULES, *options, module_map, "-o", scratch / "project.pcm"]
    result = subprocess.run(command, stderr=subprocess.PIPE, text=True)
    named = {Path(name).resolve() for name in re.findall(r"(?m)^(/.+?):\d+:\d+: ", result.stderr)}
    doubtful = [file for file in files if file in named]
    if result.returncode != 0 and (not doubtful or re.search(r"fatal error: |Stack dump", result.stderr)):
        sys.exit(f"{result.stderr}\nclang did not get through all of the files.")
    return doubtful


def compile_alone(build: Path, files: list[Path]) -> bool:
    compiler = compiler_of(build)
    programs = [file for file in files if ENTRY_POINT.search(file.read_text())]
    with tempfile.TemporaryDirectory() as scratch:
        doubtful = doubtful_files(compiler, [file for file in files if file not in programs], Path(scratch))
    results = [subprocess.run([*compiler, "-fsyntax-only", file]) for file in programs + doubtful]
    return all(result.returncode == 0 for result in results)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    if not compile_alone(Path(sys.argv[1]), [Path(name).resolve() for name in sys.argv[2:]]):
        sys.exit("Each file must compile by itself.")
