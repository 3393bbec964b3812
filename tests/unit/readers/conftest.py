import pytest

from engine.common.errors import SourceError
from engine.readers import ContentFilter, read_source
from tests.support.format_samples import build_tar, build_zip, encode_content

ENCODINGS = {
    "utf-8": ("utf-8", "\n"),
    "utf-8-bom-crlf": ("utf-8-sig", "\r\n"),
    "utf-16-crlf": ("utf-16", "\r\n"),
    "cp1252-crlf": ("cp1252", "\r\n"),
    "utf-8-cr": ("utf-8", "\r"),
}


@pytest.fixture(params=ENCODINGS.values(), ids=ENCODINGS)
def encode_text(request):
    encoding, newline = request.param
    return lambda text: text.replace("\n", newline).encode(encoding)


@pytest.fixture
def write_file(tmp_path):
    def write_file(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(encode_content(content))
        return path

    return write_file


@pytest.fixture
def read_document(write_file):
    """Write a file and return its only document. Keyword arguments are filter fields."""

    def read_document(name, content, **fields):
        [document] = read_source(write_file(name, content), ContentFilter(**fields)).documents
        return document

    return read_document


@pytest.fixture
def read_paragraphs(read_document):
    """Like `read_document`, but return the paragraphs with whitespace collapsed."""

    def read_paragraphs(name, content, **fields):
        return [" ".join(p.split()) for p in read_document(name, content, **fields).paragraphs]

    return read_paragraphs


@pytest.fixture
def read_error(read_document):
    """Like `read_document`, but return the error message with options spelled as flags."""

    def read_error(name, content, **fields):
        with pytest.raises(SourceError) as error:
            read_document(name, content, **fields)
        assert name in str(error.value)
        return error.value.format_message("--{}".format)

    return read_error


@pytest.fixture(params=["directory", "zip", "tar.gz"])
def read_export(request, write_file, tmp_path):
    """Read a mapping of paths to contents as one source, and return its paragraphs."""

    def read_export(members, **fields):
        if request.param == "directory":
            for name, content in members.items():
                write_file(f"export/{name}", content)
            path = tmp_path / "export"
        else:
            build = build_zip if request.param == "zip" else build_tar
            path = write_file(f"export.{request.param}", build(members))
        documents = read_source(path, ContentFilter(**fields)).documents
        return [*document.paragraphs for document in documents]

    return read_export
