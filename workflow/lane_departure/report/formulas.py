"""Formulas as plain data, so that each format typesets them itself and no text becomes markup."""

import re
from collections.abc import Callable, Iterator
from html import escape
from typing import Any, TypeAlias

Formula: TypeAlias = list[Any]
"""Pieces in a row: a text, a variable, or a `kind` with the formulas that are its `parts`."""

# Within our own formulas: a mark with its first brace, a closing brace, a word, a letter, the rest.
_TOKEN = re.compile(r"(frac|sqrt|abs|_|\^)\{|(\})|([A-Za-z]{2,})|([A-Za-zα-ω])|(.)")
_KINDS = {"frac": "fraction", "sqrt": "root", "abs": "absolute", "_": "index", "^": "power"}
_MATHML = {
    "row": "<mrow>{}</mrow>",
    "text": "<mtext>{}</mtext>",
    "variable": "<mi>{}</mi>",
    "fraction": "<mfrac>{}{}</mfrac>",
    "root": "<msqrt>{}</msqrt>",
    "absolute": "<mrow><mo>|</mo>{}<mo>|</mo></mrow>",
    "power": "<msup>{}{}</msup>",
    "index": "<msub>{}{}</msub>",
}
_LATEX = {
    "row": "{}",
    "text": r"\text{{{}}}",
    "variable": r"\textit{{{}}}",
    "fraction": r"\frac{{{}}}{{{}}}",
    "root": r"\sqrt{{{}}}",
    "absolute": r"\left|{}\right|",
    "power": "{{{}}}^{{{}}}",
    "index": "{{{}}}_{{{}}}",
}
_WORD = {
    "row": "{}",
    "text": '<m:r><m:rPr><m:sty m:val="p"/></m:rPr><m:t xml:space="preserve">{}</m:t></m:r>',
    "variable": "<m:r><m:t>{}</m:t></m:r>",
    "fraction": "<m:f><m:num>{}</m:num><m:den>{}</m:den></m:f>",
    "root": '<m:rad><m:radPr><m:degHide m:val="1"/></m:radPr><m:deg/><m:e>{}</m:e></m:rad>',
    "absolute": '<m:d><m:dPr><m:begChr m:val="|"/><m:endChr m:val="|"/></m:dPr><m:e>{}</m:e></m:d>',
    "power": "<m:sSup><m:e>{}</m:e><m:sup>{}</m:sup></m:sSup>",
    "index": "<m:sSub><m:e>{}</m:e><m:sub>{}</m:sub></m:sSub>",
}


def piece(kind: str, *parts: str | Formula) -> dict[str, Any]:
    return {"kind": kind, "parts": [[part] if isinstance(part, str) else part for part in parts]}


def typed(source: str) -> Formula:
    """From much the way that TeX has it, as in `z_{j} = frac{x − μ}{σ}`. Never for users' text."""
    return _group(_TOKEN.finditer(source))


def _group(tokens: Iterator[re.Match[str]]) -> Formula:
    pieces: Formula = []
    for token in tokens:
        mark, closing, word, letter, other = token.groups()
        if closing:
            break
        if mark in ("_", "^"):
            pieces.append(piece(_KINDS[mark], _pop_base(pieces), _group(tokens)))
        elif mark == "frac":
            top = _group(tokens)
            _ = next(tokens)
            pieces.append(piece("fraction", top, _group(tokens)))
        elif mark:
            pieces.append(piece(_KINDS[mark], _group(tokens)))
        elif letter:
            pieces.append({"kind": "variable", "text": letter})
        elif other and other in " 0123456789.," and pieces and isinstance(pieces[-1], str):
            pieces[-1] += other
        else:
            pieces.append(word or other)
    return pieces


def _pop_base(pieces: Formula) -> Formula:
    """The last piece, or the whole bracket that it closes. LibreOffice fails on half of one."""
    base = [pieces.pop()]
    while str(base).count("(") < str(base).count(")"):
        base.insert(0, pieces.pop())
    return base


def _render(formula: Formula, forms: dict[str, str], as_text: Callable[[str], str]) -> str:
    def one(term: Any) -> str:
        if isinstance(term, str):
            return forms["text"].format(as_text(term))
        if term["kind"] == "variable":
            return forms["variable"].format(as_text(term["text"]))
        return forms[term["kind"]].format(*(_render(p, forms, as_text) for p in term["parts"]))

    return forms["row"].format("".join(map(one, formula)))


def as_latex_math(formula: Formula, as_text: Callable[[str], str]) -> str:
    return _render(formula, _LATEX, as_text)


def as_mathml(formula: Formula) -> str:
    return _render(formula, _MATHML, lambda text: escape(text).replace(" ", "&nbsp;"))


def as_word_math(formula: Formula) -> str:
    # LibreOffice reads a plain bar as "or".
    return _render(formula, _WORD, lambda text: escape(text).replace("|", "\N{DIVIDES}"))
