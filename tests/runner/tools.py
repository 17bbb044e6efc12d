"""The targets under test, and the tools that build and run their code."""

import argparse
import os
import subprocess
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

ROOT = Path(__file__).resolve().parents[2]
EQSEL = str(Path(os.environ.get("EQSEL", ROOT / "build/eqsel")).resolve())
TIMEOUT_SECONDS = 120
SOFT_MATH = ",".join(f"--wrap={name}{suffix}" for suffix in ("", "f")
                     for name in "sqrt floor ceil round roundeven trunc rint nearbyint fmod fmin fmax fminimum fmaximum fma".split())

Job = TypeVar("Job")


class Failure(Exception):
    """A test failed; the text says how."""


@dataclass(frozen=True)
class Target:
    name: str
    triple: str
    llc_flags: tuple[str, ...] = ()
    clang_flags: tuple[str, ...] = ()
    qemu: str | None = None
    base: "Target | None" = None  # for another instruction set of a target: its code is linked with that target's libraries

    @property
    def clang_arguments(self) -> list[str]:
        return self.base.clang_arguments if self.base else [f"--target={self.triple}", *self.clang_flags]


ARM = Target("arm", "armv7a-linux-gnueabihf", ("-mattr=+neon",), ("-mfpu=neon",), "qemu-arm")
KNOWN_TARGETS = [
    Target("aarch64", "aarch64-linux-gnu", (), ("-Wa,-march=armv8.6-a+fp16fml+crypto+sha3+sm4+sve2",), "qemu-aarch64"),
    ARM,
    Target("amdgpu", "amdgcn-amd-amdhsa", ("-mcpu=gfx900",)),
]
TARGETS = [target for target in KNOWN_TARGETS if (ROOT / "targets" / target.name).is_dir()]
CPU_TARGETS = [target for target in TARGETS if target.qemu]
THUMB = Target("thumb", "thumbv7a-linux-gnueabihf", ARM.llc_flags, qemu=ARM.qemu, base=ARM)
THUMB_TARGETS = [
    THUMB,
    Target("cortex-m", "thumbv7em-linux-gnueabihf", ("-mcpu=cortex-m4",), qemu=ARM.qemu, base=ARM),
    Target("thumb1", "thumbv6m-linux-gnueabi", ("-mcpu=cortex-m0",), qemu=ARM.qemu, base=ARM),
]


def run(*command: object, stdin: bytes = b"", cwd: Path | None = None, want_stderr: bool = False) -> bytes:
    words = [str(word) for word in command]
    try:
        done = subprocess.run(words, input=stdin, capture_output=True, timeout=TIMEOUT_SECONDS, cwd=cwd, check=False)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Failure(str(error)) from error
    if done.returncode:
        said = (done.stderr or done.stdout).decode(errors="replace")
        raise Failure(f"{' '.join(words)}\nexited with {done.returncode}\n{said}")
    return done.stderr if want_stderr else done.stdout


def link(target: Target, inputs: Iterable[Path], program: Path) -> Path:
    soft_math = [ROOT / "tests/runner/soft_math.c", f"-Wl,{SOFT_MATH}"] if target.triple.endswith("gnueabi") else []
    run("clang-22", *target.clang_arguments, "-static", "-fuse-ld=lld", "-s", *inputs, *soft_math, "-lm", "-o", program)
    return program


def argument_parser(description: str | None, default: Path) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("paths", nargs="*", type=Path, default=[default], help="files, or folders to search")
    parser.add_argument("--target", choices=[target.name for target in TARGETS + THUMB_TARGETS], help="test only this target")
    return parser


def find_files(paths: list[Path], pattern: str) -> list[Path]:
    return [file for path in paths for file in (sorted(path.rglob(pattern)) if path.is_dir() else [path])]


def run_all(check: Callable[[Job], None], jobs: dict[str, Job]) -> int:
    """Checks the named jobs on all cores, prints the failures and a summary, and gives the exit status."""

    def passes(name: str) -> bool:
        try:
            check(jobs[name])
        except Failure as failure:
            print(f"FAIL {name}\n" + "".join(f"    {line}\n" for line in str(failure).splitlines()), flush=True)
            return False
        return True

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        passed = sum(pool.map(passes, jobs))
    print(f"{passed} passed, {len(jobs) - passed} failed")
    return 0 if jobs and passed == len(jobs) else 1
