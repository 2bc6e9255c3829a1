"""Formulas as plain data, so that each format typesets them itself and no text becomes markup.

A formula is a list of pieces that stand in a row. A piece is one of these:

- a string, which is set upright;
- a variable, `{"kind": "variable", "text": "x"}`, which is set in italics;
- a compound, such as `{"kind": "fraction", "parts": [top, bottom]}`, whose parts are formulas.
"""

import re
from collections.abc import Callable, Iterator
from html import escape
from typing import Any, TypeAlias

Formula: TypeAlias = list[Any]

_TOKEN = re.compile(
    r"(?P<command>frac|sqrt|abs|_|\^)\{"
    r"|(?P<closing_brace>\})"
    r"|(?P<word>[A-Za-z]{2,})"
    r"|(?P<letter>[A-Za-zα-ω])"
    r"|(?P<other>.)"
)
_KINDS = {"frac": "fraction", "sqrt": "root", "abs": "absolute", "_": "index", "^": "power"}
# These characters join the text before them, so that a number stays in one piece.
_JOINING_CHARACTERS = " 0123456789.,"

# How each format writes a whole formula (`row`) and each kind of piece, with {} for each part.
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


def compound(kind: str, *parts: str | Formula) -> dict[str, Any]:
    """Return a piece that is made of other pieces.

    Args:
        kind: One of `fraction`, `root`, `absolute`, `power` and `index`.
        *parts: What it is made of, such as the top and the bottom of a fraction.
    """
    return {"kind": kind, "parts": [[part] if isinstance(part, str) else part for part in parts]}


def parse_formula(source: str) -> Formula:
    """Return the formula that `source` spells much as TeX would, as in `z_{j} = frac{x − μ}{σ}`.

    A single letter is a variable, and a longer word is text. Use this only for our own formulas,
    never for a user's text.
    """
    return _parse_group(_TOKEN.finditer(source))


def _parse_group(tokens: Iterator[re.Match[str]]) -> Formula:
    """Return the pieces up to the brace that closes this group, or up to the end.

    A group within the group is read by a further call, which takes from the same `tokens`.
    """
    pieces: Formula = []
    for token in tokens:
        if token["closing_brace"]:
            break
        command = token["command"]
        if command in ("_", "^"):
            base = _pop_base(pieces)
            pieces.append(compound(_KINDS[command], base, _parse_group(tokens)))
        elif command == "frac":
            top = _parse_group(tokens)
            next(tokens)  # Skip the brace that opens the bottom.
            bottom = _parse_group(tokens)
            pieces.append(compound("fraction", top, bottom))
        elif command:
            pieces.append(compound(_KINDS[command], _parse_group(tokens)))
        elif token["letter"]:
            pieces.append({"kind": "variable", "text": token["letter"]})
        elif token["word"]:
            pieces.append(token["word"])
        else:
            _add_character(pieces, token["other"])
    return pieces


def _add_character(pieces: Formula, character: str) -> None:
    follows_text = bool(pieces) and isinstance(pieces[-1], str)
    if follows_text and character in _JOINING_CHARACTERS:
        pieces[-1] += character
    else:
        pieces.append(character)


def _pop_base(pieces: Formula) -> Formula:
    """Remove and return what a power or an index belongs to.

    That is the last piece, or the whole bracket if the last piece closes one. LibreOffice fails on
    a base that holds half of a bracket.
    """
    base = [pieces.pop()]
    # In the printed form of the list, the brackets within nested pieces are counted too.
    while str(base).count("(") < str(base).count(")"):
        base.insert(0, pieces.pop())
    return base


def _render(formula: Formula, forms: dict[str, str], escape_text: Callable[[str], str]) -> str:
    """Return a formula in the markup whose `forms` are given."""
    rendered = []
    for piece in formula:
        if isinstance(piece, str):
            rendered.append(forms["text"].format(escape_text(piece)))
        elif piece["kind"] == "variable":
            rendered.append(forms["variable"].format(escape_text(piece["text"])))
        else:
            parts = [_render(part, forms, escape_text) for part in piece["parts"]]
            rendered.append(forms[piece["kind"]].format(*parts))
    return forms["row"].format("".join(rendered))


def as_latex_math(formula: Formula, escape_text: Callable[[str], str]) -> str:
    """Return a formula as LaTeX. `escape_text` makes each text in it safe to print."""
    return _render(formula, _LATEX, escape_text)


def as_mathml(formula: Formula) -> str:
    """Return a formula as MathML, for HTML."""
    return _render(formula, _MATHML, lambda text: escape(text).replace(" ", "&nbsp;"))


def as_word_math(formula: Formula) -> str:
    """Return a formula as the XML of Word's equations."""
    # LibreOffice reads a plain bar as "or".
    return _render(formula, _WORD, lambda text: escape(text).replace("|", "\N{DIVIDES}"))
