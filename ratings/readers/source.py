"""A file, upload or pipe as a stream of blocks of whole lines."""

import codecs
import gzip
import io
import os
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import IO, Protocol

from ratings.errors import InputError

Source = str | os.PathLike[str] | bytes | IO[bytes]

BLOCK_BYTES = 1 << 18
MAX_LINE_BYTES = 16_000_000

_PACKED = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"7z\xbc\xaf", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"BZh91AY")


class _Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


def source_name(source: Source) -> str:
    """What messages call the source."""
    return os.fspath(source) if isinstance(source, str | os.PathLike) else "the file"


def decode(data: bytes, name: str) -> str:
    if data.isascii():
        return data.decode()
    from charset_normalizer import from_bytes  # Slow to import, and most files are plain ASCII.

    # Names do not look like prose, so the library's taste is no guide: whatever is valid UTF-8 is UTF-8.
    readings = from_bytes(
        data, cp_isolation=["utf_8", "cp1252"], threshold=100, steps=1, preemptive_behaviour=False
    )
    if not readings:
        raise InputError(f"{name} is not text in UTF-8 or Latin-1; save it as UTF-8")
    return str(max(readings, key=lambda reading: "utf_8" in reading.could_be_from_charset))


def clean(text: str) -> str:
    """Drops differences that cannot be seen."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).replace("\N{NO-BREAK SPACE}", " ").strip("\ufeff")
    return text.replace("\0", "").strip()


def read_blocks(source: Source, name: str, max_bytes: int | None = None) -> Iterator[bytes]:
    """Unpacks gzip and ends every line, the last too, with a newline. The limit is on unpacked bytes."""
    try:
        with ExitStack() as stack:
            if isinstance(source, str | os.PathLike):
                source = stack.enter_context(Path(source).open("rb"))
            stream = io.BytesIO(source) if isinstance(source, bytes) else source
            yield from _whole_lines(_chunks(stream, name), name, max_bytes)
    except (EOFError, zlib.error, gzip.BadGzipFile, UnicodeError) as error:
        raise InputError(f"{name} is damaged or cut short: {error}") from None
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror or error}") from None


def _chunks(stream: IO[bytes], name: str) -> Iterator[bytes]:
    buffered = io.BufferedReader(stream)  # type: ignore[type-var]
    try:
        unpacked: _Readable = gzip.open(buffered) if buffered.peek(2).startswith(b"\x1f\x8b") else buffered  # noqa: SIM115
        head = unpacked.read(BLOCK_BYTES)
        if head.startswith(_PACKED):
            raise InputError(f"{name} is a workbook or an archive; save or unpack it as plain text or gzip")
        chunks = chain([head.removeprefix(codecs.BOM_UTF8)], iter(lambda: unpacked.read(BLOCK_BYTES), b""))
        if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            yield from codecs.iterencode(codecs.iterdecode(chunks, "utf-16"), "utf-8")
        else:
            yield from chunks
    finally:
        # The stream is its owner's to close.
        if not buffered.closed:
            buffered.detach()


def _whole_lines(chunks: Iterator[bytes], name: str, max_bytes: int | None) -> Iterator[bytes]:
    size, unfinished, after_return = 0, b"", False
    for chunk in chunks:
        size += len(chunk)
        if max_bytes is not None and size > max_bytes:
            raise InputError(f"{name} is too large: the limit is {max_bytes / 1e6:,g} MB, unpacked")
        if after_return:
            chunk = chunk.removeprefix(b"\n")
        after_return = chunk.endswith(b"\r")
        if b"\r" in chunk:
            chunk = chunk.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        if end := chunk.rfind(b"\n") + 1:
            yield b"".join((unfinished, memoryview(chunk)[:end]))
            unfinished = b""
        unfinished += chunk[end:]
        if len(unfinished) > MAX_LINE_BYTES:
            raise InputError(f"{name} has a line of over {MAX_LINE_BYTES / 1e6:g} MB")
    if unfinished:
        yield unfinished + b"\n"
