"""Warning systems: when they sound an alarm, whether it was right, and which system is best.

The data flows through the modules in this order:

1. `frame_timeline` and `driving` put the frames and the line crossings of all drives on one clock,
   and `coverage` says which of that time can be judged.
2. `rules` and `learners` say how near a departure is at each frame, and `alarms` turns that into
   alarms. `own` gets the alarms of a user's algorithm.
3. `judge` decides whether each departure was warned of in time, and whether each alarm was false.
4. `tuning` picks each system's threshold, and `cross_fitting` keeps the vehicles that pick it
   apart from those that test it.
5. `system_runs` holds one system with its alarms and their outcomes, on one shard of the fleet.
   `score_sheets` keeps its `events`, its verdicts under the `standard`, and counts.
6. `judged_systems` adds up the sheets of all shards. From that, `score_tables` and `acceptance`
   make the tables.

These words are used throughout:

- A *frame* is what is known at one moment of a drive. Frames are about 0.1 s apart.
- A *margin* is the distance from the car's edge to a line, in m. It is negative beyond the line.
- An *excursion* is a time that the car went over a line, or may have. A *departure* is an
  excursion that surely crossed the line, and that the driver did not mean.
- The *lead* is how long before a departure its alarm began. With enough lead, it is *timely*.
- A *segment* is a time of unbroken tracking, and a *dropout* is a time without lane lines.
- The *account* says of every second whether it is judged, not judged or out of scope. A system's
  *coverage* is that account, less the time in which the system itself was not read.
- A frame is *active* if a trained system may warn at it. The column for this is `on_duty`.
- A *trained* system is a rule or a model, whose threshold is tuned here. A *logged* system (the
  car's) and the user's *own* algorithm are *untuned*: they are judged as they are.
- A *scope* is a mask that says for each frame whether what happens there is counted.
"""
