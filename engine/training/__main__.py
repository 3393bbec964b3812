"""Rebuilds the coherence scorers and the word vectors, in about two hours on one core.

python -m engine.training TEXT_DIRECTORY
"""

import argparse
from pathlib import Path

from engine.scoring import model_files
from engine.scoring.installation import install_model
from engine.scoring.language_model import LanguageModelScorer
from engine.training import rebuild
from engine.training.environment import configure_torch, download_backbone
from engine.training.excerpts import load_excerpts
from engine.training.samples import LABELS_PATH, Sample, read_samples
from engine.training.word_table import build_word_table
from engine.training.word_vectors import build_word_vectors


def rebuild_weights(text_directory: Path) -> None:
    configure_torch()
    backbone_path, tokenizer_path = download_backbone()
    samples, excerpts = read_samples(LABELS_PATH, Sample), load_excerpts(text_directory)
    print("Fine-tuning the language model", flush=True)
    rebuild.train_adapter(samples, backbone_path, tokenizer_path)
    install_model()
    model_directory = model_files.get_model_status().directory
    print("Training the packaged scorer", flush=True)
    build_word_table(excerpts, backbone_path, tokenizer_path)
    towers, teacher = rebuild.train_towers(excerpts), LanguageModelScorer(model_directory)
    rebuild.train_packaged_scorer(towers, excerpts, samples, teacher)
    print("Fitting the word vectors", flush=True)
    build_word_vectors(excerpts, model_directory / model_files.EMBEDDER_DIRECTORY_NAME)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text_directory", type=Path, help="a .txt file for each labelled source")
    rebuild_weights(parser.parse_args().text_directory)
