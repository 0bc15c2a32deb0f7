"""Many inputs at once: on this machine's cores or on a Dask cluster, resumably.

Nothing is imported here, so that a new worker can limit its threads before any library starts them.
"""
