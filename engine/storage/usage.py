"""Records each opened voice in the data directory. A record's mtime is the time of last use."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from engine.common.errors import OptionError
from engine.common.paths import get_data_directory
from engine.config.options import HUMOR_LEVELS, READ_OPTIONS, Options
from engine.config.sources import VoiceConfig
from engine.storage.catalog import compute_key
lazy from engine.common.atomic_write import write_files

_RECORDED_OPTIONS = (*READ_OPTIONS, "language", "weight", "byline")


class Usage(NamedTuple):
    name: str
    sources: tuple[str, ...]
    options: Options
    database_path: Path
    used_at: float


def record_usage(config: VoiceConfig, options: Options, database_path: Path) -> None:
    """Record that the caller opened `config` with `options`. A failure is ignored."""
    database = str(database_path)
    path = _get_record_path(database_path, ".json")
    sources = list(map(str, config.argument_paths))
    values = {name: value for name in _RECORDED_OPTIONS if (value := getattr(options, name))}
    with suppress(OSError):
        previous = None
        with suppress(OSError, ValueError, TypeError, KeyError):
            record = json.loads(previous := path.read_bytes())
            # Most commands have no use for these. A voice directory has its own files for them.
            if record["sources"] == sources and not config.directory:
                kept = (name for name in ("weight", "byline") if name in record["options"])
                values = {name: record["options"][name] for name in kept} | values
        record = {"name": config.name, "sources": sources, "options": values, "database": database}
        content = json.dumps(record, sort_keys=True).encode()
        if content == previous:
            os.utime(path)
        else:
            _write_record(path, content)


def iter_usages() -> Iterator[Usage]:
    """Yield the readable records."""
    for path in _get_directory().glob("*.json"):
        with suppress(OSError, ValueError, TypeError, KeyError, OptionError):
            record: dict[str, Any] = json.loads(path.read_bytes())
            name, sources = str(record["name"]), tuple(map(str, record["sources"]))
            options, database_path = Options(**record["options"]), Path(record["database"])
            yield Usage(name, sources, options, database_path, path.stat().st_mtime)


def load_humor_level(database_path: Path) -> str | None:
    """Return the level that `save_humor_level` stored, unless it is missing or unreadable."""
    with suppress(OSError, ValueError):
        level = _get_record_path(database_path, ".humor").read_text("ascii")
        return level if level in HUMOR_LEVELS else None
    return None


def save_humor_level(database_path: Path, level: str | None) -> None:
    """Store the app's level for a voice, or remove it for None. A failure is ignored."""
    # A separate file, because every command rewrites the usage record.
    path = _get_record_path(database_path, ".humor")
    with suppress(OSError):
        if level:
            _write_record(path, level.encode())
        else:
            path.unlink()


def _write_record(path: Path, content: bytes) -> None:
    get_data_directory().mkdir(0o700, parents=True, exist_ok=True)
    path.parent.mkdir(0o700, exist_ok=True)
    write_files([(path, content)], private=True, sync=False)


def _get_record_path(database_path: Path, suffix: str) -> Path:
    return _get_directory() / f"{compute_key([str(database_path.absolute())])}{suffix}"


def _get_directory() -> Path:
    return get_data_directory() / "recent"
