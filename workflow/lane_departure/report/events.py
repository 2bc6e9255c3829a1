"""One self-contained page on which to see why each event was judged so, and to review it."""

import base64
import json
import zlib
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Mask
from lane_departure.core.wording.words import Words
from lane_departure.logs.settings import DriveSettings
from lane_departure.report.html import chinese_font, template
from lane_departure.report.page import TEMPLATES
from lane_departure.warning.judge import COUNTS_AGAIN_AFTER, GRACE_HORIZONS, SAME_ALARM_WITHIN
from lane_departure.warning.system_names import predictor_name

_EVENT_COLUMNS = (
    "model part drive time side outcome lead margin_at_onset speed vehicle drift closest reason "
    "reason_seconds"
)
_EXCURSION_COLUMNS = "drive vehicle time end side reason found_as in_doubt speed drift closest"
_FRAME_COLUMNS = ("smooth_left", "smooth_right", "margin_left", "margin_right", "signalling")
_MOMENTS = ("events", "excursions", "unresolved_dropouts")
_MISSING = -(10**6)
_LONGEST_TIME = 5.0  # s; a time to the line is drawn up to this, and the axis says so


def events_page(
    tables: Mapping[str, pd.DataFrame],
    settings: DriveSettings,
    words: Words,
    system: str = "",
    verdicts: Sequence[str] = (),
) -> str:
    """Of all systems, or for the gate of one `system`, with its `verdicts`."""
    models = [system]
    recommended = ""
    first = system
    if not system:
        judged = tables["warnings"].query("part == 'test'")
        models = list(judged["model"])
        recommended, first = (
            judged["model"][judged[k] == 1].iloc[0] for k in ("chosen", "headline")
        )
    rules = {
        "horizon": settings.horizon,
        "lead": settings.lead_needed,
        "grace": GRACE_HORIZONS * settings.horizon,
        "joined": SAME_ALARM_WITHIN,
        "again": COUNTS_AGAIN_AFTER,
        "gap": settings.cleaning.max_gap,
        "longest": _LONGEST_TIME,
        "around": max(COUNTS_AGAIN_AFTER + 1, 3 * GRACE_HORIZONS * settings.horizon),
    }
    summary = tables["log_summary"].iloc[0]
    marks = tables["reviewed"]
    marks = marks.assign(time=marks["excursion_time"].fillna(marks["time"]))
    data = {
        "events": _by_column(tables["events"][_EVENT_COLUMNS.split()]),
        "excursions": _by_column(tables["excursions"][_EXCURSION_COLUMNS.split()]),
        "spells": _by_column(
            tables["unresolved_dropouts"][["drive", "vehicle", "time", "end", "speed"]]
        ),
        "review": _by_column(marks[["drive", "time", "side", "verdict", "added"]]),
        **_timelines(tables, rules["around"]),
        "names": [[model, predictor_name(model, words)] for model in models],
        "parts": ["test"] if system else ["test", "validation"],
        "first": first,
        "recommended": recommended,
        "hasReference": bool(pd.notna(summary["reference_seconds"])),
        "rules": rules,
        "words": words.under("drives.events"),
        "excursionWords": words.under("drives.reason"),
        "watches": words.under("drives.watches"),
    }
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    notices = [words("report.synthetic")] if summary["synthetic"] else []
    terms = [words(f"drives.terms.{term}", **rules) for term in words.under("drives.terms")]
    return template("events.html").render(
        data=text.replace("<", "\\u003c"),  # so that no drive's name can end the script
        script=(TEMPLATES / "events.js").read_text(encoding="utf-8"),
        words=data["words"],
        notices=notices,
        verdicts=verdicts,
        terms=[term.split(" = ", 1) for term in terms],
        language=words.language,
        font=chinese_font("".join([text, *notices, *terms, *verdicts])),
    )


def _by_column(table: pd.DataFrame) -> dict[str, Any]:
    """Each text is spelt out once, as one of its column's `labels`."""
    columns: dict[str, Any] = {}
    for name, column in table.items():
        if pd.api.types.is_numeric_dtype(column):
            values = json.loads(column.astype(float).round(3).to_json(orient="records"))
            columns[str(name)] = {"values": values}
        else:
            codes, labels = pd.factorize(column.fillna(""))
            columns[str(name)] = {"values": codes.tolist(), "labels": labels.tolist()}
    return columns


def _timelines(tables: Mapping[str, pd.DataFrame], around: float) -> dict[str, Any]:
    """Just the frames near a moment that the page lists. Times count from each drive's `zero`."""
    tracks, alarms, levels = (tables[name] for name in ("tracks", "alarms", "levels"))
    moments = pd.concat([tables[name][["drive", "time"]] for name in _MOMENTS])
    times = pd.concat(
        [table[["drive", "time"]] for table in (tracks, moments, alarms) if len(table)]
    )
    zeros = times.groupby("drive")["time"].min().round()

    def place(table: pd.DataFrame) -> dict[str, str]:
        number = zeros.index.get_indexer(pd.Index(table["drive"]))
        time = table["time"].to_numpy() - zeros.to_numpy()[number]
        return {"drive": _packed(number), "time": _packed(time)}

    near = _near(tracks, moments, around + 1)
    frames = tracks[near]
    traces = tables["traces"].reindex(np.flatnonzero(near))
    systems: dict[str, dict[str, Any]] = {}
    for (part, model), own in alarms.groupby(["part", "model"]):
        columns = {name: _packed(own[name]) for name in ("seconds", "held", "sides")}
        systems[f"{part} {model}"] = {"alarms": place(own) | columns}
    for (part, model), own in levels.groupby(["part", "model"]):
        key = f"{part} {model}"
        own = own.replace({np.inf: _LONGEST_TIME}).round(4)
        # Probabilities are kept to a thousandth.
        unit = frames["drive"].map(own.set_index("drive")["unit"]).to_numpy()
        values = traces[key].to_numpy(float).clip(-_LONGEST_TIME, _LONGEST_TIME)
        systems.setdefault(key, {}).update(
            trace=_packed(np.where(unit == "", 10 * values, values)),
            levels=_by_column(own[["drive", "unit", "on_at", "off_at"]]),
        )
    return {
        "drives": [[name, zero] for name, zero in zeros.items()],
        "frames": place(frames) | {name: _packed(frames[name]) for name in _FRAME_COLUMNS},
        "systems": systems,
        "missing": _MISSING,
    }


def _near(tracks: pd.DataFrame, moments: pd.DataFrame, reach: float) -> Mask:
    near = np.zeros(len(tracks), dtype=bool)
    time = tracks["time"].to_numpy()
    rows_of = tracks.groupby("drive").indices
    for drive, times in moments.groupby("drive")["time"]:
        if (rows := rows_of.get(drive)) is not None:
            known = np.append(np.sort(times), np.inf)
            near[rows] = known[np.searchsorted(known, time[rows] - reach)] <= time[rows] + reach
    return near


def _packed(values: Any) -> str:
    """In hundredths, as the steps between 32-bit integers, deflated. The page unpacks on demand."""
    hundredths = np.nan_to_num(np.round(100 * np.asarray(values, float)), nan=_MISSING)
    steps = np.diff(hundredths.astype("<i4"), prepend=np.int32(0))
    planes = steps.view(np.uint8).reshape(-1, 4).T  # Bytes of like weight deflate well together.
    return base64.b64encode(zlib.compress(planes.tobytes(), 4)).decode()
