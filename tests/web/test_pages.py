"""Both pages, clicked through in a real browser."""

import os
import shlex
import shutil

import pytest
from helpers import analysis, running
from playwright.sync_api import expect, sync_playwright

from zp_hf.cli import make_parser
from zp_hf.review.store import read_reviewed

BROWSER = os.environ.get("ZP_HF_BROWSER") or next(filter(None, map(shutil.which, ("chromium", "google-chrome"))), None)
pytestmark = [pytest.mark.slow, pytest.mark.skipif(not BROWSER, reason="needs chromium, or ZP_HF_BROWSER")]
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=BROWSER) as browser:
        yield browser


@pytest.fixture(scope="module")
def served():
    with running("serve", "--max_characters", "500") as (address, _):
        yield address


@pytest.fixture
def visit(browser):
    """Opens tabs at a phone's width. None may ask another server, open a dialog or have an error in its script."""
    faults, options = (
        [],
        {"viewport": {"width": 360, "height": 740}, "permissions": ["clipboard-read", "clipboard-write"]},
    )
    with browser.new_context(locale="en-US", **options) as context:

        def tab(address):
            page = context.new_page()
            page.on("request", lambda own: own.url.startswith((address, "data:")) or faults.append(own.url))
            page.on("pageerror", lambda own: faults.append(own))
            page.on("dialog", lambda own: faults.append(own))
            page.goto(address)
            return page

        yield tab
    assert faults == []


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_page_opens_with_a_restored_chat_and_follows_its_controls(visit, served):
    page = visit(served)
    expect(page.locator("#restored")).to_contain_text("客：冷蔵庫はいつ届きますか？")
    page.locator("a.gap", has_text="冷蔵庫").last.press("Enter")
    expect(page.locator(":target ~ mark")).to_have_text("冷蔵庫")
    page.get_by_role("button", name="Copy").click()
    assert page.evaluate("navigator.clipboard.readText()") == page.locator("#restored").text_content()
    counts = []
    for key in ("Home", "End"):
        with page.expect_response("**/analyze") as answer:
            page.locator("#caution").press(key)
        counts.append(len(answer.value.json()["insertions"]))
        expect(page.locator("#restored ins")).to_have_count(counts[-1])
    assert counts[0] > counts[1]
    page.get_by_role("button", name="日本語").click()
    page.get_by_role("button", name="字幕").click()
    expect(page.locator("#restored")).to_contain_text("00:00:03,500 --> 00:00:05,000")
    assert fits(page)


def test_pasted_text_stays_text_and_too_much_is_explained(visit, served, ready):
    page, text = visit(served), "😀<img src=x onerror=alert(1)>\n姉がパンを買った。すぐ食べた。"
    page.get_by_label("A text, or a chat").fill(text)
    expect(page.locator("#restored")).to_have_text(ready(text).restore())
    expect(page.locator("#drawing")).to_contain_text("<img src=x")
    assert page.locator("img").count() == 0
    page.locator("#text").fill("あ" * 501)
    expect(page.get_by_role("alert")).to_contain_text("over 500 characters")
    expect(page.locator("#restored")).to_be_empty()


def test_the_api_docs_work_offline(visit, served):
    page = visit(served)
    page.get_by_role("link", name="The JSON API").click()
    page.get_by_text("/analyze", exact=True).click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"restored"')


def press(page, key, then):
    expect(page.locator("body")).to_have_attribute("aria-busy", "false")
    page.keyboard.press(key)
    expect(page.locator("#question")).to_contain_text(then)


def drag(page, first, last):
    start, end = (page.locator(f"[data-offset='{offset}']").bounding_box() for offset in (first, last))
    page.mouse.move(start["x"] + 1, start["y"] + 8)
    page.mouse.down()
    page.mouse.move(end["x"] + end["width"] - 1, end["y"] + 8, steps=3)
    page.mouse.up()


def decided(folder):
    documents = read_reviewed(folder / "texts.reviewed.jsonl")
    found = {
        (p.text, case): [a.text or a.exophor for a in own]
        for d in documents
        for p in d.predicates
        for case, own in p.by_case().items()
    }
    return found, [d.text_of(own) for d in documents for own in d.false_predicates]


def test_a_whole_review(visit, tmp_path):
    (folder := tmp_path / "my 'files'").mkdir()
    with running("review", analysis(folder)) as (address, _):
        page = visit(address)
        expect(page.locator("#question")).to_contain_text("(author) ガ 食べ")
        press(page, "2", "傘 ヲ 経")
        assert fits(page)
        assert page.locator("img").count() == 0
        drag(page, 40, 41)
        press(page, "p", "— ガ 届け")
        drag(page, 29, 29)
        page.get_by_role("button", name="Use the selection").click()
        expect(page.locator("#question")).to_contain_text("弟 ガ 届け")
        page.locator("[data-offset='37']").click()
        press(page, "d", "パン ヲ 食べ")
        press(page, "x", "弟 ガ 忘れ")
        press(page, "z", "パン ヲ 食べ")
        press(page, "Enter", "弟 ガ 忘れ")
        press(page, "ArrowRight", "パン ヲ 買っ")
        page.get_by_role("button", name="Finish").click()
        command = make_parser().parse_args(shlex.split(page.locator("#command").text_content())[1:])
    assert (command.command, command.settings[0]) == ("adapt", str(folder / "texts.reviewed.jsonl"))
    assert decided(folder) == ({("食べ", "ガ"): ["姉"], ("食べ", "ヲ"): ["パン"], ("届け", "ガ"): ["弟"]}, ["経"])


def test_a_reload_a_second_tab_and_a_kill_lose_nothing(visit, tmp_path):
    with running("review", source := analysis(tmp_path)) as (address, _):
        one, other = visit(address), visit(address)
        expect(other.locator("#question")).to_contain_text("ガ 食べ")
        press(one, "r", "ヲ 経")
        press(other, "x", "(reader) ガ 食べ")
        expect(other.get_by_role("alert")).to_contain_text("another tab")
        press(one, "x", "ヲ 食べ")
        one.reload()
        press(one, "z", "傘 ヲ 経")
    press(one, "Enter", "傘 ヲ 経")
    expect(one.get_by_role("alert")).to_contain_text("does not answer")
    with running("review", source) as (address, _):
        expect(visit(address).locator("#question")).to_contain_text("傘 ヲ 経")
    assert decided(tmp_path) == ({("食べ", "ガ"): ["reader"]}, [])
