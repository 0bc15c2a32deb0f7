"""Counts of right and wrong boundaries, the scores made from them, and their uncertainty."""

from prososeg.metrics.bootstrap import Blocks, Estimate, count_blocks, estimate, paired_difference
from prososeg.metrics.counts import Counts

__all__ = ["Blocks", "Counts", "Estimate", "count_blocks", "estimate", "paired_difference"]
