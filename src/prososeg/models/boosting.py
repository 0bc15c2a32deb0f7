"""Real AdaBoost with decision stumps, as in BoosTexter (Schapire and Singer, 2000).

A stump multiplies the weights of a class by one factor for each of its blocks. So the largest
block's factor is folded into a scale that the whole class shares, and only the examples of the
other blocks are reweighted and moved in the histograms. The result is that of the plain algorithm,
for a fraction of its work.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from prososeg.jit import kernel
from prososeg.models.binning import Binned
from prososeg.models.ensemble import Stump

SMOOTHING = 0.5
_MARGIN = 1e-11  # by which a challenger must win, so that the earliest candidate keeps a tie
_MAX_DRIFT = 1e3  # of a class's scale, before round-off calls for fresh histograms
_CHUNK = 8192  # examples reweighted at a time, to stay in the processor's cache

Floats = NDArray[np.float64]
Codes = NDArray[np.unsignedinteger]
Lines = NDArray[np.int64]


def boost(data: Binned, rounds: int, features: Sequence[str] | None = None) -> list[Stump]:
    """Train `rounds` stumps on `features` (default: all). The GIL is released meanwhile."""
    indices = sorted(map(data.names.index, data.names if features is None else features))
    layout = data.layout[indices]
    examples = data.narrow.shape[1]
    limits = np.array([0, data.negatives, examples])
    weights = np.full(examples, 1 / examples)
    choices, outputs = np.zeros((rounds, 2), np.int64), np.zeros((rounds, 3))
    buffers = np.empty(_CHUNK, np.uint8), np.empty(_CHUNK + 1, np.uint32), np.empty(_CHUNK)
    sums = np.empty((3, layout["size"].max()))
    codes = data.narrow, data.wide, layout, _lines(layout[~layout["wide"]]), _lines(layout[layout["wide"]])
    done = 0
    while done < rounds:
        histograms, scales = np.zeros(data.counts.shape), np.ones(2)
        state = weights, scales, histograms
        done += _run_rounds(
            codes,
            data.counts,
            limits,
            SMOOTHING / examples,
            state,
            buffers,
            sums,
            choices[done:],
            outputs[done:],
        )
        weights[: data.negatives] *= scales[0]
        weights[data.negatives :] *= scales[1]
        weights /= weights.sum()
    stumps = []
    for (position, code), (missing, no, yes) in zip(choices.tolist(), outputs.tolist(), strict=True):
        index = indices[position]
        stumps.append(
            Stump(data.names[index], data.tests[index], data.values[index].item(code - 1), missing, no, yes)
        )
    return stumps


def _lines(layout: NDArray[np.void]) -> Lines:
    """For each matrix row that these features have, its number and its feature's offset."""
    features = layout[["first_row", "end_row", "offset"]].tolist()
    lines = [(row, offset) for first, end, offset in features for row in range(first, end)]
    return np.array(lines, np.int64).reshape(-1, 2)


@kernel
def _run_rounds(
    codes: Any,
    counts: Floats,
    limits: NDArray[np.int64],
    epsilon: float,
    state: Any,
    buffers: Any,
    sums: Floats,
    choices: NDArray[np.int64],
    outputs: Floats,
) -> int:
    """Boost until `choices` is full or a scale has drifted too far; return the rounds done."""
    layout = codes[2]
    weights, scales, histograms = state
    negative_total = _fill(codes, weights, limits[0], limits[1], histograms[0], buffers)
    positive_total = _fill(codes, weights, limits[1], limits[2], histograms[1], buffers)
    for done in range(len(choices)):
        unit = 2 * math.sqrt(scales[0] * scales[1])
        position, code = _best_stump(layout, histograms, negative_total, positive_total, _MARGIN / unit, sums)
        choices[done, 0], choices[done, 1] = position, code
        feature = layout[position]
        negative = _block_sums(feature, code, histograms[0], negative_total)
        positive = _block_sums(feature, code, histograms[1], positive_total)
        for block in range(3):
            odds = (scales[1] * positive[block] + epsilon) / (scales[0] * negative[block] + epsilon)
            outputs[done, block] = 0.5 * math.log(odds)

        for label in range(2):
            start, end = limits[label], limits[label + 1]
            sizes = _block_sums(feature, code, counts[label], float(end - start))
            largest = 1 if sizes[1] >= sizes[2] else 2
            largest = 0 if sizes[0] > sizes[largest] else largest
            sign, kept = 1.0 - 2 * label, outputs[done, largest]
            scales[label] *= math.exp(sign * kept)
            changes = (
                math.expm1(sign * (outputs[done, 0] - kept)),
                math.expm1(sign * (outputs[done, 1] - kept)),
                math.expm1(sign * (outputs[done, 2] - kept)),
            )
            if sizes[largest] < end - start:
                # Worked out from the blocks' sums, a total's round-off would grow with every round.
                added = _reweight(
                    codes, position, code, largest, changes, weights, start, end, histograms[label], buffers
                )
                negative_total += added * (1 - label)
                positive_total += added * label

        total = scales[0] * negative_total + scales[1] * positive_total
        for label in range(2):
            scales[label] /= total
        if max(scales[0], scales[1], 1 / scales[0], 1 / scales[1]) > _MAX_DRIFT:
            return done + 1
    return len(choices)


