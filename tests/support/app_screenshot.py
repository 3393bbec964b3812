"""Regenerates docs/app.svg from the sample voice: `python -m tests.support.app_screenshot`.

It uses a temporary cache, so the model counts as installed only if FAST_MARKOV_MODELS has it.
"""

import asyncio
import os
import re
import shutil
import tempfile
from pathlib import Path

from engine import Options, Voice
from tests.support.app_driver import run_app
from tests.support.processes import ROOT

RATING_COUNT = 40


def store_ratings(voice):
    for _ in range(RATING_COUNT):
        quote = voice.quote(quality="fast")
        voice.rate(quote, "good" if quote.pieces[-1].is_guest else "bad")


async def save_screenshot(directory):
    for name in ("FAST_MARKOV_HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"):
        os.environ[name] = str(directory / name)
    os.environ.pop("NO_COLOR", None)
    voice_directory = directory / "sample"
    voice_directory.mkdir()
    for name in ("input", "byline"):
        shutil.copy(ROOT / name, voice_directory)
    with Voice.open(
        voice_directory, options=Options(seed=1, quality="auto", humor="strong")
    ) as voice:
        store_ratings(voice)
        async with run_app(voice, (100, 26)) as driver:
            driver.app.theme = "ink"
            await driver.press("g")
            await driver.wait_for_quote()
            svg = driver.app.export_screenshot()
    # Rich links to a web font. The image must load nothing from the network.
    svg = re.sub(r"\s*@font-face \{.*?\}", "", svg, flags=re.DOTALL)
    svg = svg.replace("Fira Code,", "ui-monospace, Menlo, Consolas, DejaVu Sans Mono,")
    (ROOT / "docs" / "app.svg").write_text(svg, "utf-8")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary_directory:
        asyncio.run(save_screenshot(Path(temporary_directory)))
