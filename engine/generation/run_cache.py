"""Small JSON values that one run leaves for the next. A missing or damaged file is no value."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from engine.common.paths import get_cache_directory
from engine.corpus.cache import QUOTES_SUFFIX
from engine.corpus.collection import CorpusCollection
lazy from engine.common.atomic_write import write_files

_DIGEST_BYTES = 32


class RunCache:
    def __init__(self, collection: CorpusCollection, is_seeded: bool) -> None:
        self._corpus_keys = [corpus.cache_key for corpus in collection.corpora]
        # No cache may change a seeded result.
        self.is_enabled = not is_seeded and all(self._corpus_keys)

    def read(self, key: object, remove: bool = False) -> list[Any]:
        """With `remove`, only one of several concurrent runs gets the value."""
        with suppress(OSError):
            if self.is_enabled:
                path = self._get_path(key)
                if remove:
                    # The rename is the claim. Another run may rewrite `path` at any time.
                    path = path.rename(path.with_name(f"{os.urandom(8).hex()}.tmp"))
                content = path.read_bytes()
                if remove:
                    path.unlink()
                if hashlib.sha256(content[_DIGEST_BYTES:]).digest() == content[:_DIGEST_BYTES]:
                    return json.loads(content[_DIGEST_BYTES:])
        return []

    def write(self, key: object, rows: list[Any]) -> None:
        if self.is_enabled and rows:
            data = json.dumps(rows).encode()
            with suppress(OSError):
                content = hashlib.sha256(data).digest() + data
                write_files([(self._get_path(key), content)], private=True, sync=False)

    def _get_path(self, key: object) -> Path:
        digest = hashlib.sha256(json.dumps([self._corpus_keys, key]).encode()).hexdigest()
        return get_cache_directory() / f"{digest[:40]}{QUOTES_SUFFIX}"
