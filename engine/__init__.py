"""Invents quotations in the voice of any text, and learns which ones its user likes."""

from engine.common.errors import (
    CardError,
    ConstraintError,
    ModelError,
    OptionError,
    RequestCancelledError,
    SourceError,
    SpeakerRequiredError,
    StorageError,
    VoiceError,
    WriteError,
)
from engine.common.progress import ProgressCallback
from engine.common.sanitize import sanitize_text
from engine.config.options import ALL_SPEAKERS, QUALITIES, STYLES, Options
lazy from engine.browser import (
    MixPart,
    SourcePreview,
    VoiceSummary,
    list_voices,
    mix_voices,
    preview_source,
)
lazy from engine.chain import Chain, TableChain
lazy from engine.common.atomic_write import write_atomically
lazy from engine.common.paths import expand_user
lazy from engine.common.quote import Piece, Quote, Rating
lazy from engine.common.stats import FileReport, Stats
lazy from engine.config.guests import list_guests
lazy from engine.config.settings import is_voice_directory
lazy from engine.config.sources import STANDARD_INPUT
lazy from engine.scoring.installation import install_model, remove_model
lazy from engine.scoring.model_files import ModelStatus, get_model_status
lazy from engine.storage.entry import REASONS, Entry
lazy from engine.voice import Voice

__all__ = [
    "ALL_SPEAKERS",
    "QUALITIES",
    "REASONS",
    "STANDARD_INPUT",
    "STYLES",
    "CardError",
    "Chain",
    "ConstraintError",
    "Entry",
    "FileReport",
    "MixPart",
    "ModelError",
    "ModelStatus",
    "OptionError",
    "Options",
    "Piece",
    "ProgressCallback",
    "Quote",
    "Rating",
    "RequestCancelledError",
    "SourceError",
    "SourcePreview",
    "SpeakerRequiredError",
    "Stats",
    "StorageError",
    "TableChain",
    "Voice",
    "VoiceError",
    "VoiceSummary",
    "WriteError",
    "expand_user",
    "get_model_status",
    "install_model",
    "is_voice_directory",
    "list_guests",
    "list_voices",
    "mix_voices",
    "preview_source",
    "remove_model",
    "sanitize_text",
    "write_atomically",
]
