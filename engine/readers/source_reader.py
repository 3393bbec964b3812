"""Reads a source in two passes, because the speaker to read depends on all of its files."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import partial
from io import SEEK_END, BytesIO
from operator import itemgetter
from pathlib import Path, PurePosixPath
from typing import Any, BinaryIO

from engine.common.errors import Message, SpeakerRequiredError, format_message
from engine.common.progress import ProgressCallback
from engine.common.sanitize import sanitize_text
from engine.readers import detection
from engine.readers.builder import CompanionLoader, DocumentBuilder, ProgressReporter
from engine.readers.decoding import decode_text
from engine.readers.document import ContentFilter, Document, ReadResult
from engine.readers.errors import ReadError, describe_error
from engine.readers.listing import list_files, locate_companion
from engine.readers.redaction import redact_name
from engine.readers.size_limit import SizeLimit
from engine.readers.speakers import SpeakerIndex, SpeakerSelection
lazy from engine.readers import file_selection
lazy from engine.readers.archive import TarArchive, ZipArchive, decompress_stream, read_head

type FileParser = Callable[[ProgressReporter], None]

_HEAD_BYTES = 4096
_MAX_REASONS_IN_ERROR = 3
_MAX_NOTICES_PER_REASON = 10
# iOS WhatsApp and Apple Mail name the parent directory instead of the file.
_GENERIC_FILE_NAMES = ("_chat.txt", "mbox")


class SourceReader:
    """Parses each file into a `DocumentBuilder`, selects the speaker, then builds the documents."""

    def __init__(
        self, source: str | Path, content_filter: ContentFilter, progress: ProgressCallback
    ) -> None:
        self._source, self._filter = source, content_filter
        self._report = partial(progress, sanitize_text(f"Reading {Path(source).name or source}"))
        self._redact = str if content_filter.keep_contacts else redact_name
        self._attachment_names: set[str] = set()
        self._directory_name = ""
        self._is_collection = False

    def read_path(self, path: Path) -> ReadResult:
        files, skip_reasons, _ = list_files(path)
        if path.is_dir():
            self._directory_name = path.resolve().name
            names = {file.relative_to(path).as_posix(): file for file in files}
            parsers = {name: partial(self._parse_file, file, name) for name, file in names.items()}
            return self._read(partial(self._parse_collection, parsers, skip_reasons))
        if path.name in _GENERIC_FILE_NAMES:
            self._directory_name = path.resolve().parent.name
        return self._read(partial(self._parse_file, path, path.name))

    def read_stream(self, stream: BinaryIO, name: str) -> ReadResult:
        return self._read(partial(self._parse_stream, stream, name, lambda name, parse: None))

    def _read(self, parse_source: FileParser) -> ReadResult:
        self._size_limit, self._speaker_index = SizeLimit(), SpeakerIndex()
        self._builders: list[DocumentBuilder] = []
        self._skip_reasons: dict[str, Message] = {}
        self._parsed_names: set[str] = set()
        self._companions: dict[object, Any] = {}
        parse_source(_scale_progress(self._report, 0, 2))
        attachments = {*builder.attachment_names for builder in self._builders} & self._parsed_names
        if not attachments:
            return self._build_result()
        # Start again, because an attachment may have added speakers.
        self._attachment_names |= attachments
        return self._read(parse_source)

    def _parse_collection(
        self,
        parsers: Mapping[str, FileParser],
        skip_reasons: Mapping[str, Message],
        report: ProgressReporter,
    ) -> None:
        self._is_collection = True
        self._skip_reasons.update(skip_reasons)
        for index, (name, parse_file) in enumerate(parsers.items()):
            if name in self._attachment_names:
                self._skip_reasons[name] = "it is an attachment of a chat"
                continue
            self._parsed_names.add(name)
            try:
                parse_file(_scale_progress(report, index, len(parsers)))
            except (ReadError, OSError) as error:
                self._skip_reasons[name] = describe_error(error)

    def _parse_file(self, path: Path, name: str, report: ProgressReporter) -> None:
        def load_companion(relative_path: str, parse: Callable[[str], Any]) -> Any:
            companion = locate_companion(path, relative_path)
            if not companion.is_file():
                return None
            self._size_limit.check_size(companion.stat().st_size)
            return self._parse_companion(str(companion), companion.read_bytes, parse)

        with path.open("rb") as stream:
            self._parse_stream(stream, name, load_companion, report)

    def _parse_companion(
        self, path: str, read_data: Callable[[], bytes], parse: Callable[[str], Any]
    ) -> Any:
        """Cache the result, because thousands of files can share one companion."""
        if (path, parse) not in self._companions:
            try:
                self._companions[path, parse] = parse(decode_text(read_data()))
            except ReadError as error:
                name = PurePosixPath(path).name
                raise ReadError(t"it depends on {name}, and {error}") from error
        return self._companions[path, parse]

    def _parse_stream(
        self,
        stream: BinaryIO,
        name: str,
        load_companion: CompanionLoader,
        report: ProgressReporter,
        *,
        is_member: bool = False,
    ) -> None:
        """Parse one file. With `is_member`, it is in an archive, which has counted its size."""
        report(0.0)
        stream.seek(0)
        head, byte_count = stream.read(_HEAD_BYTES), stream.seek(0, SEEK_END)
        path, size_limit = PurePosixPath(self._directory_name, name), self._size_limit
        if compression := detection.detect_compression(head):
            head = read_head(stream, compression, _HEAD_BYTES)
            if not detection.is_tar(head):
                stream, byte_count = decompress_stream(stream, compression, size_limit), 0
                path = path.with_suffix("") if path.suffix else path
        stream.seek(0)
        builder = DocumentBuilder(
            Document(name),
            path,
            self._filter,
            self._speaker_index,
            report,
            load_companion,
            size_limit,
        )
        archive: ZipArchive | TarArchive
        if detection.is_zip(path.name, head):
            archive = ZipArchive(stream, size_limit)
            if read_archive := detection.detect_archive_reader(path.name, archive):
                read_archive(archive, builder)
                self._builders.append(builder)
                return
        elif detection.is_tar(head):
            archive = TarArchive(stream, compression, size_limit)
        else:
            # A PDF is mostly fonts and images, so its reader counts the text.
            is_pdf = detection.is_pdf(head)
            count_bytes = size_limit.check_size if is_pdf else size_limit.consume_bytes
            count_bytes(0 if is_member else byte_count)
            if read_data := detection.detect_binary_reader(path.name, head):
                read_data(stream.read(), builder)
            else:
                # The reader gets the only reference, so that it can free the text once copied.
                texts = [decode_text(stream.read(), self._filter.encoding)]
                detection.detect_text_reader(path.name, texts[0])(texts.pop(), builder)
            self._builders.append(builder)
            return
        if is_member:
            raise ReadError("it is an archive inside an archive. Extract the outer one")
        self._parse_members(archive, name, report)

    def _parse_members(
        self, archive: ZipArchive | TarArchive, archive_name: str, report: ProgressReporter
    ) -> None:
        """Parse an archive like a directory."""
        is_hidden = file_selection.is_hidden
        paths = sorted(path for path in archive.members if not any(map(is_hidden, path.split("/"))))
        paths, reasons = file_selection.select_files(paths, is_archive=True)
        archive.check_size(paths)

        def load_companion(path: str, relative_path: str, parse: Callable[[str], Any]) -> Any:
            member = posixpath.normpath(posixpath.join(posixpath.dirname(path), relative_path))
            if member not in archive.members:
                return None
            read_data = partial(archive.read_member, member)
            return self._parse_companion(f"{archive_name}/{member}", read_data, parse)

        def parse_member(path: str, report: ProgressReporter) -> None:
            stream, name = BytesIO(archive.read_member(path)), f"{archive_name}/{path}"
            self._parse_stream(stream, name, partial(load_companion, path), report, is_member=True)

        if len(paths) == 1 and not reasons:
            parse_member(paths[0], report)
            self._builders[-1].document.name = archive_name
        elif paths or reasons:
            parsers = {f"{archive_name}/{path}": partial(parse_member, path) for path in paths}
            reasons = {f"{archive_name}/{path}": reason for path, reason in reasons.items()}
            self._parse_collection(parsers, reasons, report)
        else:
            raise ReadError("it has no file with prose. Use another source")

    def _build_result(self) -> ReadResult:
        builders, column = self._builders, self._filter.column
        if column and builders and not any(builder.used_column for builder in builders):
            remedy = t"Omit {'column':option}, which applies to CSV, TSV and JSON"
            raise ReadError(t'it has no column "{column}". {remedy}{self._summarize_skipped()}')
        selection = self._select_speakers()
        result, report = ReadResult(), _scale_progress(self._report, 1, 2)
        for index, builder in enumerate(builders):
            builder.report = _scale_progress(report, index, len(builders))
            try:
                result.documents.append(builder.build_document(selection))
            except ReadError as error:
                if not self._is_collection:
                    raise
                self._skip_reasons[builder.document.name] = error.message
        if not result.documents:
            remedy = t"Add a text file, or use another source"
            raise ReadError(t"it has no file with prose. {remedy}{self._summarize_skipped()}")
        result.notices = [f"{ReadError(notice)}." for notice in self._list_skipped()]
        for document in result.documents:
            result.notices += (f"{self._redact(document.name)}: {n}." for n in document.notices)
        result.speakers = self._speaker_index.count_speaker_turns()
        self._report(1.0)
        return result

    def _select_speakers(self) -> SpeakerSelection | None:
        builders = [builder for builder in self._builders if not builder.is_empty]
        try:
            if builders:
                return self._speaker_index.select_speakers(self._filter, self._source)
        except SpeakerRequiredError as error:
            # One sender who may not be the owner is no choice to offer if there is public text.
            if len(error.speakers) > 1 or all(builder.is_private for builder in builders):
                raise
            for builder in builders:
                if builder.is_private:
                    self._builders.remove(builder)
                    self._skip_reasons[builder.document.name] = "it has only received messages"
        return None

    def _list_skipped(self) -> list[Message]:
        groups = defaultdict(list)
        for name, reason in sorted(self._skip_reasons.items()):
            groups[format_message(reason)].append((name, reason))
        entries = []
        for group in groups.values():
            # A chat export has a file for each day or conversation.
            if len(group) > _MAX_NOTICES_PER_REASON:
                group = [(f"{group[0][0]} and {len(group) - 1:,} more", group[0][1])]
            entries += group
        return [
            t"Skipped {self._redact(name) or 'a file'}: {reason}"
            for name, reason in sorted(entries, key=itemgetter(0))
        ]

    def _summarize_skipped(self) -> Message:
        notices = self._list_skipped()[:_MAX_REASONS_IN_ERROR]
        return sum((t". {notice}" for notice in notices), t"")


def _scale_progress(report: ProgressReporter, step: int, step_count: int) -> ProgressReporter:
    return lambda fraction: report((step + fraction) / step_count)
