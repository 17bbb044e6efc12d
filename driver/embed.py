#!/usr/bin/env python3
"""Writes the built-in rule and cost files as C. Usage: embed.py ROOT OUTPUT.c DEPFILE"""

import sys
from pathlib import Path

FOLDERS = ("rules", "targets")
SUFFIXES = (".rules", ".cost")
# A question mark could start a trigraph.
ESCAPES = [chr(byte) if 32 <= byte < 127 and chr(byte) not in '"\\?' else f"\\{byte:03o}" for byte in range(256)]


def c_string(contents: bytes) -> str:
    lines = contents.splitlines(keepends=True) or [b""]
    return "\n".join('"' + "".join(ESCAPES[byte] for byte in line) + '"' for line in lines)


def main(root: Path, output: Path, depfile: Path) -> None:
    folders = [root / name for name in FOLDERS]
    below = sorted(path for folder in folders for path in folder.rglob("*") if not path.name.startswith("."))
    files = [path for path in below if path.suffix in SUFFIXES]
    entries = "".join(f'{{"{path.relative_to(root)}",\n{c_string(path.read_bytes())}}},\n' for path in files)
    source = f'#include "driver/embedded.h"\n\nconst embedded_file embedded_files[] = {{\n{entries}{{0}},\n}};\n'
    if not output.exists() or output.read_text() != source:
        output.write_text(source)

    # Depending on the folders too makes the build notice new files.
    inputs = [*folders, *filter(Path.is_dir, below), *files]
    depfile.write_text(f"{output}: " + " ".join(str(path).replace(" ", "\\ ") for path in inputs) + "\n")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
