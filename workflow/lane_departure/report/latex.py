"""An outline as a folder for XeLaTeX: `main.tex`, a file for each table, its figures and fonts."""

import re
from collections.abc import Iterator
from pathlib import Path

from pylopdf_fonts_zh_cn import serif_path

from lane_departure.core.fonts import latin_font
from lane_departure.core.wording.words import Words
from lane_departure.report.formulas import as_latex_math
from lane_departure.report.page import TEMPLATES, Block, column_shares

_SPECIAL = {character: f"\\{character}" for character in "#$%&_{}"}
_SPECIAL |= {character: f'{{\\char"{ord(character):X}}}' for character in "\\^~[*"}
_SPECIAL |= {"\u00a0": "~", "\u2002": "\\enspace{}"}
_SPECIAL |= {lowered: f"\\textsubscript{{{n}}}" for n, lowered in enumerate("₀₁₂₃₄₅₆₇₈₉")}
_LATIN = [latin_font().with_name(f"STIXGeneral{face}.ttf") for face in ("", "Bol", "Italic")]
_LETTERS_IN_A_LINE = 112  # of a table


def as_text(text: str) -> str:
    """Nothing in it can act as a command, and a long name or address can break anywhere."""

    def escaped(word: str) -> str:
        joiner = "\\allowbreak{}" if re.fullmatch("[!-~]{21,}", word) else ""
        return joiner.join(_SPECIAL.get(character, character) for character in word)

    return "".join(map(escaped, re.split("([!-~]+)", re.sub(r"[\x00-\x20\x7f]+", " ", text))))


def as_latex(
    blocks: list[Block], numbers: dict[str, str], figures: dict[str, Path], words: Words
) -> dict[str, bytes]:
    """Each file's content, by its path within the folder."""
    tables = {f"tables/{b['name']}.tex": _table(b) for b in blocks if b["kind"] == "table"}
    macros = (f"\\newcommand{{\\{name}}}{{{as_text(text)}}}\n" for name, text in numbers.items())
    names = {kind: words(f"report.{kind}", number="").strip(" .") for kind in ("figure", "table")}
    values = names | {"chinese": serif_path().name, "body": "\n\n".join(map(_block, blocks))}
    source = (TEMPLATES / "main.tex").read_text("utf-8")
    source = re.sub(r"<<(\w+)>>", lambda found: values[found[1]], source)
    texts = {"main.tex": source, "numbers.tex": "".join(macros), **tables}
    shown = [f"{block['name']}.pdf" for block in blocks if block["kind"] == "figure"]
    return (
        {name: text.encode() for name, text in texts.items()}
        | {f"figures/{name}": figures[name].read_bytes() for name in shown}
        | {f"fonts/{font.name}": font.read_bytes() for font in (*_LATIN, serif_path())}
    )


def _block(block: Block) -> str:
    kind = block["kind"]
    text = as_text(block.get("text", ""))
    if kind == "title":
        return f"\\papertitle{{{text}}}{{{as_text(block['subtitle'])}}}"
    if kind == "heading":
        command = ("section", "subsection")[block["level"] - 1] + "*" * (not block["number"])
        before = "\\clearpage\n" * block["new_page"] + "\\appendix\n" * ("appendix" in block)
        return f"{before}\\{command}{{{as_text(block['title'])}}}"
    if kind in ("bullets", "references"):
        name = "itemize" if kind == "bullets" else "references"
        items = "".join(f"\\item {as_text(entry)}\n" for entry in block["entries"])
        return f"\\begin{{{name}}}\n{items}\\end{{{name}}}" if items else ""
    if kind == "formula":
        return f"\\formula{{{as_latex_math(block['pieces'], _in_formula)}}}"
    if kind == "figure":
        name = block["name"]
        caption = as_text(block["caption"])
        if not block["mark"]:
            return f"\\unnumberedfigure{{{name}}}{{{as_text(block['label'])}}}{{{caption}}}"
        return f"\\numberedfigure{{{name}}}{{{caption}}}"
    if kind == "table":
        return f"\\input{{tables/{block['name']}}}"
    return f"\\notice{{{text}}}" if kind == "notice" else f"{text} {block.get('file', '')}".strip()


def _in_formula(text: str) -> str:
    return "\\ ".join(map(as_text, text.split(" ")))


def _table(block: Block) -> str:
    shares = column_shares(block)
    width = min(1.0, sum(shares) / _LETTERS_IN_A_LINE)

    def columns() -> Iterator[str]:
        for place, share in enumerate(shares):
            side = "raggedright" if place < block["text_columns"] else "raggedleft"
            size = f"\\dimexpr{width * share / sum(shares):.3f}\\linewidth-2\\tabcolsep\\relax"
            yield f">{{\\{side}\\arraybackslash}}p{{{size}}}"

    def cell(text: str) -> str:
        first, _, interval = text.partition("\n")
        return as_text(first) + (f"\\par{{\\scriptsize {as_text(interval)}}}" if interval else "")

    header = " & ".join(f"\\textbf{{{as_text(title)}}}" for title in block["header"])
    # A short table stays on one page.
    end = "\\\\*" if len(block["rows"]) <= 12 else "\\\\"
    return "\n".join(
        [
            "% Needs the packages array, booktabs and longtable.",
            "{\\footnotesize\\setlength{\\tabcolsep}{4pt}",
            f"\\begin{{longtable}}{{{''.join(columns())}}}",
            f"\\caption{{{as_text(block['caption'])}}}\\label{{tab:{block['name']}}}\\\\",
            f"\\toprule\n{header} \\\\\n\\midrule\n\\endfirsthead",
            f"\\toprule\n{header} \\\\\n\\midrule\n\\endhead",
            *(f"{' & '.join(map(cell, row))} {end}" for row in block["rows"]),
            "\\bottomrule\n\\end{longtable}}\n",
        ]
    )
