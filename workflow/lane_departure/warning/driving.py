"""The driving that systems are judged on, in blocks that can be resampled."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats, Integers, Mask
from lane_departure.logs.drives.dropouts import MIN_SECONDS_BETWEEN_TEST_RUNS
from lane_departure.logs.settings import DriveSettings
from lane_departure.logs.sides import SIDES
from lane_departure.warning.frame_timeline import FrameTimeline
from lane_departure.warning.judge import FALSE, UNVERIFIABLE, AlarmJudge, Outcomes
from lane_departure.warning.uncertainty import Resampler, Tally, blocks_of


class Driving:
    def __init__(
        self, tables: Mapping[str, pd.DataFrame], settings: DriveSettings, seed: int = 0
    ) -> None:
        """From the `tracks`, `excursions`, `logged_alarms` and `dropouts` of some drives."""
        self._dropouts = tables["dropouts"]
        excursions = tables["excursions"]
        logged = tables["logged_alarms"]
        others = [excursions, *(logged.assign(time=logged[end]) for end in ("start", "end"))]
        tracks = _with_blind_drives(tables["tracks"], others)
        self.timeline = timeline = FrameTimeline(tracks, settings.cleaning.max_gap, others)
        self.excursions = excursions.assign(
            start_clock=timeline.on_clock(excursions["drive"], excursions["time"]),
            end_clock=timeline.on_clock(excursions["drive"], excursions["end"]),
            side_bit=excursions["side"].map(SIDES),
        ).sort_values("start_clock", ignore_index=True)
        self.logged = logged.assign(
            **{end: timeline.on_clock(logged["drive"], logged[end]) for end in ("start", "end")}
        )
        self._min_speed = settings.min_speed
        self.judge = AlarmJudge(timeline, self.excursions, settings)
        self.blocks, vehicles = blocks_of(timeline.tracks)
        self.resampler = Resampler(vehicles, seed)
        self.everywhere: Mask = np.ones(len(timeline.tracks), dtype=bool)
        """A scope says for each frame whether what happens there counts."""
        self.hours: Floats = (timeline.tracks["duration"] * timeline.judged / 3600).to_numpy()
        self._kilometres = self.hours * 3.6 * timeline.tracks["speed"].fillna(0).to_numpy()

    @cached_property
    def dropouts(self) -> pd.DataFrame:
        """With the count of `excursions` that each meets, and whether one of them is `reviewed`."""
        blind = self._dropouts
        runs = self.excursions.query("reason != 'new_lane'")
        pairs = blind.reset_index().merge(runs, on="drive", suffixes=("", "_run"))
        meets = (pairs["time_run"] <= pairs["end"] + 1) & (pairs["end_run"] >= pairs["time"] - 1)
        spells = pairs["index"][meets]
        was_changed = pairs["reason"] != pairs["found_as"]
        return blind.assign(
            excursions=spells.value_counts().reindex(blind.index, fill_value=0),
            reviewed=blind.index.isin(spells[was_changed[meets]]),
        )

    @cached_property
    def unresolved_dropouts(self) -> pd.DataFrame:
        """The blind spells that may hide a departure, and as `hidden` how many."""
        blind = self.dropouts
        room = ((blind["end"] - blind["time"]) // MIN_SECONDS_BETWEEN_TEST_RUNS).clip(lower=1)
        blind = blind.assign(hidden=room - blind["excursions"])
        return blind[
            (blind["hidden"] > 0) & ~blind["reviewed"] & ~(blind["speed"] < self._min_speed)
        ]

    def tally(self, curve: Sequence[Outcomes], scope: Mask) -> Tally:
        size = self.blocks.max() + 1

        def count(frames: Integers) -> Floats:
            return np.bincount(self.blocks[frames], scope[frames], size).astype(float)

        def of_kind(kind: int) -> Floats:
            return np.column_stack([count(point.frames[point.kinds == kind]) for point in curve])

        departures = self.judge.departure_frames
        timely = [count(departures[self.judge.timely(point.leads)]) for point in curve]
        return Tally(
            departures=count(departures),
            hours=np.bincount(self.blocks, self.hours * scope).astype(float),
            kilometres=np.bincount(self.blocks, self._kilometres * scope).astype(float),
            timely=np.column_stack(timely),
            false_alarms=of_kind(FALSE),
            unverifiable=of_kind(UNVERIFIABLE),
        )


def _with_blind_drives(tracks: pd.DataFrame, others: list[pd.DataFrame]) -> pd.DataFrame:
    """A drive that was never tracked gets a frame without lines, so that its alarms are listed."""
    known = tracks["drive"].unique()
    blind = pd.concat([other[["drive", "vehicle", "time"]] for other in others])
    blind = blind[~blind["drive"].isin(known)].drop_duplicates("drive")
    if blind.empty:
        return tracks
    off = dict.fromkeys(("on_duty", "judged", "seen_left", "seen_right"), False) | {
        "signalling": 0,
        "duration": 0.0,
        "frame": -1,
    }
    return pd.concat([tracks, blind.assign(**off)], ignore_index=True)
