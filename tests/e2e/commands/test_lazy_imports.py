"""Commands defer their imports, which tests in this process do not."""

from tests.support.format_samples import FORMATS, encode_content
from tests.support.processes import run_command

PARAGRAPHS = ["The café was shut, so we walked home.", "Nobody minded the rain.", "We slept well."]


def test_command_reads_every_format(tmp_path):
    paths = []
    for index, (label, name, build_content) in enumerate(FORMATS):
        if label != "count table":
            paths.append(tmp_path / str(index) / name)
            paths[-1].parent.mkdir(parents=True)
            paths[-1].write_bytes(encode_content(build_content(PARAGRAPHS)))
    lines = run_command("sentences", "--all-speakers", *paths).splitlines()
    assert lines.count(PARAGRAPHS[0]) >= len(paths)
