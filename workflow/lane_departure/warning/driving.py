"""The driving that systems are judged on, and how their successes and mistakes are counted.

`Driving` holds all that is the same for every system: the frames, the excursions, the dropouts and
the judge. It counts by *block*, which is a minute of one vehicle's driving, or several minutes in a
large fleet. A confidence interval can then resample blocks, or whole vehicles, without judging any
alarm again.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats, Integers, Mask
from lane_departure.logs.drives.dropouts import MIN_SECONDS_BETWEEN_TEST_RUNS
from lane_departure.logs.settings import DriveSettings
from lane_departure.logs.sides import SIDES
from lane_departure.logs.units import KMH_PER_MPS, SECONDS_PER_HOUR
from lane_departure.warning.frame_timeline import FrameTimeline
from lane_departure.warning.judge import FALSE, UNVERIFIABLE, AlarmJudge, Outcomes
from lane_departure.warning.uncertainty import Resampler, Tally, blocks_of

_MEETS_WITHIN = 1  # s; an excursion this close to a dropout counts as meeting it


class Driving:
    """Some drives on one clock, ready for judging any system's alarms.

    Attributes:
        timeline: The frames of all drives.
        excursions: A row for each excursion, in order. `start_clock` and `end_clock` are its times
            on the common clock, and `side_bit` is its side as `LEFT` or `RIGHT`.
        logged: A row for each span in which a car's own warning was on, or was being logged. Its
            `start` and `end` are on the common clock.
        judge: Decides what came of each alarm and each departure.
        blocks: For each frame, the number of its block.
        resampler: Gives confidence intervals from counts by block.
        everywhere: The scope in which every frame counts.
        hours: For each frame, the hours of judged driving that it stands for.
    """

    def __init__(
        self, tables: Mapping[str, pd.DataFrame], settings: DriveSettings, seed: int = 0
    ) -> None:
        """Put the drives on one clock.

        `tables` holds their `tracks`, `excursions`, `logged_alarms` and `dropouts`. The `seed`
        fixes the resamples behind every confidence interval.
        """
        self._dropouts = tables["dropouts"]
        self._min_speed = settings.min_speed
        excursions = tables["excursions"]
        logged = tables["logged_alarms"]

        other_moments = [
            excursions,
            logged.assign(time=logged["start"]),
            logged.assign(time=logged["end"]),
        ]
        tracks = _with_untracked_drives(tables["tracks"], other_moments)
        timeline = FrameTimeline(tracks, settings.cleaning.max_gap, other_moments)
        self.timeline = timeline
        self.excursions = excursions.assign(
            start_clock=timeline.on_clock(excursions["drive"], excursions["time"]),
            end_clock=timeline.on_clock(excursions["drive"], excursions["end"]),
            side_bit=excursions["side"].map(SIDES),
        ).sort_values("start_clock", ignore_index=True)
        self.logged = logged.assign(
            start=timeline.on_clock(logged["drive"], logged["start"]),
            end=timeline.on_clock(logged["drive"], logged["end"]),
        )
        self.judge = AlarmJudge(timeline, self.excursions, settings)

        self.blocks, vehicle_of_block = blocks_of(timeline.tracks)
        self.resampler = Resampler(vehicle_of_block, seed)
        self.everywhere: Mask = np.ones(len(timeline.tracks), dtype=bool)

        # Multiplying by a mask leaves 0 for the frames that it does not select.
        judged_seconds = timeline.tracks["duration"] * timeline.judged
        self.hours: Floats = (judged_seconds / SECONDS_PER_HOUR).to_numpy()
        speeds = timeline.tracks["speed"].fillna(0).to_numpy()
        self._kilometres = self.hours * KMH_PER_MPS * speeds

    @cached_property
    def dropouts(self) -> pd.DataFrame:
        """Return a row for each dropout that is long enough to hide a departure.

        `excursions` counts the excursions that it meets, and `reviewed` says whether the user's
        review changed any of those.
        """
        dropouts = self._dropouts
        excursions = self.excursions.query("reason != 'new_lane'")
        # A row for each dropout and excursion of one drive. The column `index` names the dropout.
        pairs = dropouts.reset_index().merge(excursions, on="drive", suffixes=("", "_excursion"))
        starts_before_end = pairs["time_excursion"] <= pairs["end"] + _MEETS_WITHIN
        ends_after_start = pairs["end_excursion"] >= pairs["time"] - _MEETS_WITHIN
        meetings = pairs[starts_before_end & ends_after_start]
        changed_by_review = meetings[meetings["reason"] != meetings["found_as"]]
        return dropouts.assign(
            excursions=meetings["index"].value_counts().reindex(dropouts.index, fill_value=0),
            reviewed=dropouts.index.isin(changed_by_review["index"]),
        )

    @cached_property
    def unresolved_dropouts(self) -> pd.DataFrame:
        """Return the dropouts that may still hide a departure, and as `hidden` how many.

        A dropout has room for one departure in every 15 s, and for at least one. Each excursion
        that it meets takes up one of those places. A review, or a speed below `min_speed`, settles
        the whole dropout.
        """
        dropouts = self.dropouts
        seconds = dropouts["end"] - dropouts["time"]
        room = (seconds // MIN_SECONDS_BETWEEN_TEST_RUNS).clip(lower=1)
        dropouts = dropouts.assign(hidden=room - dropouts["excursions"])
        is_slow = dropouts["speed"] < self._min_speed  # An unknown speed is not slow.
        return dropouts[(dropouts["hidden"] > 0) & ~dropouts["reviewed"] & ~is_slow]

    def tally(self, curve: Sequence[Outcomes], scope: Mask) -> Tally:
        """Return the departures, the driving and the alarms in each block.

        Args:
            curve: A system's outcomes at one or more thresholds. Each gives a column of counts.
            scope: For each frame, whether what happens there is counted.
        """
        block_count = self.blocks.max() + 1

        def count_by_block(frames: Integers) -> Floats:
            """Return how many of these frames lie in each block and in the scope."""
            counts = np.bincount(self.blocks[frames], weights=scope[frames], minlength=block_count)
            return counts.astype(float)

        departure_frames = self.judge.departure_frames
        timely = []
        false_alarms = []
        unverifiable = []
        for outcomes in curve:
            is_timely = self.judge.timely(outcomes.leads)
            is_false = outcomes.kinds == FALSE
            is_unverifiable = outcomes.kinds == UNVERIFIABLE
            timely.append(count_by_block(departure_frames[is_timely]))
            false_alarms.append(count_by_block(outcomes.frames[is_false]))
            unverifiable.append(count_by_block(outcomes.frames[is_unverifiable]))
        return Tally(
            departures=count_by_block(departure_frames),
            hours=np.bincount(self.blocks, weights=self.hours * scope).astype(float),
            kilometres=np.bincount(self.blocks, weights=self._kilometres * scope).astype(float),
            timely=np.column_stack(timely),
            false_alarms=np.column_stack(false_alarms),
            unverifiable=np.column_stack(unverifiable),
        )


def _with_untracked_drives(tracks: pd.DataFrame, others: list[pd.DataFrame]) -> pd.DataFrame:
    """Return the tracks, plus one frame without lines for each drive that only `others` name.

    Such a drive was never tracked. It needs a frame so that its alarms can be listed.
    """
    tracked_drives = tracks["drive"].unique()
    moments = pd.concat([other[["drive", "vehicle", "time"]] for other in others])
    untracked = moments[~moments["drive"].isin(tracked_drives)].drop_duplicates("drive")
    if untracked.empty:
        return tracks
    empty_frames = untracked.assign(
        on_duty=False,
        judged=False,
        seen_left=False,
        seen_right=False,
        signalling=0,
        duration=0.0,
        frame=-1,
    )
    return pd.concat([tracks, empty_frames], ignore_index=True)
