import ast
import re
from pathlib import Path

import numpy as np

from sensillum._utils.errors import counted

ROOT = Path(__file__).parents[1]
UNDECIDED_PLURAL = re.compile(r"[a-z]\((?:s|es|ies)\)")


def texts(path):
    text = path.read_text("utf-8")
    if path.suffix != ".py":
        return [text]
    return [str(node.value) for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Constant)]


def test_no_text_leaves_its_plural_to_the_reader():
    paths = [
        path
        for folder in ("src/sensillum", "scripts", "workflow", "docs")
        for path in (ROOT / folder).rglob("*")
        if path.suffix in (".py", ".smk", ".j2", ".md", ".txt")
    ]
    assert len(paths) > 100
    assert [path for path in paths if any(map(UNDECIDED_PLURAL.search, texts(path)))] == []


def test_only_one_is_singular():
    found = [counted(count, "bin is", "bins are") for count in np.array([0, 1, 2, 1001])]
    assert found == ["0 bins are", "1 bin is", "2 bins are", "1,001 bins are"]
