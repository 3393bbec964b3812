"""Atomic file output: content goes to a temporary file, which is then renamed or linked."""

import errno
import os
import stat
from collections.abc import Buffer, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

from engine.common.errors import WriteError

_DEFAULT_MODE = 0o666
_PRIVATE_MODE = 0o600
_PRIVATE_DIRECTORY_MODE = 0o700

# /dev/stdout has the type of a regular file when the shell redirects it to one.
_STREAM_DIRECTORIES = (Path("/dev"), Path("/dev/fd"), Path("/proc/self/fd"))

_HINTS: Mapping[int | None, str] = frozendict(
    {
        errno.EACCES: "Change the permissions, or choose another path.",
        errno.EDQUOT: "Free some space, or write to another disk.",
        errno.EEXIST: "Move the existing file, or choose another path.",
        errno.EFBIG: "Raise the file size limit, or write to another disk.",
        errno.EISDIR: "Name a file inside it.",
        errno.ENAMETOOLONG: "Choose a shorter name.",
        errno.ENOENT: "Create its parent directory first, or choose another path.",
        errno.ENOSPC: "Free some space, or write to another disk.",
    }
)


def write_atomically(path: Path, content: str | bytes) -> Path:
    """Create or replace a file, keeping its mode and any symlink to it. Append to a stream.

    Args:
        path: The file, pipe or device to write.
        content: Bytes, or text to encode as UTF-8.

    Returns:
        The absolute path.

    Raises:
        WriteError: The write failed. An existing file is unchanged.
    """
    with wrap_write_errors(path):
        path = path.absolute()
        if is_stream(path):
            with path.open("ab") as stream:
                stream.write(encode_text(content))
        else:
            target = Path(os.path.realpath(path))
            with _stage_replacement(target, content) as temporary_path:
                temporary_path.replace(target)
    return path


def write_unique(directory: Path, stem: str, suffix: str, content: str | bytes) -> Path:
    """Add a file to `directory`, which is created if missing. Number a duplicate name: -2, -3."""
    with wrap_write_errors(directory / f"{stem}{suffix}"):
        directory = directory.absolute()
        with (
            _create_directory(directory),
            _create_temporary_file(directory, [encode_text(content)]) as temporary_path,
        ):
            path, number = directory / f"{stem}{suffix}", 1
            while not _link_exclusively(path, temporary_path):
                number += 1
                path = directory / f"{stem}-{number}{suffix}"
    return path


def write_directory(
    directory: Path, files: Mapping[str, str | bytes], *, private: bool = False
) -> Path:
    """Add all `files` to `directory`, which is created if missing, or none. Never overwrite.

    With `private`, the files have mode 0600 and a new directory has mode 0700.
    """
    file_mode = _PRIVATE_MODE if private else _DEFAULT_MODE
    with wrap_write_errors(directory):
        directory = directory.absolute()
        with _create_directory(directory, private), ExitStack() as cleanup, ExitStack() as rollback:
            temporary_paths = {
                directory / name: cleanup.enter_context(
                    _create_temporary_file(directory, [encode_text(content)], file_mode)
                )
                for name, content in files.items()
            }
            for path, temporary_path in temporary_paths.items():
                if not _link_exclusively(path, temporary_path):
                    raise FileExistsError(errno.EEXIST, f"It already contains {path.name}")
                rollback.callback(path.unlink)
            rollback.pop_all()
    return directory


def replace_files(directory: Path, files: Iterable[tuple[str, bytes]]) -> Path:
    """Create or replace `files` in `directory`. None is renamed until all have been written."""
    with wrap_write_errors(directory):
        directory = directory.absolute()
        with _create_directory(directory), ExitStack() as cleanup:
            temporary_paths = {}
            for name, content in files:
                target = Path(os.path.realpath(directory / name))
                with wrap_write_errors(directory / name):
                    if is_stream(target):
                        raise FileExistsError(errno.EEXIST, "It is not a regular file")
                    staged_file = _stage_replacement(target, content)
                    temporary_paths[target] = cleanup.enter_context(staged_file)
            for target, temporary_path in temporary_paths.items():
                temporary_path.replace(target)
    return directory


