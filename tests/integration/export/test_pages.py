"""The HTML pages, rendered in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from engine.export import render_snapshot
from engine.export.pages import render_gallery, render_quote_page
from tests.support.cards import get_smallest_margin, open_card

PHONE_VIEWPORT = {"width": 320, "height": 640}
CLIPBOARD_PERMISSIONS = ["clipboard-read", "clipboard-write"]
TEXTS = ("We don’t rebuild.", "The Café is our front porch.", "Мы верим в команду.")


def render_first_snapshot(quotes, byline, language):
    return render_snapshot(quotes[0], language)


parametrize_pages = pytest.mark.parametrize(
    "render", [render_first_snapshot, render_gallery, render_quote_page]
)


def get_visible_quotes(page):
    return page.locator("figure:not([hidden]) blockquote").all_text_contents()


def get_computed_style(page, selector, name):
    expression = "(element, name) => getComputedStyle(element)[name]"
    return str(page.locator(selector).evaluate(expression, name))


def get_brightness(page, name):
    return sum(map(int, re.findall(r"\d+", get_computed_style(page, "body", name)))) / (3 * 255)


@parametrize_pages
def test_page_has_byline_metadata_and_disclaimer(open_page, make_quotes, render):
    page = open_page(render(make_quotes("Мы верим.", byline="Директор"), "Директор", "ru"))
    expect(page.locator("html")).to_have_attribute("lang", "ru")
    expect(page.locator("main")).to_contain_text("Директор")
    expect(page.locator("footer")).to_contain_text("generated")
    expect(page.locator("[property='og:title']")).to_have_attribute("content", page.title())
    for tag in ("[name=description]", "[property='og:description']"):
        expect(page.locator(tag)).to_have_attribute("content", re.compile("Директор.*Generated"))


@parametrize_pages
@pytest.mark.parametrize(
    "markup", ["</script></title><b>x</b>", "<!-- <script>", "\"'><b>&amp; {{ 1 }} \\u0041"]
)
def test_markup_is_escaped(open_page, make_quotes, render, markup):
    page = open_page(render(make_quotes(markup, byline=markup), markup, markup))
    assert get_visible_quotes(page) == [markup]
    assert markup in page.title()
    expect(page.locator("figcaption, h1")).to_have_text(markup)
    expect(page.locator("b")).to_have_count(0)


@parametrize_pages
def test_page_without_javascript_shows_quote_and_hides_controls(open_page, make_quotes, render):
    page = open_page(render(make_quotes(*TEXTS), "", "en"), java_script_enabled=False)
    expect(page.get_by_text(TEXTS[0])).to_be_visible()
    expect(page.locator("button:visible, input:visible")).to_have_count(0)


@parametrize_pages
def test_page_does_not_overflow_phone_viewport(open_page, make_quotes, render):
    word = "Donaudampfschiff" * 8
    page = open_page(render(make_quotes(word, byline=word), word, "de"), viewport=PHONE_VIEWPORT)
    for element in page.locator("html, blockquote").all():
        assert element.evaluate("element => element.scrollWidth") <= PHONE_VIEWPORT["width"]


@parametrize_pages
def test_dark_page_prints_black_on_white_without_controls(open_page, make_quotes, render):
    page = open_page(render(make_quotes(*TEXTS), "", "en"), color_scheme="dark")
    assert get_brightness(page, "backgroundColor") < 0.2 < 0.8 < get_brightness(page, "color")
    page.emulate_media(media="print")
    assert (get_brightness(page, "backgroundColor"), get_brightness(page, "color")) == (1, 0)
    expect(page.locator("button:visible, input:visible")).to_have_count(0)


@pytest.mark.parametrize("render", [render_gallery, render_quote_page])
@pytest.mark.parametrize("clipboard_api", [True, False])
def test_copy_includes_quote_and_byline(open_page, make_quotes, render, clipboard_api):
    page = open_page(
        render(make_quotes(*TEXTS), "The Director", "en"), permissions=CLIPBOARD_PERMISSIONS
    )
    clipboard = page.evaluate_handle("navigator.clipboard")
    clipboard.evaluate("clipboard => clipboard.writeText('')")
    if not clipboard_api:
        page.evaluate("delete Navigator.prototype.clipboard")
    page.get_by_role("button", name="Copy").last.click()
    expect(page.get_by_role("button", name="Copied", exact=True)).to_be_visible()
    copied = clipboard.evaluate("clipboard => clipboard.readText()")
    assert copied == f"{get_visible_quotes(page)[-1]}\n— The Director"


def test_font_size_decreases_with_text_width(open_page, make_quotes):
    sizes = []
    for quote in make_quotes("go on " * 8, "梦" * 48, "go on " * 40, "go on " * 100):
        page = open_page(render_snapshot(quote, "en"))
        expect(page.locator("footer")).to_be_in_viewport(ratio=1)
        sizes.append(float(get_computed_style(page, "blockquote", "fontSize").removesuffix("px")))
    assert sizes == sorted(set(sizes), reverse=True)


@pytest.mark.parametrize(
    "advance_quote",
    [
        pytest.param(lambda page: page.reload(), id="refresh"),
        pytest.param(lambda page: page.keyboard.press("Space"), id="space"),
        pytest.param(lambda page: page.keyboard.press("n"), id="letter"),
        pytest.param(lambda page: page.tap("blockquote"), id="tap"),
        pytest.param(lambda page: page.click("#next-quote"), id="button"),
        pytest.param(lambda page: page.press("#next-quote", "Enter"), id="button by key"),
    ],
)
def test_quote_page_shows_all_quotes_before_repeating(open_page, make_quotes, advance_quote):
    texts = [f"Rule {number}." for number in range(6)]
    page = open_page(render_quote_page(make_quotes(*texts), "", "en"), has_touch=True)
    seen = []
    for _ in texts:
        seen += get_visible_quotes(page)
        advance_quote(page)
    assert sorted(seen) == texts


def test_left_arrow_shows_previous_quote(open_page, make_quotes):
    page = open_page(render_quote_page(make_quotes(*TEXTS), "", "en"))
    first = get_visible_quotes(page)
    page.keyboard.press("ArrowRight")
    assert get_visible_quotes(page) != first
    page.keyboard.press("ArrowLeft")
    assert get_visible_quotes(page) == first


def test_shortcuts_scrolling_and_selection_do_not_advance(open_page, make_quotes):
    page = open_page(render_quote_page(make_quotes(*TEXTS), "", "en"))
    first = get_visible_quotes(page)
    for key in ("Control+c", "ArrowDown", "Tab"):
        page.keyboard.press(key)
        assert get_visible_quotes(page) == first
    quote = page.locator("blockquote")
    quote.drag_to(quote, source_position={"x": 2, "y": 30}, target_position={"x": 200, "y": 30})
    assert get_visible_quotes(page) == first


def test_search_matches_all_words_ignoring_case_and_accents(open_page, make_quotes):
    page = open_page(render_gallery(make_quotes(*TEXTS), "", "en"))
    searches = {"DON'T": TEXTS[0], "porch cafe": TEXTS[1], "мы": TEXTS[2]}
    for words, expected in searches.items():
        page.get_by_role("searchbox").fill(words)
        assert get_visible_quotes(page) == [expected]
        expect(page.get_by_role("search")).to_have_text("1 of 3 quotes")
        expect(page.get_by_text("No quote has")).to_be_hidden()


def test_search_without_matches_shows_notice_until_escape(open_page, make_quotes):
    page = open_page(render_gallery(make_quotes(*TEXTS), "", "en"))
    page.keyboard.type("/rebuild porch")
    expect(page.get_by_role("searchbox")).to_have_value("rebuild porch")
    expect(page.get_by_text("No quote has")).to_be_visible()
    page.keyboard.press("Escape")
    assert get_visible_quotes(page) == list(TEXTS)


def test_search_finds_last_of_ten_thousand_quotes(open_page, make_quotes):
    page = open_page(render_gallery(make_quotes(*(f"Rule {n}." for n in range(10_000))), "", "en"))
    page.fill("input", "9999")
    expect(page.locator("figure").last).to_be_in_viewport()
    expect(page.locator(".search")).to_have_text("1 of 10,000 quotes")


@pytest.mark.parametrize(
    ("text", "byline", "color_scheme", "shape", "width"),
    [("Мы верим.", "", "light", "square", 1080), ("Don't go. " * 50, "Zoë", "dark", "wide", 1920)],
    ids=["short", "long"],
)
def test_gallery_saves_card(open_page, make_quotes, text, byline, color_scheme, shape, width):
    html = render_gallery(make_quotes("We win.", text), byline, "en")
    page = open_page(html, color_scheme=color_scheme, viewport=PHONE_VIEWPORT)
    page.get_by_label("Card shape").select_option(shape)
    with page.expect_download() as download:
        page.get_by_role("button", name="Save card").last.click()
    path = download.value.path()
    image = open_card(path.read_bytes())
    assert download.value.suggested_filename.endswith(".png")
    assert image.size == (width, 1080)
    assert (image.getpixel((0, 0))[0] < 128) == (color_scheme == "dark")
    assert get_smallest_margin(image) >= 40


@pytest.mark.parametrize(
    ("text", "expected"),
    [("We \U0010fff0.", "U+10FFF0"), ("go on " * 900, "too long")],
    ids=["no font", "too long"],
)
def test_gallery_refuses_card_that_cannot_be_drawn(open_page, make_quotes, text, expected):
    page = open_page(render_gallery(make_quotes(text), "", "en"))
    page.once("dialog", lambda dialog: dialog.dismiss())
    with page.expect_event("dialog") as dialog:
        page.get_by_role("button", name="Save card").click()
    assert expected in dialog.value.message
