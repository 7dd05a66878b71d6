"""Sources of evidence. Each fills its own columns of a table that has a row for each bead."""
