"""Small JSON values that one run leaves for the next. A missing or damaged file is no value."""

import json
from pathlib import Path
from typing import Any

from xxhash import xxh3_128_hexdigest

from engine.common.cache_file import read_cache_file, write_cache_file
from engine.common.paths import get_cache_directory
from engine.corpus.cache import QUOTES_SUFFIX
from engine.corpus.collection import CorpusCollection


class RunCache:
    def __init__(self, collection: CorpusCollection, is_seeded: bool) -> None:
        self._corpus_keys = [corpus.cache_key for corpus in collection.corpora]
        # No cache may change a seeded result.
        self.is_enabled = not is_seeded and all(self._corpus_keys)

    def read_rows(self, key: object, remove: bool = False) -> list[Any]:
        """With `remove`, only one of several concurrent runs gets the value."""
        content = read_cache_file(self._get_path(key), remove=remove) if self.is_enabled else None
        return json.loads(bytes(content)) if content else []

    def write_rows(self, key: object, rows: list[Any]) -> None:
        if self.is_enabled and rows:
            write_cache_file(self._get_path(key), [json.dumps(rows).encode()])

    def _get_path(self, key: object) -> Path:
        digest = xxh3_128_hexdigest(json.dumps([self._corpus_keys, key]).encode())
        return get_cache_directory() / f"{digest}{QUOTES_SUFFIX}"