def write_cache_file(path: Path, chunks: Iterable[Buffer]) -> None:
    """Replace `path` with `chunks`, with mode 0600 and no fsync. Raise `OSError` on failure."""
    with _create_temporary_file(path.parent, chunks, _PRIVATE_MODE, sync=False) as temporary_path:
        temporary_path.replace(path)


def is_stream(path: Path) -> bool:
    """Return whether `path` cannot be replaced by a rename, as with a pipe or a device."""
    return path.absolute().parent in _STREAM_DIRECTORIES or (path.exists() and not path.is_file())


def encode_text(content: str | bytes) -> bytes:
    # A byline derived from a file name can contain lone surrogates.
    return content.encode(errors="replace") if isinstance(content, str) else content


@contextmanager
def wrap_write_errors(path: Path) -> Iterator[None]:
    """Convert an `OSError` other than a closed pipe to a `WriteError` for `path`."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        hint = _HINTS.get(error.errno, "Choose another path.")
        raise WriteError(f"Cannot write {path}: {error.strerror}. {hint}", path) from error


@contextmanager
def _stage_replacement(path: Path, content: str | bytes) -> Iterator[Path]:
    """Yield a temporary file with `content` and the mode of `path`, for the caller to rename."""
    mode = None
    if path.exists():
        # A rename checks only the directory's permissions, so it would replace a read-only file.
        if not os.access(path, os.W_OK):
            raise PermissionError(errno.EACCES, "The file is read-only")
        mode = stat.S_IMODE(path.stat().st_mode)
    chunks = [encode_text(content)]
    with _create_temporary_file(path.parent, chunks, mode or _DEFAULT_MODE) as temporary_path:
        if mode:
            temporary_path.chmod(mode)  # Restores the bits that the umask cleared.
        yield temporary_path


def _link_exclusively(path: Path, temporary_path: Path) -> bool:
    """Give `temporary_path` the name `path`. Return False if `path` exists."""
    try:
        path.hardlink_to(temporary_path)
    except OSError:
        # Either `path` exists, or the file system has no hard links, as with FAT.
        try:
            path.touch(exist_ok=False)
        except FileExistsError:
            return False
        try:
            temporary_path.replace(path)
        except OSError:
            path.unlink()
            raise
    return True


@contextmanager
def _create_temporary_file(
    directory: Path, chunks: Iterable[Buffer], mode: int = _DEFAULT_MODE, *, sync: bool = True
) -> Iterator[Path]:
    """Write `chunks` to a hidden file, yield its path, and unlink that path on exit."""
    # Not tempfile, which always uses mode 0600 in place of the umask.
    path = directory / f".fast-markov-{os.urandom(8).hex()}.tmp"
    try:
        with open(path, "xb", opener=partial(os.open, mode=mode)) as file:
            file.writelines(chunks)
            if sync:
                file.flush()
                os.fsync(file.fileno())
        yield path
    finally:
        with suppress(OSError):
            path.unlink()


@contextmanager
def _create_directory(directory: Path, private: bool = False) -> Iterator[None]:
    """Create `directory` and its parents, and remove the new ones if the block raises."""
    missing = [path for path in (directory, *directory.parents) if not path.exists()]
    try:
        directory.mkdir(_PRIVATE_DIRECTORY_MODE if private else 0o777, parents=True, exist_ok=True)
        yield
    except BaseException as error:
        for path in missing:
            with suppress(OSError):
                path.rmdir()
        if isinstance(error, FileExistsError) and error.filename:
            message = f"{error.filename} is not a directory"
            raise NotADirectoryError(errno.ENOTDIR, message) from error
        raise
