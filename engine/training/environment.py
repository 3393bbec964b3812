"""What both training commands need before they start."""

from pathlib import Path

import torch
from huggingface_hub import hf_hub_download

from engine.scoring.model_files import BACKBONE_FILE, TOKENIZER_FILE


def configure_torch() -> None:
    torch.manual_seed(0)
    # Gradients become denormal late in training, which makes each step twice as slow.
    torch.set_flush_denormal(True)


def download_backbone() -> tuple[Path, Path]:
    """Return the paths of the backbone's weights and of its tokenizer."""
    backbone_path, tokenizer_path = (
        Path(hf_hub_download(file.repository, file.name, revision=file.revision))
        for file in (BACKBONE_FILE, TOKENIZER_FILE)
    )
    return backbone_path, tokenizer_path
