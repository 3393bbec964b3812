"""The examples of the manual run, its links resolve, and its references are complete."""

import os
import re
import shlex
import subprocess
import sys
import textwrap
from dataclasses import fields, is_dataclass
from itertools import pairwise
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

import engine
import engine.export
from tests.support.corpora import SEA_TEXT
from tests.support.processes import COMMAND, ROOT, SAMPLE_PATH, TIMEOUT_SECONDS, build_environment

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
RUNNERS = {"sh": ["bash", "-e", "-o", "pipefail"], "python": [sys.executable]}
FENCE = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
EXAMPLE_FILES = {
    "book.txt": SAMPLE_PATH.read_text(encoding="utf-8"),
    "sea.txt": SEA_TEXT,
    "chat.txt": (ROOT / "docs" / "chat.txt").read_text(encoding="utf-8"),
}
"""The files that exist in the working directory of each page's examples."""


def extract_examples(page, language):
    """Concatenate the examples of `page` in `language`, so that each can use earlier results."""
    fences = FENCE.findall(page.read_text(encoding="utf-8"))
    return "\n".join(textwrap.dedent(code) for _, name, code in fences if name == language)


def parse_page(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def iter_link_targets(page):
    for block in parse_page(page):
        for token in (block, *(block.children or ())):
            if target := token.attrs.get("href") or token.attrs.get("src"):
                yield target
            elif token.type in ("html_block", "html_inline"):
                yield from re.findall(r'(?:href|src)="([^"]+)"', token.content)


def list_anchors(page):
    """Return the anchor that GitHub derives from each heading of `page`."""
    headings = (b.content for a, b in pairwise(parse_page(page)) if a.type == "heading_open")
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def is_broken_link(page, target):
    url = urlsplit(target)
    if url.scheme:
        return False
    path = page.parent / unquote(url.path) if url.path else page
    if not path.exists():
        return True
    return bool(url.fragment) and unquote(url.fragment) not in list_anchors(path)


def list_code_names(page_name):
    """Return the identifiers in the inline code of a page of docs/."""
    tokens = [*(block.children or ()) for block in parse_page(ROOT / "docs" / page_name)]
    return {*re.findall(r"\w+", token.content) for token in tokens if token.type == "code_inline"}


@pytest.fixture
def executable_search_path(tmp_path):
    launcher = tmp_path / "bin" / "fast-markov"
    launcher.parent.mkdir()
    launcher.write_text(f'#!/bin/sh\nexec {shlex.join(COMMAND)} "$@"\n')
    launcher.chmod(0o755)
    return os.pathsep.join([str(launcher.parent), os.environ["PATH"], "/usr/games"])


@pytest.mark.parametrize(
    ("page", "language"),
    [
        pytest.param(page, language, id=f"{page.name}-{language}")
        for page in PAGES
        for language in RUNNERS
        if extract_examples(page, language)
    ],
)
def test_documentation_examples_run(page, language, tmp_path, executable_search_path):
    script_path, working_directory = tmp_path / "examples", tmp_path / "work"
    script_path.write_text(extract_examples(page, language), encoding="utf-8")
    working_directory.mkdir()
    for name, content in EXAMPLE_FILES.items():
        (working_directory / name).write_text(content, encoding="utf-8")
    result = subprocess.run(
        [*RUNNERS[language], script_path],
        cwd=working_directory,
        env=build_environment(PATH=executable_search_path),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=TIMEOUT_SECONDS,
    )
    assert result.returncode == 0, result.stderr
    assert "Traceback" not in result.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_and_anchors_resolve(page):
    assert [target for target in iter_link_targets(page) if is_broken_link(page, target)] == []


def test_api_reference_names_every_export_field_and_voice_method():
    expected = {*engine.__all__, *engine.export.__all__}
    expected |= {name for name in dir(engine.Voice) if not name.startswith("_")}
    for value in (getattr(engine, name) for name in engine.__all__):
        if is_dataclass(value) and value is not engine.Options:
            expected |= {field.name for field in fields(value) if not field.name.startswith("_")}
    assert expected - list_code_names("api.md") == set()


def test_command_reference_names_every_option():
    text = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    expected = {"--" + field.name.replace("_", "-") for field in fields(engine.Options)}
    assert expected - set(re.findall(r"`(--[\w-]+)", text)) == set()


def test_ci_runs_readme_test_command():
    console = extract_examples(ROOT / "README.md", "console").splitlines()
    [command] = [line for line in console if line.endswith(".venv/bin/pytest")]
    assert command in (ROOT / ".ci" / "run").read_text()
