"""Checks that each source and header compiles by itself. Usage: compile_alone.py BUILD-FOLDER FILE...

The build must be one without a CUDA Toolkit. It gives the options, and clang checks the syntax.

Nearly all of the time goes into reading headers again, so files share precompiled ones. These cannot hide a missing
include: a file is given only headers that it includes anyway, and the project's headers are checked too.
"""

import functools
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

# Making a precompiled header takes about as long as reading its files this many times.
READS_TO_PRECOMPILE = 5
# The project's own headers are dense with the use of templates, while most of the system's are comments or skipped.
PROJECT_WEIGHT = 10


class Check:
    def __init__(self, build: Path, scratch: Path, pool: ThreadPoolExecutor) -> None:
        commands = " ".join(entry["command"] for entry in json.loads((build / "compile_commands.json").read_text()))
        words = shlex.split(commands.replace("-isystem ", "-isystem"))
        options = list(dict.fromkeys(word for word in words if word.startswith(("-D", "-I", "-isystem"))))
        # libstdc++ has a member of this name, which clang takes for its own keyword behind a precompiled header.
        options.append("-D__is_signed=_Is_signed")
        self.compiler = ["clang++", "-std=c++20", "-fopenmp", "-fdelayed-template-parsing", "-w", *options]
        self.folders = [Path(option[2:]) for option in options if option.startswith("-I")]
        self.scratch = scratch
        self.pool = pool
        self.jobs: list[Future[bool]] = []
        self.reads = functools.cache(self.find_reads)
        self.weight = functools.cache(self.find_weight)
        self.names: dict[Path, str] = {}  # how to include each header that the project names

    def includes(self, file: Path) -> Iterator[Path | str]:
        """The project's headers by path, and others by name, as far as they come before all other code."""
        for line in file.read_text().splitlines():
            if found := re.match(r'#include ["<](.+?)[">]', line):
                paths = (folder / found[1] for folder in (file.parent, *self.folders))
                yield next((path.resolve() for path in paths if path.is_file()), found[1])
            elif not re.match(r"$|//|#pragma once", line):
                return

    def find_reads(self, header: Path | str) -> frozenset[Path]:
        """The files that including this is sure to read, itself among them."""
        if isinstance(header, Path):
            self.names[header] = f'"{header}"'
            return frozenset([header]).union(*map(self.reads, self.includes(header)))
        command = [*self.compiler, "-M", "-xc++", "-"]
        rule = subprocess.run(command, input=f"#include <{header}>", capture_output=True, text=True).stdout
        paths = [Path(word) for word in shlex.split(rule.replace("\\\n", ""))[1:]]
        if paths:
            self.names[paths[0]] = f"<{header}>"
        return frozenset(paths)

    def find_weight(self, path: Path) -> int:
        return path.stat().st_size * (PROJECT_WEIGHT if self.names.get(path, "").startswith('"') else 1)

    def compile(self, file: Path, base: int | None, *options: str) -> bool:
        if base is not None:
            if not self.jobs[base].result():
                return False
            options += ("-include-pch", str(self.scratch / f"{base}.pch"))
        return subprocess.run([*self.compiler, *options, file]).returncode == 0

    def start(
        self, needs: dict[Path, frozenset[Path]], base: int | None = None, had: frozenset[Path] = frozenset()
    ) -> None:
        """Checks some files, each of which reads `had`, which job `base` precompiles, and its `needs` besides."""
        while needs:
            readers: dict[Path, list[Path]] = {}
            for file, headers in needs.items():
                for header in sorted(headers & self.names.keys()):
                    readers.setdefault(header, []).append(file)
            saving, files, shared = 0, (), frozenset[Path]()
            for group in dict.fromkeys(map(tuple, readers.values())):
                common = frozenset.intersection(*(needs[file] for file in group))
                cost = READS_TO_PRECOMPILE * sum(map(self.weight, had | common))
                if (saved := len(group) * sum(map(self.weight, common)) - cost) > saving:
                    saving, files, shared = saved, group, common
            if not files:
                break
            job = len(self.jobs)
            prefix = self.scratch / f"{job}.hpp"
            # Each starts from nothing, since clang 14 loses macros and crashes where one builds on another.
            headers = (had | shared) & self.names.keys()
            prefix.write_text("".join(f"#include {self.names[path]}\n" for path in sorted(headers)))
            options = ("-xc++-header", "-fpch-instantiate-templates", "-o", str(prefix.with_suffix(".pch")))
            self.jobs.append(self.pool.submit(self.compile, prefix, None, *options))
            self.start({file: needs.pop(file) - shared for file in files}, job, had | shared)
        for file in needs:
            self.jobs.append(self.pool.submit(self.compile, file, base, "-xc++", "-fsyntax-only"))


def compile_alone(build: Path, files: list[Path]) -> bool:
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        check = Check(build, Path(scratch), pool)
        check.start({file: check.reads(file) - {file} for file in files})
        return all([job.result() for job in check.jobs])


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    if not compile_alone(Path(sys.argv[1]), [Path(name).resolve() for name in sys.argv[2:]]):
        sys.exit("Each file must compile by itself.")
