# openpilot logs as the OpenLKA data set publishes them, one drive in each file.
#   snakemake --cores all --configfile config/openlka.yaml --config logs=FOLDER
# In its sample clips the lane positions change only every 2 s. That is too coarse for a warning
# 1 s ahead, so on them the run stops and says so. The units are inferred from the values.
logs: data/openlka

log_format:
  columns:
    time: Time # the first of the two columns with this name
    left: {column: op_left_laneline, sign: -1}
    right: op_right_laneline
    speed: vEgo
    confidence_left: op_lane_left_prob
    confidence_right: op_lane_right_prob
    curvature: {column: op_curvature_actual, sign: -1} # openpilot counts it positive to the right
    # No turn signal is logged. op_lane_change_state is none: it stays off while the driver steers.
    # List the lane changes in a table under lane_changes, or they count as departures.
