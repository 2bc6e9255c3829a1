"""Works on one drive at a time: its cleaning, lines, excursions, review, account and features.

Start with `preparation.py`, which calls the other modules in order. `account.py` then says
which of its seconds can be judged. They share these words:

- The *logged* rows are a drive's rows as they were read, in SI units.
- The *samples* are those rows in time order, each with the latest reading of every signal.
- A sample's *fate* says that it is used, or why it is not. It is an index into `ROW_STATUSES`.
- The *tracked* samples are those that are believed.
- A *segment* is a stretch of tracked samples without a gap or a jump. The column `since` holds the
  time at which each sample's segment began.
- The *margin* is the distance in m from the tyre to the marking, and is negative beyond it.
"""
