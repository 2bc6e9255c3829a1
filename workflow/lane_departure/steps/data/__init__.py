"""From the table, or the frames of the drive logs, to split and z-scored rows."""
