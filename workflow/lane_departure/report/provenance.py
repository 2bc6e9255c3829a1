"""Where a report came from: the data, the settings and the packages."""

import json
import platform
from collections.abc import Iterator
from importlib.metadata import version

from lane_departure import __version__
from lane_departure.report.page import Block, Page

PACKAGES = ("numpy", "scipy", "pandas", "scikit-learn", "matplotlib", "typst")


def opening(page: Page, title: str) -> Iterator[Block]:
    words = page.words
    data = page.record("dataset")
    subtitle = words(
        "report.subtitle",
        rows=data.rows,
        features=data.feature_count,
        share=data.positives / data.rows,
    )
    yield {
        "kind": "title",
        "text": words(title),
        "subtitle": " · ".join(filter(None, [data.file, subtitle])),
    }
    if data.synthetic:
        yield page.notice(
            words("report.synthetic"), "" if data.from_logs else words("report.bring_table")
        )


def provenance(page: Page) -> Iterator[Block]:
    words = page.words
    data = page.record("dataset")
    versions = {"lane-departure": __version__, "Python": platform.python_version()}
    versions |= {name: version(name) for name in PACKAGES}
    yield page.heading("heading.provenance")
    yield page.paragraph(
        words(
            "report.checksum_frames" if data.from_logs else "report.checksum",
            file=data.file,
            sha256=data.sha256,
        )
    )
    yield page.table(
        words("table.settings"),
        "",
        page.columns("setting", "meaning", "value"),
        (
            (
                key,
                words.under("setting").get(key, ""),
                value if isinstance(value, str) else json.dumps(value, ensure_ascii=False),
            )
            for key, value in page.settings.items()
            if value not in ({}, [])
        ),
        text_columns=3,
        limit=60,
        name="settings",
    )
    yield page.paragraph(
        words(
            "report.packages",
            packages=words.series(f"{name} {number}" for name, number in versions.items()),
        )
    )
