"""Scores sentence boundaries on pySBD's copy of the Golden Rules, beside sentencex alone.

python -m tests.benchmarks.sentences pySBD/tests/lang
"""

import argparse
import ast
import re
from pathlib import Path

import sentencex

from engine.corpus.build import build_text_corpus


def load_rules(directory):
    """Yield each language code with its (text, sentences) pairs. The files are not executed."""
    for path in sorted(directory.glob("test_*.py")):
        cases = []
        for node in ast.parse(path.read_text("utf-8")).body:
            name = node.targets[0].id if isinstance(node, ast.Assign) else ""
            if match := re.fullmatch(r"GOLDEN_(\w\w)_RULES_TEST_CASES", name):
                language = match[1].lower()
            if match or name in ("RU_MORE_TEST_CASES", "DE_CLEAN_RULES_TEST_CASES"):
                rows = (
                    row.args if isinstance(row, ast.Call) else row.elts for row in node.value.elts
                )
                cases += [tuple(map(ast.literal_eval, row)) for row in rows]
        if cases:
            yield language, cases


def split_with_engine(language, text):
    return build_text_corpus("rule", [text], language).iter_sentences()


def strip_punctuation(sentences):
    """Only boundaries are compared, since the engine normalizes spaces and quotation marks."""
    return list(filter(None, ("".join(filter(str.isalnum, each)) for each in sentences)))


def count_passes(split, language, cases):
    return sum(
        strip_punctuation(split(language, text)) == strip_punctuation(expected)
        for text, expected in cases
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path)
    print("| language | rules | fast-markov | sentencex |\n| --- | --- | --- | --- |")
    for language, cases in load_rules(parser.parse_args().directory):
        splitters = split_with_engine, sentencex.segment
        scores = " | ".join(str(count_passes(split, language, cases)) for split in splitters)
        print(f"| {language} | {len(cases)} | {scores} |")


if __name__ == "__main__":
    main()
