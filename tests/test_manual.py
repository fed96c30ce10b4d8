import re
from pathlib import Path

import pytest

from sensillum.pipeline.catalogue import FIGURES

ROOT = Path(__file__).parents[1]
PAGES = {
    path: path.read_text("utf-8") for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}
EXAMPLES = [
    pytest.param(code, id=path.stem)
    for path, text in PAGES.items()
    for code in re.findall(r"```python\n(.*?)```", text, re.DOTALL)
]


@pytest.mark.parametrize("code", EXAMPLES)
def test_python_example_runs_and_prints(code, capsys):
    exec(code, {})
    assert capsys.readouterr().out.strip()


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.stem)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", PAGES[page])
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_figure_is_listed_with_its_source():
    listed = PAGES[ROOT / "docs/figures.md"].splitlines()
    rows = [f"| `{one.name}` | {one.title} | {one.source} |" for one in FIGURES.values()]
    assert [row for row in rows if row not in listed] == []
