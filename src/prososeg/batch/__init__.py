"""Many inputs at once: finding them, and a folder of results from which a run can be resumed."""
