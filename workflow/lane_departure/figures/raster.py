"""A figure's PNG, made from its PDF. That takes half the time of drawing the figure again."""

import struct
import tempfile
import zlib
from pathlib import Path

import typst

DPI = 300
_PAGE = '#set page(width: auto, height: auto, margin: 0pt)\n#image("figure.pdf")'
_HEADER_BYTES = 33  # the signature and the first chunk
_INCH = 0.0254


def png_of(pdf: bytes) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "figure.pdf").write_bytes(pdf)
        (page := Path(folder, "page.typ")).write_text(_PAGE)
        png = typst.compile(page, format="png", ppi=DPI, ignore_system_fonts=True)
    assert isinstance(png, bytes)
    return png[:_HEADER_BYTES] + _resolution_chunk() + png[_HEADER_BYTES:]


def _resolution_chunk() -> bytes:
    """Without it, Word and LaTeX would place the figure at three times its size."""
    per_metre = round(DPI / _INCH)
    chunk = b"pHYs" + struct.pack(">IIB", per_metre, per_metre, 1)
    return struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
