"""What the logs hold, in a few sentences for the terminal and the report."""

from collections.abc import Mapping

import pandas as pd

from lane_departure.core.arrays import Tables
from lane_departure.core.wording.words import Words
from lane_departure.logs.drives.review import ADDED


def what_the_logs_hold(tables: Tables, words: Words) -> list[str]:
    """Returns the lines that the terminal shows once the logs are read."""
    logs, crossings, columns = (tables[n] for n in ("log_summary", "crossings", "log_columns"))
    summary = logs.iloc[0]
    ignored = list(columns["column"][columns["quantity"] == "ignored"])
    counts = {"crossings": len(crossings), "departures": crossings["departure"].sum()}
    sizes = {name: summary[name] for name in ("drives", "vehicles", "hours")}
    lines = [
        words("drives.run.logs", speed=3.6 * summary["speed"], **sizes, **counts),
        doubts(tables, words),
        camera_in_brief(tables, words),
        review_in_brief(tables, words),
        words("drives.text.ignored", columns=words.series(ignored, 6)) if ignored else "",
        *set_aside(tables, words),
    ]
    return [line for line in lines if line]


def doubts(tables: Mapping[str, pd.DataFrame], words: Words) -> str:
    count = tables["excursions"]["in_doubt"].sum()
    return words("drives.text.in_doubt", count=count) if count else ""


def camera_in_brief(tables: Mapping[str, pd.DataFrame], words: Words) -> str:
    summary = tables["log_summary"].iloc[0]
    drives = tables["log_drives"]
    if pd.isna(summary["reference_seconds"]):
        return ""
    hours = summary["reference_seconds"] / 3600
    share = summary["camera_availability"]
    errors = {name: summary[f"camera_{name}"] for name in ("bias_left", "bias_right", "rmse")}
    without = (drives["reference_seconds"].isna() & (drives["rows_used"] > 0)).sum()
    return words.sentences(
        words("drives.text.reference", hours=hours),
        words("drives.text.availability", share=share) if hours else "",
        words("drives.text.camera_error", **errors) if pd.notna(errors["rmse"]) else "",
        words("drives.text.camera_lag", lag=lag) if pd.notna(lag := summary["camera_lag"]) else "",
        words("drives.text.without_reference", count=without) if without else "",
    )


def review_in_brief(tables: Mapping[str, pd.DataFrame], words: Words) -> str:
    marks = tables["reviewed"]
    changed = marks[marks["changed"] == 1]
    counts = {"changed": len(changed), "added": (changed["found_as"] == ADDED).sum()}
    return words("drives.text.reviewed", lines=len(marks), **counts) if len(marks) else ""


def set_aside(tables: Mapping[str, pd.DataFrame], words: Words) -> list[str]:
    """Returns a sentence for each kind of input that does not count."""
    summary = tables["log_summary"].iloc[0]
    drives = tables["log_drives"]
    counts = {
        "passed_over": summary.get("files_passed_over", 0),
        "copies": (drives["copy_of"] != "").sum(),
        "overlaps": (drives["overlaps"] != "").sum(),
        "skipped": (drives["rows_skipped"] > 0).sum(),
        "undecoded": tables["log_rows"].query("fate == 'undecoded'")["rows"].sum(),
        "unmatched": summary["lane_changes_unmatched"],
    }
    return [words(f"drives.text.{kind}", count=count) for kind, count in counts.items() if count]
