"""Reads the body text of an HTML page."""

import re
from collections.abc import Mapping
from io import StringIO
lazy import csv

from selectolax.lexbor import LexborHTMLParser, LexborNode

from engine.readers.builder import DocumentBuilder
from engine.readers.errors import ReadError
from engine.readers.markup import remove_template_code
from engine.readers.plain import heuristics, read_plain_text
from engine.readers.service_exports import SUBSTACK_INDEX, get_companion_names
lazy from engine.readers.formats.table import is_restricted

# By label for `Document.skipped`. Inline elements have none, and do not end a paragraph.
_SKIPPED_SELECTORS = {
    "": "head, template, noscript, iframe, object, svg, math, audio, video, canvas, rt, rp, "
    "del, s, button, select, textarea, label, [hidden], [aria-hidden=true], "
    "[style*='display:none'], [style*='display: none'], .pagenum, .mw-editsection, "
    "sup.reference, sup.footnote-ref, [role=doc-noteref], [epub\\:type~=noteref], .fnanchor, "
    "sup > a[href^='#'], a[href^='#'] > sup, strike, [epub\\:type~='z3998:stage-direction'], "
    ".lnum, .linenum, .lineno, .line-number, .linenumber, .footnote-anchor",
    "scripts and styles": "script, style",
    "licence sections": ".pg-boilerplate, #pg-header, #pg-footer",
    "navigation blocks": "nav, aside, footer, dialog, [role=navigation], [role=banner], "
    "[role=contentinfo], [role=complementary], [role=search], "
    "div:is(.nav, .navbar, .menu, .sidebar, .footer, #nav, #menu, #sidebar, #footer), "
    "ul:is(.nav, .menu), .breadcrumbs, .toc, #toc",
    "headings": "header, h1, h2, h3, h4, h5, h6, th, summary",
    "embedded posts": ".twitter-tweet, .instagram-media, .bluesky-embed, .mastodon-embed, .tweet",
    "related links": ".sharedaddy, .jp-relatedposts, .related-posts, .related, .post-navigation, "
    ".nav-links, .screen-reader-text, .sr-only, .visually-hidden, .button-wrapper, "
    ".subscription-widget-wrap, .subscription-widget-wrap-editor, .graf--mixtapeEmbed, "
    ".kg-bookmark-card, .kg-signup-card, .kg-button-card, .wp-block-embed",
    "code blocks": "pre",
    "captions and notes": "figcaption, caption, .caption, [data-field=subtitle], .footnote, "
    ".footnotes, .endnote, .endnotes, #footnotes, #endnotes, [role=doc-footnote], "
    "[role^=doc-endnote], [epub\\:type*=footnote], [epub\\:type*=endnote], [epub\\:type*=rearnote]",
}
_COMMENT_CANDIDATES = (
    "[class*=comment i], [id*=comment i], [itemprop=comment], [itemtype$=Comment], "
    "[class*=kommentar i], [id*=kommentar i], [class*=coment i], [id*=coment i], "
    "#disqus_thread, #respond, #isso-thread, #responses, .responses, .webmentions, .h-cite"
)
_COMMENT_WORD = re.compile(r"comm?ent|kommentar", re.I)
# A class such as "has-comments" or "commentary" belongs to the author's own text.
_NOT_A_COMMENT = re.compile(
    r"commentar[yi]|commented|(?:^|[-_])(?:has|no|with|show|allow|tag|category)[-_]"
    r"|[-_](?:open|closed|enabled|disabled|on|off)$",
    re.I,
)
_ARTICLE_SELECTOR = "body, main, h1, .entry-content, .post-body, [itemprop=articleBody]"
_DRAFT_REASON = "it is a draft or a restricted post, which is never read. Use published posts"
_REASONS_BY_SELECTOR = {
    "meta[name=generator][content=fast-markov]": "it is a page of generated quotes. Use its source",
    # Telegram, Discord, Meta, Signal, iMessage and Element. Notices look like messages.
    ".history > .message .from_name, .chatlog .chatlog__message-group, ._a706 ._a6-g, "
    "._4t5n ._2let, .msg .sender, .message .timestamp ~ .sender, .mx_EventTile": (
        "it is a chat or account export in HTML. Export it again as JSON or text"
    ),
    "body > section.h-card > h3.p-name": "it is an export's account page. Use the whole export",
    # Medium links a published post by its title, and a draft only by its id.
    "footer:not(:has(.p-canonical, time)) a[href^='https://medium.com/p/']": _DRAFT_REASON,
}
_PERSONA_SELECTOR = "td[epub\\:type~='z3998:persona']"
_BLOCK_SELECTOR = (
    "p, div, li, dt, dd, td, blockquote, section, article, main, ul, ol, hr, address, figure, "
    "center, form, details, table"
)
# Placeholders that survive the collapsing of the source's own newlines.
_LINE_END, _PARAGRAPH_END = "\u2028", "\u2029"
_SPACES = re.compile("  +")
# Valid in XHTML, but an HTML parser would nest the rest of the page inside them.
_SELF_CLOSING_TAG = re.compile(r"<(?:title|script|style|a|span|div)\b[^<>]*/>", re.I)


