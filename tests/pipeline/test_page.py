"""The page in a real browser, alone and beside its results."""

import shutil
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from sensillum.pipeline.findings import Findings
from sensillum.pipeline.page import render
from sensillum.stats.intervals import Interval
from sensillum.stats.verdicts import judge
from sensillum.studies.registry import FIGURES, STUDIES

pytestmark = pytest.mark.xdist_group("page")

NAME = "a lab's <b>long_name_that_would_never_fit_on_the_screen_of_a_telephone_unbroken"
FIGURE = FIGURES["duration"]
UP, DOWN = Interval(2, 1, 3), Interval(-2, -3, -1)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    claims = [
        judge("It rises.", "recorded", "Above 0.", {"a": UP}, above=0),
        judge("Both rise.", "recorded", "Above 0.", {"a": UP, "b": DOWN}, above=0),
    ]
    claims[1] = claims[1].shown_in(FIGURE.name, "B")
    findings = [
        Findings("sparse", "random", "simulated", "A model.", [], claims[:1]),
        Findings(
            "discrimination", NAME, "recorded", "", [], claims, "We counted.", (), "It works."
        ),
    ]
    about = {
        "preset": "test",
        "notices": [],
        "options": ["--preset", "test"],
        "changed": "seed: 3\n",
        "own_studies": ["discrimination"],
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        images = [Path(FIGURE.path(NAME, kind)) for kind in ("webp", "png", "pdf")]
        images[0].parent.mkdir(parents=True)
        for path in images:
            Image.new("RGB", (1500, 900)).save(path)
        page = render(STUDIES, findings, images[:1], about)
    (folder / "results/index.html").write_text(page, encoding="utf-8")
    return folder / "results"


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("neither chromium nor google-chrome is installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser, results):
    tab = browser.new_page(viewport={"width": 390, "height": 700})
    faults = []
    tab.on("pageerror", lambda fault: faults.append(fault))
    tab.goto((results / "index.html").as_uri())
    yield tab
    tab.close()
    assert not faults


def test_the_users_own_result_leads_and_nothing_is_wider_than_a_telephone(page):
    expect(page.locator(".card").first).to_contain_text("It works.")
    expect(page.locator(".card").first).to_contain_text(NAME)
    assert page.locator("h1").all_inner_texts()[1:3] == ["Figures", "Claims"]
    page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.locator("#about").scroll_into_view_if_needed()
    expect(page.get_by_role("link", name="Summary", exact=True)).to_be_in_viewport()


def test_claims_are_listed_by_verdict_and_lead_to_their_figure_by_keyboard(page):
    page.get_by_label("all (3)").focus()
    for key in ("ArrowRight", "ArrowRight", "Tab", "Enter"):
        page.keyboard.press(key)
    (shown,) = page.locator("[data-verdict]:visible").all()
    assert shown.locator("td:last-child").all_inner_texts() == ["met", "contradicted"]
    for key in ("Tab", "Enter", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("dialog img")).to_be_visible()
    expect(page.locator("dialog")).to_contain_text(FIGURE.caption().split()[0])
    page.keyboard.press("Escape")
    expect(page.locator("dialog")).to_be_hidden()


def test_it_prints_with_legible_verdicts_and_the_methods(page):
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(page.get_by_text("We counted.")).to_be_visible()
    expect(page.get_by_text("the results describe our model")).to_be_visible()
    expect(page.locator("nav")).to_be_hidden()
    expect(page.locator(".claims .partly")).to_have_css("color", "rgb(0, 0, 0)")


def test_without_claims_there_is_no_section_for_them():
    about = {"preset": "test", "notices": [], "options": [], "changed": "", "own_studies": []}
    found = Findings("classification", "q", "recorded", "", [], [])
    assert ">Claims<" not in render(STUDIES, [found], [], about)


def test_files_are_linked_only_if_they_are_there(page, results, tmp_path):
    page.get_by_role("link", name="PNG").click()
    assert page.evaluate("document.querySelector('img').naturalWidth") == 1500

    page.goto(
        Path(shutil.copy(results / "index.html", tmp_path)).as_uri(), wait_until="networkidle"
    )
    links = page.eval_on_selector_all("a[href]", "all => all.map(a => a.getAttribute('href'))")
    places = page.eval_on_selector_all("[id]", "all => all.map(one => '#' + one.id)")
    assert links
    assert set(links) <= set(places)
