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
    curvature: op_curvature_actual
    turn_signal: # no blinker is logged, but openpilot starts a lane change only on one
      column: op_lane_change_state
      on_values: [preLaneChange, laneChangeStarting, laneChangeFinishing]
