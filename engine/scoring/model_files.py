"""Locates the language model on disk, and describes the files that it is built from."""

import os
from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from engine.common.paths import expand_user, get_cache_directory


class HubFile(NamedTuple):
    repository: str
    revision: str
    name: str
    size: int
    sha256: str


HUB_REPOSITORY = "FacebookAI/roberta-base"
HUB_REVISION = "e2da8e2f811d1448a5b465c236feacd80ffbac7b"
_EMBEDDER_REPOSITORY = "sentence-transformers/all-MiniLM-L6-v2"
_EMBEDDER_REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
TOKENIZER_FILE = HubFile(
    HUB_REPOSITORY,
    HUB_REVISION,
    "tokenizer.json",
    1_355_863,
    "847bbeab6174d66a88898f729d52fa8d355fafe1bea101cf960dd404581df70e",
)
BACKBONE_FILE = HubFile(
    HUB_REPOSITORY,
    HUB_REVISION,
    "model.safetensors",
    498_818_054,
    "5bde1d28afb363d0103324efeb5afc8b2b397fe5e04beabb9b1ef355255ade81",
)
EMBEDDER_TOKENIZER_FILE = HubFile(
    _EMBEDDER_REPOSITORY,
    _EMBEDDER_REVISION,
    "tokenizer.json",
    466_247,
    "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
)
EMBEDDER_FILE = HubFile(
    _EMBEDDER_REPOSITORY,
    _EMBEDDER_REVISION,
    "model.safetensors",
    90_868_376,
    "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
)
HUB_FILES = (TOKENIZER_FILE, BACKBONE_FILE, EMBEDDER_TOKENIZER_FILE, EMBEDDER_FILE)
MODEL_LANGUAGES = ("en",)

WEIGHTS_DIRECTORY = Path(__file__).with_name("weights")
ADAPTER_PATH = WEIGHTS_DIRECTORY / "adapter.safetensors"
ADAPTER_VERSION_PATH = WEIGHTS_DIRECTORY / "adapter.version"
MODEL_DIRECTORY_PREFIX = "roberta-coherence-"
EMBEDDER_DIRECTORY_NAME = "embedder"
CHECKSUM_FILE_NAME = "checksum"


@dataclass(frozen=True)
class ModelStatus:
    """The state of the language model that `quality="high"` uses.

    Attributes:
        is_installed: Whether the version that this release needs is in `directory`.
        download_bytes: The size of the download.
        directory: Where the model is or will be installed.
        languages: The codes of the languages that the model is used for.
    """

    is_installed: bool
    download_bytes: int
    directory: Path
    languages: tuple[str, ...]


def get_model_status() -> ModelStatus:
    """Return the state of the language model, without loading it or using the network."""
    override = os.environ.get("FAST_MARKOV_MODELS")
    parent = expand_user(override).absolute() if override else get_cache_directory() / "models"
    directory = parent / (MODEL_DIRECTORY_PREFIX + _read_adapter_version())
    is_installed = os.path.exists(directory / CHECKSUM_FILE_NAME)  # noqa: PTH110
    download_bytes = sum(file.size for file in HUB_FILES)
    return ModelStatus(is_installed, download_bytes, directory, MODEL_LANGUAGES)


@cache
def _read_adapter_version() -> str:
    return ADAPTER_VERSION_PATH.read_text().strip()


def is_model_language(language: str) -> bool:
    return language.partition("-")[0] in MODEL_LANGUAGES


def compute_checksum(directory: Path) -> str:
    checksum = 0
    names = "config.json", "model.bin", "vocabulary.json", TOKENIZER_FILE.name
    for parent, name in product((directory, directory / EMBEDDER_DIRECTORY_NAME), names):
        with (parent / name).open("rb") as file:
            while chunk := file.read(1 << 20):
                checksum = crc32(chunk, checksum)
    return f"{checksum:08x}"


def is_intact(directory: Path) -> bool:
    """Return whether the model in `directory` matches the checksum from its installation."""
    try:
        return (directory / CHECKSUM_FILE_NAME).read_bytes() == compute_checksum(directory).encode()
    except OSError:
        return False
