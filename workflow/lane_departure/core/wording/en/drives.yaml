caption:
  warning_tradeoff: >-
    Departures warned of in time against false alarms, as the threshold falls. Up and to the left
    is better. Dots are the operating points, which were set on the validation frames to reach the
    horizontal line. The chosen model and the baseline carry 95% intervals.
  lead_times: >-
    How long before each departure in the test part the alarm began. Diamonds are medians with 95%
    intervals, and the dashed line is the lead that counts as timely. Departures with no warning
    are not drawn.
  warning_timelines: >-
    Three typical cases from the test part, with the chosen model. The caught and the missed
    departure each have the median lead time of their kind, and the false alarm has the median
    score. Time 0 is the crossing, or the start of the false alarm.
  forecast: >-
    Error in forecasting the lateral offset one horizon ahead, with 95% intervals. Further left
    is better.

drives:
  name:
    tlc: Time to crossing
    tlc_kalman: Time to crossing, filtered
    persistence: Persistence
    constant_velocity: Constant velocity
    ridge: Ridge regression
  axis:
    false_alarms: False alarms per hour
    timely: Departures warned of in time
    lead: Lead time (s; longer ones are drawn at {longest:g})
    warned: "{name} ({count} of {total})"
    margin: Margin (m)
    score: Score
    time: Time (s)
    rmse: Root-mean-square error (m)
    mae: Mean absolute error (m)
  legend:
    near: Margin to nearer line
    threshold: Threshold
    alarm: Alarm on
    over: Over the line
  example:
    caught: Warned in time
    missed: Late or missed
    false_alarm: False alarm
    none: "{kind}: none"
    where: "{drive}\nat {time:.1f} s"

  heading:
    warnings: Does it warn in time?
    forecast: Where will the car be?
    logs: The logs
    alarms: How the alarms were set
  unit:
    vehicle: "{count:,} test vehicles"
    drive: "{count:,} test drives"
  finding:
    warnings: >-
      {model} is the model chosen for warning on validation rows. On {tested}, it warned of
      {timely} of the {departures:,} departures at least {lead:g} s ahead, with {rate} false alarms
      per hour over {hours:,.2f} h. Brackets are 95% intervals.
    few: With so few departures, these figures are rough.
    baseline: The classic warning, by time to line crossing, was in time for {timely}, with {rate} false alarms per hour.
    fewer: The model raises {ratio} times as many, which is measurably fewer.
    more: The model raises {ratio} times as many, which is measurably more.
    alike: The model raises {ratio} times as many, so the two cannot be told apart.
    unequal: Part of that difference comes from their unequal shares of timely warnings.
    filtered: >-
      Given the same filtered lateral speed as the models, time to crossing was in time for
      {timely}, with {rate} per hour.
    forecast: >-
      {model} forecasts the offset {horizon:g} s ahead with an RMSE of {rmse} m, {ratio} times that
      of assuming no change.
    no_forecast: >-
      On validation rows no forecast of the offset {horizon:g} s ahead beat assuming no change,
      whose test RMSE is {rmse} m.
    logs: >-
      The logs hold {drives:,} drives and {hours:,.1f} h, and {share:.0%} of their rows became frames
      for the models. Of {crossings:,} line crossings, {signalled:,} were signalled and
      {departures:,} count as departures.
    no_signal: Where a log has no turn signal, intended lane changes count as departures too.
    by_drive: The split is by drive, so the results may not hold for other vehicles.
    limits: The crossings come from the same lane tracker as the features, so its errors are in both.
  text:
    timely: >-
      A warning is timely if the alarm is on between {lead:g} and {horizon:g} s before the crossing.
      An alarm is false if no crossing follows within {grace:g} s of its start. Alarms less than 2 s
      apart are one, and one that goes on counts again every 5 s.
    operating_point: >-
      Each threshold is the highest that warns of {target:.0%} of departures in time on validation rows,
      and was then applied unchanged to the test rows.
    intervals:
      vehicle: Intervals resample whole vehicles.
      drive: Intervals resample whole drives.
    out_of_reach: "No threshold reaches that share for {models}, since too many departures follow too little usable driving."
    baselines: >-
      Time to crossing is the margin divided by the lateral speed, taken from the lane positions
      alone. Its filtered form uses the Kalman filter that also feeds the models, so the gap between
      the two is the filter's doing and not learning's. Both had their smoothing and hysteresis
      tuned just as the models had.
    forecast: >-
      The test covers {frames:,} frames, signalled or not, for which the same lane is still tracked
      {horizon:g} s later. Persistence assumes that the offset stays as it is, and constant velocity
      that the filtered lateral speed does. The others learn from the features.
    sanity: "As a check on the units: the lines are typically updated at {rate:.3g} Hz, and the typical speed is {speed:.0f} km/h."
    crossings: Crossings are those of a vehicle {width:g} m wide, and are listed in tables/crossings.csv.
    ignored: "Columns not read: {columns}."
  table:
    warnings: "Warnings on {part}: {departures:,} departures in {hours:,.2f} h, with 95% intervals."
    forecast: Forecast errors on test rows, with 95% intervals.
    log_rows: What became of each of the {rows:,} lines. The first reason that applies counts.
    log_columns: The column that each quantity was read from.
    logic: >-
      The alarm logic chosen on validation rows. The alarm comes on when the smoothed score reaches
      the threshold, and goes off below the release share of it.
  column:
    timely: In time
    rate: False alarms per hour
    ratio: Ratio to time to crossing
    lead: Median lead (s)
    alarm_share: Time under alarm
    rmse: RMSE (m)
    mae: MAE (m)
    rmse_ratio: RMSE over persistence's
    fate: Fate
    quantity: Quantity
    files: Files
    variant: Slope window
    threshold: Threshold
    smoothing: Smoothing (s)
    release: Release
  fate:
    not_data: Title, remark or empty line
    cut_off: Last row, cut short
    no_time: No time
    repeated_time: Repeats an earlier time
    line_lost: A line is lost
    frozen: The lines are frozen
    low_confidence: Low confidence in both lines
    lane_width: Implausible lane width
    no_speed: No speed
    slow: Below the minimum speed
    coarse: The drive's lines are updated too seldom
    jump: A line jumps, as at a lane change
    over_line: Already over a line
    signalled: Around a turn signal
    settling: Just after a gap, a jump or a return to the lane
    outcome_unknown: The log does not show whether a crossing follows
    thinned: Between frames, which are 0.1 s apart
    used: Used as a frame

  error:
    no_logs: No logs were found at {logs}. Set logs to a file, a folder or a glob such as "drives/*.csv".
    no_matching_logs: >-
      No file in {logs} is named like {files}. Set logs to the folder that holds the logs, or change
      log_format.files.
    no_vehicle_table: >-
      The table of vehicles, {file}, is not in the working folder, in {logs} or in a folder above
      it. Put it there, or give its path as vehicle_table.file.
    logs_and_simulate: >-
      Both logs and simulate are set. To read logs, leave out the settings file that sets simulate.
    lead: min_lead ({lead:g} s) must be shorter than horizon ({horizon:g} s). Lower it, or raise horizon.
    sign: The sign of column {column} is {sign}. Set it to 1 or -1; a scale goes in unit or full_scale.
    unit: log_format.columns.{name} has the unit {unit}. Use one of {units}.
    unitless: log_format.columns.{name} takes no unit. Remove the unit {unit}.
    unmapped: >-
      {file} has no column for {absent}; its columns are {found}. Say which column holds each under
      log_format.columns, as docs/drive-logs.md shows. If the file is not a log, move it or set
      log_format.files.
    two_columns: "{file} has several columns that could be {name}: {found}. Give the position of the right one as log_format.columns.{name}."
    no_position: "{setting} asks for column {position}, but {file} has columns 1 to {count}. Correct the position."
    no_identifier: "{file}, line {line}: column {column} is empty. Name the drive and the vehicle on every row."
    not_a_time: >-
      {file}, line {line}: "{value}" in column {column} is not a time. Write every time as a number,
      or like 2024-05-01T08:30:00.1.
    two_vehicles: "{file} gives more than one vehicle for drive {drives}. Keep one row for each drive."
    unknown_drives: >-
      {file} gives no vehicle for drive {drives}. Add the missing rows, or check that
      vehicle_table.drive is the right column.
    several_recordings: >-
      Drive {drive} covers the same times more than once, with different lane positions, so it is
      several recordings. Set log_format.columns.drive to the column that tells them apart. If each
      file numbers its drives anew, set log_format.drives_span_files to false.
    too_coarse: >-
      The lane positions change only every {interval:.3g} s ({rate:.2g} Hz), which is too coarse
      for a warning {horizon:g} s ahead: with these settings they must change at least every
      {longest:g} s. Use a log of the tracker at its full rate. If time is not in seconds, set the
      unit of log_format.columns.time. A slower log needs a horizon of twice its step, and
      cleaning.max_gap and cleaning.frozen_after above its step.
    lane_width: >-
      The left line is typically {left:.3g} m away and the right line {right:.3g} m. Both should be
      positive, and add up to a lane {narrowest:g} to {widest:g} m wide. Set the unit and sign of
      log_format.columns.left and right, which are measured from the car's centre line. If the
      lanes really are like that, change cleaning.lane_width.
    too_fast: >-
      In {share:.0%} of rows the speed is above 70 m/s (252 km/h). Set the unit of
      log_format.columns.speed, or list its codes for "unknown" under missing.
    too_confident: >-
      In {share:.0%} of rows a line's confidence is well above 1. Set full_scale of
      log_format.columns.confidence_left and confidence_right to the value that means certain.
    too_sharp: >-
      In {share:.0%} of rows the yaw rate means a harder turn than a car makes on a road. It is
      probably in deg/s: set the unit of log_format.columns.yaw_rate.
    always_signalling: >-
      The turn signal is on in {share:.0%} of rows, so 0 does not seem to mean off. List the values
      that mean on as on_values of log_format.columns.turn_signal.
    yaw_sign: >-
      When the yaw rate says that the car turns left, the lines say that it moves right. Reverse
      the sign of log_format.columns.yaw_rate, or check that left and right are not swapped.
    nothing_usable:
      time: No row of the logs is usable; {share:.0%} have no time of their own. Check log_format.columns.time and drive.
      lines: >-
        No row of the logs is usable; in {share:.0%} the lines are lost, frozen or not a lane apart.
        Check log_format.columns.left and right.
      speed: >-
        No row of the logs is usable; in {share:.0%} the speed is unknown or below min_speed. Check
        log_format.columns.speed, or lower min_speed.
      low_confidence: >-
        No row of the logs is usable; in {share:.0%} the confidence in both lines is too low. Check
        log_format.columns.confidence_left and confidence_right, or lower cleaning.min_confidence.
      over_line: >-
        No row of the logs is usable; in {share:.0%} the car is over a line. Check vehicle_width, and
        that left and right are measured from the car's centre line.
      signalled: >-
        No row of the logs is usable; {share:.0%} follow a turn signal. Check
        log_format.columns.turn_signal, or set signalled=departure.
      too_short: >-
        No row of the logs is usable, because the lines are never tracked for much longer than the
        horizon. Check the unit of log_format.columns.time, and log_format.columns.drive.
    nothing_to_score: >-
      No row of {file} can be scored. That takes half a second of tracked driving inside the lane,
      above min_speed and with no turn signal. Give a longer stretch of the drive.
    features_unavailable: >-
      The model uses {missing}, which cannot be computed from {file}: it lacks a column that the
      training logs had. Add the yaw rate, curvature or confidences, or train on logs without them.
    no_departures: >-
      The logs hold no departure to learn from (signalled crossings: {signalled}). Add more drives,
      check vehicle_width ({width:g} m), or count signalled crossings with signalled=departure.
      tables/log_rows.csv says how much of the logs was usable.
    few_vehicles: >-
      Only {vehicles} vehicles have a departure, and the test part and the folds need {needed}. Add
      vehicles, or set split_by=drive; the results then hold only for these vehicles.
    few_drives: >-
      The test part and the folds need departures in {needed} different drives, and the logs have
      them in {drives}. Add drives, or lower folds. The target crossings lists those found.
