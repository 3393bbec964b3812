"""Reads zips, tars and compressed files in memory, within the size limit."""

import lzma
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from io import SEEK_END, BytesIO
from typing import IO, Any, BinaryIO
from xml.etree import ElementTree
lazy import bz2
lazy import gzip
lazy import tarfile
lazy from compression import zstd

from engine.readers.errors import ReadError
from engine.readers.size_limit import SizeLimit
lazy from engine.readers.file_selection import is_media

_ENCRYPTED_FLAG = 0x1
_FORMAT_ERRORS = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError, ElementTree.ParseError),
    *(EOFError, LookupError, RuntimeError, OSError, ValueError),
)
_CHUNK_BYTES = 2**20


class ZipArchive:
    """An open zip file. `members` maps the path of each file in it to its metadata."""

    def __init__(self, stream: BinaryIO, size_limit: SizeLimit) -> None:
        self._size_limit = size_limit
        with _wrap_archive_errors("zip"):
            self._zip = zipfile.ZipFile(stream)
        self.members = {info.filename: info for info in self._zip.infolist() if not info.is_dir()}

    def check_size(self, names: Iterable[str]) -> None:
        """Check the total size of `names` before any of them is decompressed."""
        self._size_limit.check_size(sum(self._get_member(name).file_size for name in names))

    def read_member(self, name: str) -> bytes:
        member = self._get_member(name)
        if member.flag_bits & _ENCRYPTED_FLAG:
            raise ReadError("it needs a password. Extract it, and use the directory")
        self._size_limit.consume_bytes(member.file_size)
        with _wrap_archive_errors("zip"), self._zip.open(member) as stream:
            # The size argument bounds memory use when the declared size is false.
            return stream.read(member.file_size)

    def parse_xml(self, name: str) -> ElementTree.Element:
        data = self.read_member(name)
        with _wrap_archive_errors("zip"):
            return ElementTree.fromstring(data)

    def _get_member(self, name: str) -> zipfile.ZipInfo:
        if name not in self.members:
            raise ReadError(f"it is damaged: {name} is missing. Download or save it again")
        return self.members[name]


class TarArchive:
    """A tar, read in one pass because a compressed stream cannot seek. Media have no content."""

    def __init__(self, stream: BinaryIO, compression: str | None, size_limit: SizeLimit) -> None:
        self._size_limit = size_limit
        self.members: dict[str, bytes] = {}
        file_size = stream.seek(0, SEEK_END)
        text_size = 0
        with (
            _wrap_archive_errors("tar"),
            _open_stream(stream, compression) as content,
            tarfile.open(fileobj=content, mode="r:") as tar,
        ):
            for member in tar:
                # Real media do not compress, so this bounds the time that skipping them takes.
                size_limit.check_size(member.offset_data + member.size - 2 * file_size)
                if member.isfile() and (member_stream := tar.extractfile(member)):
                    size = 0 if is_media(member.name) else member.size
                    size_limit.check_size(text_size := text_size + size)
                    self.members[member.name.removeprefix("./")] = member_stream.read(size)
            # The checksum follows the padding. tarfile accepts an end at any header.
            if not content.read(_CHUNK_BYTES):
                raise EOFError("the end-of-archive marker is missing")

    def check_size(self, names: Iterable[str]) -> None:
        self._size_limit.check_size(sum(len(self.members[name]) for name in names))

    def read_member(self, name: str) -> bytes:
        self._size_limit.consume_bytes(len(self.members[name]))
        return self.members[name]


def read_head(stream: BinaryIO, compression: str, byte_count: int) -> bytes:
    """Return the first `byte_count` decompressed bytes of `stream`."""
    with _wrap_archive_errors(f"{compression} file"), _open_stream(stream, compression) as content:
        return content.read(byte_count)


def decompress_stream(stream: BinaryIO, compression: str, size_limit: SizeLimit) -> BytesIO:
    buffer = BytesIO()
    with _wrap_archive_errors(f"{compression} file"), _open_stream(stream, compression) as content:
        while chunk := content.read(_CHUNK_BYTES):
            size_limit.consume_bytes(buffer.write(chunk))
    return buffer


def _open_stream(stream: BinaryIO, compression: str | None) -> AbstractContextManager[IO[bytes]]:
    stream.seek(0)
    modules: dict[str, Any] = {"gzip": gzip, "bzip2": bz2, "xz": lzma, "zstd": zstd}
    return modules[compression].open(stream) if compression else nullcontext(stream)


@contextmanager
def _wrap_archive_errors(kind: str) -> Iterator[None]:
    try:
        yield
    except (*_FORMAT_ERRORS, tarfile.TarError, zstd.ZstdError) as error:
        raise ReadError(f"it is a damaged {kind} ({error}). Download or save it again") from error
