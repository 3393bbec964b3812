"""Reads the chapters of an EPUB in spine order."""

import posixpath
from urllib.parse import unquote

from engine.readers.archive import ZipArchive
from engine.readers.builder import DocumentBuilder
from engine.readers.decoding import decode_text
from engine.readers.errors import ReadError
from engine.readers.formats.html import extract_page_text
from engine.readers.plain import read_plain_text

_ENCRYPTION_PATH = "META-INF/encryption.xml"
_SKIPPED_PAGES = {
    *("cover", "toc", "loi", "lot", "index", "title-page", "copyright-page", "colophon", "notes")
}
_SKIPPED_EPUB_TYPES = _SKIPPED_PAGES | {"titlepage", "halftitlepage", "imprint", "dedication"}
_SKIP_LABEL = "pages of front or back matter"
_SKIP_SELECTOR = ", ".join(f"[epub\\:type~={name}]" for name in sorted(_SKIPPED_EPUB_TYPES))


def read_epub(archive: ZipArchive, builder: DocumentBuilder) -> None:
    chapters = _list_chapters(archive, builder)
    archive.check_size(chapters)
    # A book without DRM may still have encrypted fonts.
    if _ENCRYPTION_PATH in archive.members:
        references = archive.parse_xml(_ENCRYPTION_PATH).iterfind(".//{*}CipherReference")
        if {unquote(reference.get("URI", "")) for reference in references}.intersection(chapters):
            raise ReadError("it is encrypted by DRM. Use a copy without DRM")
    encoding = builder.content_filter.encoding
    paths = builder.track_progress(chapters)
    pages = (decode_text(archive.read_member(path), encoding) for path in paths)
    texts = (extract_page_text(page, builder, {_SKIP_LABEL: _SKIP_SELECTOR}) for page in pages)
    read_plain_text("\n\n".join(texts), builder, from_markup=True)


def _list_chapters(archive: ZipArchive, builder: DocumentBuilder) -> list[str]:
    rootfile = archive.parse_xml("META-INF/container.xml").find(".//{*}rootfile")
    if rootfile is None:
        raise ReadError("it is a damaged EPUB without a rootfile. Download it again")
    opf_path = rootfile.get("full-path", "")
    opf = archive.parse_xml(opf_path)
    manifest = {item.get("id"): item for item in opf.iterfind("{*}manifest/{*}item")}
    # An href with a #fragment matches no item, since its page may also contain chapters.
    references = opf.iterfind("{*}guide/{*}reference")
    skipped_hrefs = {each.get("href") for each in references if each.get("type") in _SKIPPED_PAGES}
    chapters = []
    for entry in opf.iterfind("{*}spine/{*}itemref"):
        item = manifest.get(entry.get("idref"))
        if item is None or "html" not in item.get("media-type", "html"):
            continue
        href = item.get("href", "")
        if href in skipped_hrefs or "nav" in item.get("properties", "").split():
            builder.count_skipped(_SKIP_LABEL)
        else:
            path = posixpath.join(posixpath.dirname(opf_path), unquote(href))
            chapters.append(posixpath.normpath(path))
    return chapters
