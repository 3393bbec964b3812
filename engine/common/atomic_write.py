"""Atomic file output: content goes to a temporary file, which is then renamed or linked."""

import errno
import os
import stat
from collections.abc import Buffer, Container, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

from engine.common.errors import WriteError

type Content = str | bytes | Sequence[Buffer]
"""Text to encode as UTF-8, bytes, or consecutive chunks of bytes."""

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


def write_files(
    files: Iterable[tuple[Path, Content]],
    *,
    overwrite: bool = True,
    private: bool | Container[str] = False,
    sync: bool = True,
) -> None:
    """Write every one of `files` to a temporary file, and only then give each its name.

    Args:
        files: Each path with its content.
        overwrite: Replace an existing file, keeping its mode and any symlink to it. Otherwise
            raise `FileExistsError`, and write none of `files`.
        private: Give mode 0600 to every file, or to those with these names.
        sync: Flush the content to the disk.

    Raises:
        OSError: A file cannot be written.
    """
    with ExitStack() as cleanup, ExitStack() as rollback:
        temporary_paths = {}
        for path, content in files:
            target = Path(os.path.realpath(path)) if overwrite else path
            is_private = private if isinstance(private, bool) else path.name in private
            kept_mode = _get_replaced_mode(target) if overwrite and not is_private else None
            temporary_path = target.with_name(f".fast-markov-{os.urandom(8).hex()}.tmp")
            cleanup.callback(_discard_file, temporary_path)
            mode = kept_mode or (_PRIVATE_MODE if is_private else _DEFAULT_MODE)
            _create_file(temporary_path, content, mode, sync)
            if kept_mode:
                temporary_path.chmod(kept_mode)  # Restores the bits that the umask cleared.
            temporary_paths[target] = temporary_path
        for target, temporary_path in temporary_paths.items():
            if overwrite:
                temporary_path.replace(target)
            else:
                _link_exclusively(target, temporary_path)
                rollback.callback(target.unlink)
        rollback.pop_all()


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
            write_files([(path, content)])
    return path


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


def _get_replaced_mode(path: Path) -> int | None:
    """Return the mode of the file at `path`, if there is one. Raise if it must not be replaced."""
    if not path.exists():
        return None
    if not path.is_file():
        raise FileExistsError(errno.EEXIST, f"{path.name} is not a regular file")
    # A rename checks only the directory's permissions, so it would replace a read-only file.
    if not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, f"{path.name} is read-only")
    return stat.S_IMODE(path.stat().st_mode)


def _create_file(path: Path, content: Content, mode: int, sync: bool) -> None:
    # Not tempfile, which always uses mode 0600 in place of the umask.
    with open(path, "xb", opener=partial(os.open, mode=mode)) as file:
        file.writelines([encode_text(content)] if isinstance(content, str | bytes) else content)
        if sync:
            file.flush()
            os.fsync(file.fileno())


def _discard_file(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


def _link_exclusively(path: Path, temporary_path: Path) -> None:
    try:
        path.hardlink_to(temporary_path)
    except OSError:
        # Either `path` exists, or the file system has no hard links, as with FAT.
        try:
            path.touch(exist_ok=False)
        except FileExistsError:
            raise FileExistsError(errno.EEXIST, f"It already contains {path.name}") from None
        try:
            temporary_path.replace(path)
        except OSError:
            path.unlink()
            raise


@contextmanager
def create_directory(directory: Path, private: bool = False) -> Iterator[None]:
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
