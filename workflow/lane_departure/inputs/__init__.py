"""Turns files, as people save them, into a checked table.

`reader.read_sheet` reads the cells of a file into a `Sheet`. `table.load_table` goes on from there:
it finds the label, the features and the groups, and asks about whatever is in doubt.
"""