def read_html(page: str, builder: DocumentBuilder) -> None:
    name = builder.path.name
    has_index = SUBSTACK_INDEX in get_companion_names(name)
    skipped_ids = has_index and builder.load_companion(SUBSTACK_INDEX, _list_unpublished_posts)
    is_medium_draft = name.startswith("draft_") and "posts" in builder.path.parts
    if is_medium_draft or name.removesuffix(".html") in (skipped_ids or ()):
        raise ReadError(_DRAFT_REASON)
    text = extract_page_text(remove_template_code(page), builder, {})
    read_plain_text(text, builder, from_markup=True)


def _list_unpublished_posts(index: str) -> set[str]:
    rows = csv.DictReader(StringIO(index), restkey="")
    return {row.get("post_id", "") for row in rows if is_restricted(row)}


def extract_page_text(
    page: str, builder: DocumentBuilder, extra_selectors: Mapping[str, str]
) -> str:
    """Return the prose of `page`, omitting the elements that match `extra_selectors` as well."""
    tree = LexborHTMLParser(_SELF_CLOSING_TAG.sub("", page))
    for selector, reason in _REASONS_BY_SELECTOR.items():
        if tree.css_first(selector):
            raise ReadError(reason)
    _remove_nodes(list(filter(_is_comment, tree.css(_COMMENT_CANDIDATES))), "comments", builder)
    for cell in tree.css(_PERSONA_SELECTOR) if builder.content_filter.speaker else ():
        _label_speech(cell)
    for label, selector in [*extra_selectors.items(), *_SKIPPED_SELECTORS.items()]:
        _remove_nodes(tree.css(selector), label, builder)
    _remove_nodes([*filter(_is_menu_item, tree.css("li"))], "navigation blocks", builder)
    _remove_nodes([*filter(_is_skip_link, tree.css("a[href*='#']"))], "navigation blocks", builder)
    _remove_nodes([*filter(_is_data_cell, tree.css("td"))], "table cells", builder)
    return _flatten_tree(tree)


def extract_fragment_text(fragment: str, builder: DocumentBuilder) -> str:
    """Return the text of a post, without its quotations and code."""
    tree = LexborHTMLParser(fragment)
    _remove_nodes(tree.css("blockquote, .quote-inline"), "quoted replies", builder)
    _remove_nodes(tree.css("pre, script, style, del, s"), "", builder)
    return _flatten_tree(tree)


def _flatten_tree(tree: LexborHTMLParser) -> str:
    for block in tree.css(_BLOCK_SELECTOR):
        block.insert_before(_PARAGRAPH_END)
        block.insert_after(_PARAGRAPH_END)
    for line_break in tree.css("br"):
        line_break.insert_before(_LINE_END)
    text = tree.body.text() if tree.body else ""
    # Several times faster than one pattern, which has no literal prefix.
    for character in "\t\n\r\f":
        text = text.replace(character, " ")
    text = _SPACES.sub(" ", text)
    return text.replace(_LINE_END, "\n").replace(_PARAGRAPH_END, "\n\n")


def _remove_nodes(nodes: list[LexborNode], label: str, builder: DocumentBuilder) -> None:
    # Innermost first, so that no node is accessed after its parent is freed.
    for node in reversed(nodes):
        if label:
            node.insert_before(_PARAGRAPH_END)
            builder.count_skipped(label)
        node.decompose()


def _is_comment(node: LexborNode) -> bool:
    attributes = node.attributes
    names = f"{attributes.get('class') or ''} {attributes.get('id') or ''}".split()
    names = list(filter(_COMMENT_WORD.search, names))
    if node.tag == "span" or (names and all(map(_NOT_A_COMMENT.search, names))):
        return False
    return node.css_first(_ARTICLE_SELECTOR) is None


def _label_speech(persona_cell: LexborNode) -> None:
    """Convert a row of a play that is set as a table to a labeled paragraph."""
    if (row := persona_cell.parent) and len(cells := row.css("td")) == 2:
        speech = cells[1].css_first("p") or cells[1]
        if speech.first_child:
            speech.first_child.insert_before(f"{persona_cell.text().strip().upper()}: ")


def _is_menu_item(item: LexborNode) -> bool:
    link = item.css_first("a[href]")
    return link is not None and link.text(strip=True) == item.text(strip=True)


def _is_skip_link(link: LexborNode) -> bool:
    """In any language, it is a short link to a fragment, with no text beside it."""
    parent, text = link.parent, link.text().strip()
    if not parent or parent.tag in ("em", "i", "b", "strong") or not 0 < len(text) < 60:
        return False
    return text.startswith("Skip to ") or not parent.text(deep=False, strip=True)


def _is_data_cell(cell: LexborNode) -> bool:
    return cell.css_first("table") is None and heuristics.is_data_cell(cell.text())
