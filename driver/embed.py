#!/usr/bin/env python3
"""Writes the built-in rule and cost files as C. Usage: embed.py ROOT OUTPUT.c DEPFILE

Or any files, as the list NAME: embed.py --as NAME OUTPUT.c FILE...
"""

import sys
from pathlib import Path

FOLDERS = ("rules", "targets")
SUFFIXES = (".rules", ".cost")
# A question mark could start a trigraph.
ESCAPES = [chr(byte) if 32 <= byte < 127 and chr(byte) not in '"\\?' else f"\\{byte:03o}" for byte in range(256)]


def c_string(contents: bytes) -> str:
    lines = contents.splitlines(keepends=True) or [b""]
    return "\n".join('"' + "".join(ESCAPES[byte] for byte in line) + '"' for line in lines)


def write_list(name: str, files: dict[str, Path], output: Path) -> None:
    entries = "".join(f'{{"{label}",\n{c_string(path.read_bytes())}}},\n' for label, path in files.items())
    source = f'#include "driver/embedded.h"\n\nconst embedded_file {name}[] = {{\n{entries}{{0}},\n}};\n'
    if not output.exists() or output.read_text() != source:
        output.write_text(source)


def main(root: Path, output: Path, depfile: Path) -> None:
    folders = [root / name for name in FOLDERS]
    below = sorted(path for folder in folders for path in folder.rglob("*") if not path.name.startswith("."))
    files = [path for path in below if path.suffix in SUFFIXES]
    write_list("embedded_files", {str(path.relative_to(root)): path for path in files}, output)

    # Depending on the folders too makes the build notice new files.
    inputs = [*folders, *filter(Path.is_dir, below), *files]
    depfile.write_text(f"{output}: " + " ".join(str(path).replace(" ", "\\ ") for path in inputs) + "\n")


if __name__ == "__main__":
    if sys.argv[1] == "--as":
        write_list(sys.argv[2], {path.name: path for path in map(Path, sys.argv[4:])}, Path(sys.argv[3]))
    else:
        main(*map(Path, sys.argv[1:]))
