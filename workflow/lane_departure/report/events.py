"""One self-contained page on which to filter the events, and to see each one's timeline."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from lane_departure.core.wording.catalogue import Words
from lane_departure.report.html import chinese_font, template
from lane_departure.warning.names import predictor_name

AROUND = 5.0  # s of timeline on each side of an event


def events_page(tables: Mapping[str, pd.DataFrame], words: Words) -> str:
    events, warnings = tables["events"], tables["warnings"]
    data = {
        "events": json.loads(events.to_json(orient="split", index=False)),
        "drives": _timelines(events, tables["tracks"], tables["alarms"]),
        "names": {model: predictor_name(model, words) for model in warnings["model"]},
        "chosen": warnings.query("part == 'test' and headline == 1")["model"].iloc[0],
        "around": AROUND,
        "words": words.under("drives.events"),
    }
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    notice = words("report.synthetic") if tables["log_summary"]["synthetic"].iloc[0] else ""
    return template("events.html").render(
        data=text.replace("<", "\\u003c"),  # so that no drive's name can end the script
        title=words("drives.events.title"),
        notice=notice,
        language=words.language,
        font=chinese_font(text + notice),
    )


def _timelines(events: pd.DataFrame, tracks: pd.DataFrame, alarms: pd.DataFrame) -> dict[str, Any]:
    """Just the frames near an event, in hundredths of a second and in centimetres."""
    moments = {drive: np.sort(times) for drive, times in events.groupby("drive")["time"]}
    spans = dict(iter(alarms.groupby("drive")))
    found = {}
    for drive, frames in tracks[tracks["drive"].isin(moments)].groupby("drive"):
        time = frames["time"].to_numpy()
        following = np.append(moments[drive], np.inf)[
            np.searchsorted(moments[drive], time - AROUND)
        ]
        near = frames[following <= time + AROUND]
        hundredths = (100 * near[["time", "margin_left", "margin_right"]]).round().astype(np.int64)
        found[str(drive)] = {
            "steps": np.diff(hundredths["time"], prepend=0).tolist(),
            "left": hundredths["margin_left"].tolist(),
            "right": hundredths["margin_right"].tolist(),
            "alarms": spans.get(drive, alarms.head(0))[["model", "time", "seconds"]]
            .to_numpy()
            .tolist(),
        }
    return found
