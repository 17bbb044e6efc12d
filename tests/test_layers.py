#!/usr/bin/env python3
"""The layout: includes point up the table in docs/architecture.md, and the general folders name no target."""

import re
import unittest
from pathlib import Path

from runner.tools import ROOT

FOLDERS = re.findall(r"^\| `([a-z/]+)/` \|", (ROOT / "docs/architecture.md").read_text().split("## Folders")[1]
                     .split("\n## ")[0], re.M)
TARGETS = re.findall(r"^TARGET\((\w+),", (ROOT / "targets/targets.def").read_text(), re.M)
TARGET_WORDS = re.compile(rf"(?<![a-z])({'|'.join(TARGETS)}|arm64|armv\d|thumb|neon|amdgcn|gfx\d+|cortex)(?![a-z])", re.I)
GENERAL = ["ir", "select", "llvm/import", "llvm/passes"]


def sources(folder: str) -> list[Path]:
    return [path.relative_to(ROOT) for path in sorted((ROOT / folder).rglob("*"))
            if path.suffix in (".c", ".h", ".cpp", ".hpp", ".def")]


def rank(path: Path) -> int:
    """The position of the innermost folder that holds it."""
    return next(FOLDERS.index(str(parent)) for parent in path.parents if str(parent) in FOLDERS)


def downward_includes(path: Path, source: str) -> list[str]:
    """One that is not written from the root could hide its folder, so it counts too."""
    return [name for name in re.findall(r'^\s*#\s*include\s*"(.*)"', source, re.M)
            if name.split("/")[0] not in FOLDERS or ".." in name or rank(Path(name)) > rank(path)]


def named_targets(source: str) -> list[str]:
    """An arm of a select is no target."""
    return TARGET_WORDS.findall(re.sub(r"\b(an|each|either|its|chosen|other|one) arm\b", "", source))


class Layers(unittest.TestCase):
    def test_the_table_lists_every_folder_of_the_build(self) -> None:
        built = {path.parent.name for path in ROOT.glob("*/meson.build")}
        self.assertEqual(built, {folder.split("/")[0] for folder in FOLDERS})

    def test_no_folder_includes_from_one_below_it(self) -> None:
        self.assertEqual([], [f"{path} includes {name}" for folder in FOLDERS if folder != "tests"
                              for path in sources(folder) if path.parent != Path("bench/suite")
                              for name in downward_includes(path, (ROOT / path).read_text())])

    def test_general_folders_name_no_target(self) -> None:
        self.assertEqual([], [f"{path} names {word}" for folder in GENERAL for path in sources(folder)
                              for word in named_targets((ROOT / path).read_text())])

    def test_breaches_are_found(self) -> None:
        source = '#include "support/vec.h"\n#include "ir/passes/plan.h"\n#include "../cli/print.h"\n'
        self.assertEqual(downward_includes(Path("ir/op.c"), source), ["ir/passes/plan.h", "../cli/print.h"])
        self.assertEqual(named_targets("if (is_arm(t)) /* AMDGPU does no harm to either arm */"), ["arm", "AMDGPU"])


if __name__ == "__main__":
    unittest.main()
