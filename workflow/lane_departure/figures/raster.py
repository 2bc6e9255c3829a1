"""Makes a figure's PNG from its PDF, which takes half the time of drawing the figure again."""

import struct
import tempfile
import zlib
from pathlib import Path

import typst

DPI = 300
# A Typst document whose one page is just as large as the figure.
_PAGE = '#set page(width: auto, height: auto, margin: 0pt)\n#image("figure.pdf")'
_HEADER_BYTES = 33  # a PNG's signature and its first chunk, which must stay first
_METRES_PER_INCH = 0.0254
_UNIT_IS_METRE = 1  # the PNG format's code


def png_of(pdf: bytes) -> bytes:
    """Return the bytes of a PNG file that shows `pdf`, the bytes of a PDF file of one page."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "figure.pdf").write_bytes(pdf)
        page = Path(folder, "page.typ")
        page.write_text(_PAGE)
        png = typst.compile(page, format="png", ppi=DPI, ignore_system_fonts=True)
    assert isinstance(png, bytes)
    return png[:_HEADER_BYTES] + _resolution_chunk() + png[_HEADER_BYTES:]


def _resolution_chunk() -> bytes:
    """Return the chunk of a PNG file that states its resolution.

    Without it, Word and LaTeX would place the figure at three times its size.
    """
    chunk_type = b"pHYs"
    pixels_per_metre = round(DPI / _METRES_PER_INCH)
    content = struct.pack(">IIB", pixels_per_metre, pixels_per_metre, _UNIT_IS_METRE)
    length = struct.pack(">I", len(content))
    checksum = struct.pack(">I", zlib.crc32(chunk_type + content))
    return length + chunk_type + content + checksum
