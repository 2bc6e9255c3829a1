"""A study as Python users see it: its tables, its figures and its model."""

import io
import tempfile
from collections import ChainMap
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from lane_departure.core.arrays import Tables
from lane_departure.core.contracts import CONTRACTS
from lane_departure.core.errors import InputError
from lane_departure.core.presentation import OWN_STYLES, Presentation
from lane_departure.figures.catalogue import FIGURES, Entry
from lane_departure.stored.study import Study

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from lane_departure.modelling.prediction import Predictor


class Results:
    """A results folder, as `run` and `open_study` return it.

    It sees what later runs add to the study. If one replaces the study, it raises InputError, so
    that it never gives numbers of two.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self._last_seen = Study(self.folder)

    def __repr__(self) -> str:
        return f"Results({str(self.folder)!r})"

    @property
    def tables(self) -> Mapping[str, pd.DataFrame]:
        """By name, such as `metrics`. docs/tables.md lists their columns."""
        return self._study().tables

    def figure(self, name: str) -> "Figure":
        """Drawn anew in the study's language and style, or else the picture that it stored."""
        study = self._study()
        entries = {entry.name: entry for entry in FIGURES}
        entry = entries.get(name)
        picture = f"figures/{name}.png"
        has_picture = picture in study.names
        # Without a manifest, the style is not known.
        may_draw = study.has_manifest or not has_picture
        if entry and may_draw and (tables := _tables_to_draw(study, entry)):
            return _drawn(study, entry, tables)
        if has_picture:
            return _as_figure(study, picture)
        if entry:
            where = {"path": str(self.folder), "name": picture}
            raise InputError("error.not_made", target=entry.step, **where)
        stored = {Path(file).stem for file in study.names if file.startswith("figures/")}
        known = [key for key in entries if key in stored or _tables_to_draw(study, entries[key])]
        raise InputError("error.no_figure", name=name, figures=", ".join(known) or "–")

    @property
    def model(self) -> "Predictor":
        """The chosen model, with its threshold."""
        self._study()
        return self._model

    def predict(self, rows: pd.DataFrame, same_units: bool = False) -> pd.DataFrame:
        return self.model.predict(rows, same_units)

    @cached_property
    def _model(self) -> "Predictor":
        from lane_departure.modelling.prediction import predictor_of

        return predictor_of(self._last_seen)

    def _study(self) -> Study:
        study = Study(self.folder)
        if not self.folder.is_dir():
            raise InputError("error.no_study", path=str(self.folder))
        if not study.continues(self._last_seen):
            raise InputError("error.study_replaced", path=str(self.folder))
        self._last_seen = study
        return study


def _tables_to_draw(study: Study, entry: Entry) -> Tables | None:
    """Returns the figure's true tables, if they have today's form and the study has its style."""
    style = study.manifest.presentation.get("figure_style", "colour")
    if style not in OWN_STYLES and study.manifest.style_sheet is None:
        return None
    try:
        tables = {name: study.table(name, unedited=True) for name in entry.sources}
    except InputError:  # It is absent, or edited.
        return None
    are_whole = all(set(CONTRACTS[name].names()) <= set(tables[name]) for name in tables)
    return tables if are_whole else None


def _drawn(study: Study, entry: Entry, tables: Tables) -> "Figure":
    from lane_departure.figures.render import styled_figure

    every_table = ChainMap(tables, study.tables)  # type: ignore[arg-type]
    stored = study.manifest.presentation
    presentation = {key: stored[key] for key in stored.keys() & Presentation.model_fields}
    with tempfile.TemporaryDirectory() as scratch, study.refusing_damage("tables"):
        if study.manifest.style_sheet is not None:
            sheet = Path(scratch, "stored.mplstyle")
            sheet.write_text(study.manifest.style_sheet, "utf-8")
            presentation["figure_style"] = str(sheet)
        figure = styled_figure(entry.module, entry.name, every_table, Presentation(**presentation))
    figure.set_dpi(200)
    return figure


def _as_figure(study: Study, picture: str) -> "Figure":
    from matplotlib.figure import Figure
    from matplotlib.image import imread

    with study.refusing_damage(picture):
        pixels = imread(io.BytesIO(study.read(picture)), format="png")
    height, width = pixels.shape[:2]
    figure = Figure((width / 300, height / 300), dpi=300)  # as it was saved
    axes = figure.add_axes((0, 0, 1, 1))
    axes.imshow(pixels, cmap="gray", vmin=0, vmax=1)
    axes.set_axis_off()
    return figure
