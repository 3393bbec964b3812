"""The limit on the uncompressed text size of one source."""

from engine.readers.errors import ReadError

MAX_SOURCE_BYTES = 256 * 2**20
_CONTAINER_SUFFIXES = (".pdf", ".tar", ".tgz", ".gz", ".bz2", ".xz", ".zst")


class SizeLimit:
    """Tracks how many bytes of `MAX_SOURCE_BYTES` remain."""

    def __init__(self) -> None:
        self._remaining_bytes = MAX_SOURCE_BYTES

    def check_size(self, byte_count: int) -> None:
        if byte_count > self._remaining_bytes:
            raise ReadError(
                f"it is too large: the limit for one source is {MAX_SOURCE_BYTES >> 20} MB of "
                "uncompressed text. Use a part of it"
            )

    def consume_bytes(self, byte_count: int) -> None:
        self.check_size(byte_count)
        self._remaining_bytes -= byte_count


def has_zip_suffix(name: str) -> bool:
    return name.lower().endswith((".zip", ".epub", ".docx", ".odt"))


def may_contain_media(name: str) -> bool:
    """Return whether the file size of `name` says nothing about the size of its text."""
    return has_zip_suffix(name) or name.lower().endswith(_CONTAINER_SUFFIXES)
