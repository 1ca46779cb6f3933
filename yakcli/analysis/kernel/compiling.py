"""Compilation of the kernel, once for each instruction set that the platform may have.

The build hook runs this file on its own, so it imports nothing from yakcli.
"""

import os
import shlex
import sys
import zlib
from collections.abc import Sequence
from pathlib import Path

SOURCES = Path(__file__).parent
# Never -march=native: a wheel or a shared home folder moves between machines.
INSTRUCTION_SETS = {
    "baseline": [],
    "avx2": ["-mavx2", "-mbmi2"],
    "avx512": ["-mavx512f", "-mavx512dq", "-mbmi2"],
}
# -ffp-contract=off forbids fused multiply-adds, so every instruction set rounds the same way.
_FLAGS = ["-std=gnu11", "-O3", "-ffp-contract=off", "-fPIC", "-shared", "-fvisibility=hidden"]
ZIG = [sys.executable, "-m", "ziglang", "cc", "-mcpu=baseline", "-s"]


def library_name(instruction_set: str) -> str:
    """Name a library after its source, so that one built from other source is never loaded."""
    source = b"".join(path.read_bytes() for path in sorted(SOURCES.glob("[!.]*.[ch]")))
    return f"kernel-{instruction_set}-{zlib.crc32(source):08x}.so"


def find_compiler() -> list[str] | None:
    """Return the command of a C compiler that works here, with its headers and its linker."""
    import subprocess
    import tempfile

    chosen = [shlex.split(os.environ["CC"])] if os.environ.get("CC") else []
    with tempfile.TemporaryDirectory() as folder:
        for compiler in [*chosen, ["cc"], ["gcc"], ["clang"]]:
            trial = [*compiler, *_FLAGS, str(SOURCES / "cpu.c"), "-o", f"{folder}/trial.so"]
            try:
                if subprocess.run(trial, capture_output=True).returncode == 0:
                    return compiler
            except OSError:
                continue
    return None


def compile_kernel(compiler: Sequence[str], folder: Path, flags: Sequence[str] = ()) -> list[Path]:
    """Write a library for each instruction set into the folder, and return their paths."""
    import platform
    import subprocess

    is_x86 = platform.machine().lower() in ("x86_64", "amd64")
    sources, libraries = sorted(map(str, SOURCES.glob("[!.]*.c"))), []
    for name in INSTRUCTION_SETS if is_x86 else ["baseline"]:
        library = folder / library_name(name)
        options = [*_FLAGS, *INSTRUCTION_SETS[name], *flags]
        subprocess.run([*compiler, *options, *sources, "-o", str(library)], check=True)
        libraries.append(library)
    return libraries
