"""Tells the rows of data in a file from its titles, remarks, empty lines and repeated headers."""

import re
from collections.abc import Iterator

from lane_departure.core.errors import InputError
from lane_departure.inputs.layout import Layout, Record, with_width
from lane_departure.inputs.number_cells import looks_like_text, looks_numeric


def data_rows(
    file: str, records: Iterator[Record], layout: Layout, padded: bool, skipped: dict[int, str]
) -> Iterator[Record]:
    """Yield the rows of data, each of exactly the table's width.

    Every other line but the header is entered in `skipped`, or refused with an `InputError`.

    Args:
        file: The file's name, for messages.
        records: All records of the file, from its first line.
        padded: Whether a short record is merely one whose last cells are empty, as in a workbook.
        skipped: Gets the reason why each line is no data, by line number, as the rows are read.
    """
    width = layout.width
    header = layout.header
    # Some odd rows are harmless at the end of a table: a closing remark, or a line that is cut off.
    # They wait here, and count as data only if more data follow them.
    pending: list[Record] = []
    for line, cells in records:
        if _is_empty(cells):
            skipped[line] = "empty"
        elif line < layout.first_line:
            if line != layout.header_line:
                skipped[line] = "title"
        elif header and _repeats_header(cells, header):
            skipped[line] = "header_again"
        elif width > 1 and _is_note(cells, width, padded):
            if cells[0].startswith("#") or (len(cells) == 1 and not padded):
                skipped[line] = "note"
            else:
                pending.append((line, cells))
        elif len(cells) < width and not padded:
            pending.append((line, cells))
        else:
            for record in pending:
                yield _fit_to_width(file, record, width, padded)
            pending.clear()
            if len(cells) == width:
                yield line, cells
            else:
                yield _fit_to_width(file, (line, cells), width, padded)
    _skip_last_rows(file, pending, width, padded, skipped)


def _skip_last_rows(
    file: str, records: list[Record], width: int, padded: bool, skipped: dict[int, str]
) -> None:
    """Enter the odd rows at a table's end in `skipped`. Only one of them may be cut off."""
    cut_off = [(line, cells) for line, cells in records if not _is_note(cells, width, padded)]
    if len(cut_off) > 1:
        raise _width_error(file, cut_off[0], width)
    for line, cells in records:
        skipped[line] = "note" if _is_note(cells, width, padded) else "cut_off"


def _is_empty(cells: list[str]) -> bool:
    if cells and cells[-1].strip():  # This settles most rows, and spares joining their cells.
        return False
    return not "".join(cells).strip()


def _repeats_header(cells: list[str], header: list[str]) -> bool:
    if cells[0].strip() != header[0]:  # This settles most rows, and spares stripping every cell.
        return False
    return [cell.strip() for cell in cells[: len(header)]] == header


def _is_note(cells: list[str], width: int, padded: bool) -> bool:
    """Return whether a row is a remark: a short one after `#`, or text in its first cell alone."""
    if len(cells) == width and cells[-1]:
        return False
    if cells[0].startswith("#") and len(cells) < width and not padded:
        return True
    text = cells[0].strip()
    if any(cells[1:]) or not looks_like_text(text):
        return False
    # Numbers joined by another separator are data, as when two exports were pasted together.
    words = re.split(r"[\s;,|，]+", text)
    numbers = [word for word in words if looks_numeric(word)]
    return len(numbers) <= len(words) / 2


def _fit_to_width(file: str, record: Record, width: int, padded: bool) -> Record:
    """Return the record with `width` cells. Raise `InputError` if it has too many or too few."""
    line, cells = record
    has_surplus = "".join(cells[width:]).strip() != ""
    is_short = len(cells) < width and not padded
    if has_surplus or is_short:
        raise _width_error(file, record, width)
    return line, with_width(cells, width)


def _width_error(file: str, record: Record, width: int) -> InputError:
    line, cells = record
    return InputError("error.row_width", file=file, line=line, found=len(cells), expected=width)