@kernel
def _best_stump(
    layout: Any, histograms: Floats, negative_total: float, positive_total: float, margin: float, sums: Floats
) -> tuple[int, int]:
    """The feature and code of the stump with the lowest sum over blocks of sqrt(W+ W-)."""
    best, best_position, best_code = math.inf, 0, 1
    negative_below, positive_below, objective = sums[0], sums[1], sums[2]
    for position in range(len(layout)):
        feature = layout[position]
        size = feature.size
        negative, positive = histograms[0, feature.offset :], histograms[1, feature.offset :]
        if feature.ordered:
            negative_known = positive_known = 0.0
            for code in range(1, size):
                negative_below[code], positive_below[code] = negative_known, positive_known
                negative_known += negative[code]
                positive_known += positive[code]
            missing = _root(negative[0], positive[0])
            for code in range(1, size):
                low_negative, low_positive = negative_below[code], positive_below[code]
                high = _root(negative_known - low_negative, positive_known - low_positive)
                objective[code] = missing + _root(low_negative, low_positive) + high
        else:
            for code in range(1, size):
                absent = _root(negative_total - negative[code], positive_total - positive[code])
                objective[code] = absent + _root(negative[code], positive[code])
        for code in range(1, size):
            if objective[code] < best - margin:
                best, best_position, best_code = objective[code], position, code
    return best_position, best_code


@kernel
def _root(negative: float, positive: float) -> float:
    product = negative * positive
    return math.sqrt(product if product > 0 else 0.0)  # round-off can take a sum below zero


@kernel
def _block_sums(feature: Any, code: int, histogram: Floats, total: float) -> tuple[float, float, float]:
    """A histogram's sums over the stump's blocks: missing, no and yes."""
    own = histogram[feature.offset :]
    if not feature.ordered:
        return 0.0, total - own[code], own[code]
    below = above = 0.0
    for other in range(1, code):
        below += own[other]
    for other in range(code, feature.size):
        above += own[other]
    return own[0], below, above


@kernel
def _fill(codes: Any, weights: Floats, start: int, end: int, histogram: Floats, buffers: Any) -> float:
    """Add the weights of one class to its histogram, and return their sum."""
    _, rows, deltas = buffers
    total = 0.0
    for first in range(start, end, _CHUNK):
        count = min(_CHUNK, end - first)
        for index in range(count):
            rows[index], deltas[index] = first + index, weights[first + index]
        for index in range(count):  # beside stores, the sum's order would depend on where the arrays lie
            total += deltas[index]
        _add_to_features(codes, rows[:count], deltas, histogram)
    return total


@kernel
def _reweight(
    codes: Any,
    position: int,
    code: int,
    largest: int,
    changes: tuple[float, float, float],
    weights: Floats,
    start: int,
    end: int,
    histogram: Floats,
    buffers: Any,
) -> float:
    """Change one class's weights outside the largest block, by a share for each block; return the change."""
    narrow, wide, layout, _, _ = codes
    feature = layout[position]
    blocks, rows, deltas = buffers
    missing, no, yes = changes
    added = 0.0
    for first in range(start, end, _CHUNK):
        size = min(_CHUNK, end - first)
        if feature.wide:
            _assign_blocks(wide, feature, code, first, blocks[:size])
        else:
            _assign_blocks(narrow, feature, code, first, blocks[:size])
        count = np.uint64(0)
        for index in range(size):  # gathers without a branch to mispredict
            rows[count] = first + index
            count += np.uint64(blocks[index] != largest)
        for index in range(count):
            row = rows[index]
            block = blocks[np.uint64(row - first)]
            deltas[index] = weights[row] * ((block == 0) * missing + (block == 1) * no + (block == 2) * yes)
            weights[row] += deltas[index]
        for index in range(count):
            added += deltas[index]
        _add_to_features(codes, rows[:count], deltas, histogram)
    return added


@kernel
def _assign_blocks(matrix: Codes, feature: Any, code: int, first: int, blocks: NDArray[np.uint8]) -> None:
    if feature.ordered:
        line = matrix[feature.first_row, first:]
        for index in range(len(blocks)):
            blocks[index] = np.uint8(line[index] > 0) + np.uint8(line[index] >= code)
        return
    for index in range(len(blocks)):
        blocks[index] = 1
    for matrix_row in range(feature.first_row, feature.end_row):
        line = matrix[matrix_row, first:]
        for index in range(len(blocks)):
            blocks[index] += np.uint8(line[index] == code)


@kernel
def _add_to_features(codes: Any, rows: NDArray[np.uint32], deltas: Floats, histogram: Floats) -> None:
    narrow, wide, _, narrow_lines, wide_lines = codes
    _add(narrow, narrow_lines, rows, deltas, histogram)
    _add(wide, wide_lines, rows, deltas, histogram)


@kernel
def _add(matrix: Codes, lines: Lines, rows: NDArray[np.uint32], deltas: Floats, histogram: Floats) -> None:
    """Four lines go together where they can, so that adding to a much-used bin holds nothing up."""
    fours = len(lines) - len(lines) % 4
    for at in range(0, fours, 4):
        a, b, c, d = lines[at], lines[at + 1], lines[at + 2], lines[at + 3]
        codes_a, codes_b, codes_c, codes_d = matrix[a[0]], matrix[b[0]], matrix[c[0]], matrix[d[0]]
        sums_a, sums_b, sums_c, sums_d = (
            histogram[a[1] :],
            histogram[b[1] :],
            histogram[c[1] :],
            histogram[d[1] :],
        )
        for index in range(len(rows)):
            row, delta = rows[index], deltas[index]
            sums_a[codes_a[row]] += delta
            sums_b[codes_b[row]] += delta
            sums_c[codes_c[row]] += delta
            sums_d[codes_d[row]] += delta
    for at in range(fours, len(lines)):
        line, sums = matrix[lines[at, 0]], histogram[lines[at, 1] :]
        for index in range(len(rows)):
            sums[line[rows[index]]] += deltas[index]
