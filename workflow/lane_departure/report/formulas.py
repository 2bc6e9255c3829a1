"""Formulas as plain data, so that each format typesets them itself and no text becomes markup."""

from html import escape
from typing import Any, TypeAlias

Formula: TypeAlias = list[Any]
"""Pieces in a row: a text, or a `kind` with the formulas that are its `parts`."""

_MATHML = {
    "fraction": "<mfrac>{}{}</mfrac>",
    "root": "<msqrt>{}</msqrt>",
    "absolute": "<mrow><mo>|</mo>{}<mo>|</mo></mrow>",
    "power": "<msup>{}{}</msup>",
    "index": "<msub>{}{}</msub>",
}
_WORD_TEXT = '<m:r><m:rPr><m:sty m:val="p"/></m:rPr><m:t xml:space="preserve">{}</m:t></m:r>'
_WORD = {
    "fraction": "<m:f><m:num>{}</m:num><m:den>{}</m:den></m:f>",
    "root": '<m:rad><m:radPr><m:degHide m:val="1"/></m:radPr><m:deg/><m:e>{}</m:e></m:rad>',
    "absolute": '<m:d><m:dPr><m:begChr m:val="|"/><m:endChr m:val="|"/></m:dPr><m:e>{}</m:e></m:d>',
    "power": "<m:sSup><m:e>{}</m:e><m:sup>{}</m:sup></m:sSup>",
    "index": "<m:sSub><m:e>{}</m:e><m:sub>{}</m:sub></m:sSub>",
}


def piece(kind: str, *parts: str | Formula) -> dict[str, Any]:
    return {"kind": kind, "parts": [[part] if isinstance(part, str) else part for part in parts]}


def as_mathml(formula: Formula) -> str:
    pieces = (
        f"<mtext>{escape(term).replace(' ', '&nbsp;')}</mtext>"
        if isinstance(term, str)
        else _MATHML[term["kind"]].format(*map(as_mathml, term["parts"]))
        for term in formula
    )
    return f"<mrow>{''.join(pieces)}</mrow>"


def as_word_math(formula: Formula) -> str:
    return "".join(
        _WORD_TEXT.format(escape(term))
        if isinstance(term, str)
        else _WORD[term["kind"]].format(*map(as_word_math, term["parts"]))
        for term in formula
    )
