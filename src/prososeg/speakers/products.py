"""Matrix products on one thread.

BLAS would spread each of our many small products over threads that wait for one another, which is several
times slower when the other cores are busy, as they are when recordings are segmented in parallel.
"""

import numpy as np
from numpy.typing import NDArray

from prososeg.jit import kernel

Floats = NDArray[np.float32]


def product(left: NDArray[np.floating], right: NDArray[np.floating]) -> Floats:
    """Return `left @ right` in single precision."""
    result = np.zeros((len(left), right.shape[1]), np.float32)
    _multiply(np.ascontiguousarray(left, np.float32), np.ascontiguousarray(right, np.float32), result)
    return result


@kernel
def _multiply(left: Floats, right: Floats, result: Floats) -> None:
    depth, width = right.shape
    for row in range(len(left)):
        for group in range(depth // 4):  # four terms at a time, to store the result less often
            k = 4 * group
            a, b, c, d = left[row, k], left[row, k + 1], left[row, k + 2], left[row, k + 3]
            for j in range(width):
                result[row, j] += (
                    a * right[k, j] + b * right[k + 1, j] + c * right[k + 2, j] + d * right[k + 3, j]
                )
        for k in range(depth - depth % 4, depth):
            for j in range(width):
                result[row, j] += left[row, k] * right[k, j]
