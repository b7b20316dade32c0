"""The inner loops of `style`. A sparse matrix is passed as its offsets, columns and values."""

import numpy as np

from authclust.linking.compiled import Array, compiled
from authclust.linking.pairs import Float32Array, Ints
from authclust.linking.style.tokens import MULTIPLIER

Sparse = tuple[Array, Array, Array]

LABEL_BITS = 31
LABEL_MASK = (1 << LABEL_BITS) - 1
_BUCKETS, _SIEVE = 1 << 15, 1 << 17


@compiled
def weighted_sums(matrix: Sparse, table: Array) -> Float32Array:
    """Multiply a sparse matrix by a dense table, without converting the table's type."""
    offsets, columns, values = matrix
    sums = np.zeros((len(offsets) - 1, table.shape[1]), np.float32)
    for row in range(len(sums)):
        total = sums[row]
        for entry in range(offsets[row], offsets[row + 1]):
            value, vector = values[entry], table[columns[entry]]
            for at in range(len(total)):
                total[at] += value * np.float32(vector[at])
    return sums


@compiled
def skipping_products(products: Array, rows: Array, table: Array, bounds: Array) -> None:
    """Multiply `rows` by `table` within each range of columns, and skip the rows' zeros.

    Both hold numbers from 0 to 127, so that four products at a time fit 16 bits.
    """
    sums = np.empty(table.shape[1], np.int32)
    used, weights = np.zeros(bounds[-1] + 4, np.uint32), np.empty(bounds[-1] + 4, np.uint16)
    for part in range(len(bounds) - 1):
        for row in range(len(rows)):
            count = 0
            for column in range(np.uint64(bounds[part]), np.uint64(bounds[part + 1])):
                used[np.uint64(count)], weights[np.uint64(count)] = column, rows[row, column]
                count += rows[row, column] != 0
            sums[:], weights[count : count + 4] = 0, 0
            for at in range(0, count, 4):
                a, b, c, d = weights[at], weights[at + 1], weights[at + 2], weights[at + 3]
                one, two = table[used[at]], table[used[at + 1]]
                three, four = table[used[at + 2]], table[used[at + 3]]
                for k in range(len(sums)):
                    sums[k] += np.uint16(a * one[k] + b * two[k] + c * three[k] + d * four[k])
            for k in range(len(sums)):
                products[part, row, k] = sums[k]


@compiled
def finish_cosines(
    products: Array, rows: Sparse, row_scales: Array, postings: Sparse, column_scales: Array
) -> None:
    """Add the rare n-grams to the dense `products`, and divide by the norms, all in place.

    `products` has the shape (n_families, n_rows, n_columns). A posting's index is its family
    times n_columns, plus its column.
    """
    offsets, ngrams, weights = rows
    starts, indices, values = postings
    families, width = column_scales.shape
    sums = np.zeros(families * width, np.float32)
    for row in range(len(offsets) - 1):
        sums[:] = 0
        # Finding all the postings first lets the processor fetch many of them at once.
        own = ngrams[offsets[row] : offsets[row + 1]]
        begins, ends = starts[own], starts[own + 1]
        for at, weight in enumerate(weights[offsets[row] : offsets[row + 1]].astype(np.float32)):
            for posting in range(np.uint64(begins[at]), np.uint64(ends[at])):
                sums[np.uint32(indices[posting])] += weight * np.float32(values[posting])
        for family in range(families):
            cosines, scale = products[family, row], row_scales[row, family]
            rare, scales = sums[family * width :], column_scales[family]
            for column in range(width):
                cosines[column] = (cosines[column] + rare[column]) * scale * scales[column]


@compiled
def dense_products(
    first: Array, dense: Array, second: Array, others: Array, bounds: Array
) -> Float32Array:
    """Return the dot products of pairs of rows of bytes, within each range of columns."""
    products = np.empty((len(bounds) - 1, len(first)), np.float32)
    for pair in range(len(first)):
        for part in range(len(bounds) - 1):
            one = dense[first[pair], bounds[part] : bounds[part + 1]]
            other = others[second[pair], bounds[part] : bounds[part + 1]]
            total = np.int32(0)
            for at in range(len(one)):
                total = np.int32(total + np.int32(one[at]) * np.int32(other[at]))
            products[part, pair] = total
    return products


@compiled
def add_sparse_products(
    products: Array, first: Array, matrix: Sparse, second: Array, others: Sparse, bounds: Array
) -> None:
    """Add the dot products of pairs of sparse rows, by family. It is fastest if `first` is sorted.

    The first row goes into a small hash table, which stays in the processor's cache while the
    rows of its partners stream past. Their few hits are listed first, in a loop with no branch.
    """
    offsets, columns, weights = matrix
    heads, is_used = np.zeros(_BUCKETS, np.int32), np.zeros(_SIEVE, np.uint8)
    following = families = np.zeros(0, np.int32)
    own, own_weights = columns[:0], weights[:0]
    widest = np.append(others[0][second + 1] - others[0][second], 0).max()
    hits, hit_weights = np.empty(widest, np.int32), np.empty(widest, np.int8)
    their_offsets, theirs, their_weights = others
    for pair in range(len(first)):
        if pair == 0 or first[pair] != first[pair - 1]:
            for column in own:
                heads[column & (_BUCKETS - 1)] = is_used[column & (_SIEVE - 1)] = 0
            start, end = offsets[first[pair]], offsets[first[pair] + 1]
            own, own_weights = columns[start:end], weights[start:end]
            following, families = np.empty(len(own), np.int32), np.empty(len(own), np.int32)
            part = 0
            for at, column in enumerate(own):
                if not bounds[part] <= column < bounds[part + 1]:
                    part = int(np.searchsorted(bounds, column, "right")) - 1
                families[at] = part % len(products)
                following[at] = heads[column & (_BUCKETS - 1)]
                heads[column & (_BUCKETS - 1)], is_used[column & (_SIEVE - 1)] = at + 1, 1
        row, count = second[pair], np.uint64(0)
        for entry in range(np.uint64(their_offsets[row]), np.uint64(their_offsets[row + 1])):
            column = theirs[entry]
            hits[count], hit_weights[count] = column, their_weights[entry]
            count += np.uint64(is_used[np.uint32(column & (_SIEVE - 1))])
        for hit in range(count):
            found = heads[np.uint32(hits[hit] & (_BUCKETS - 1))]
            while found:
                place = np.uint32(found - 1)
                if own[place] == hits[hit]:
                    product = np.float32(own_weights[place]) * np.float32(hit_weights[hit])
                    products[np.uint32(families[place]), pair] += product
                found = following[place]


@compiled
def find(known: Array, keys: Array) -> Ints:
    """Return each key's place among the sorted `known`, or -1. Sorted `keys` are fastest."""
    places, low = np.full(len(keys), -1, np.int64), 0
    for at, key in enumerate(keys):
        low, step = low if at and keys[at - 1] <= key else 0, 1
        while low + step < len(known) and known[low + step] <= key:
            low, step = low + step, 2 * step
        while step > 1:
            step //= 2
            if low + step < len(known) and known[low + step] <= key:
                low += step
        if len(known) and known[low] == key:
            places[at] = low
    return places


@compiled
def weigh(
    by_key: tuple[Array, ...], owners: Array, counts: Array, dense: Array, squares: Array
) -> Sparse:
    """Weigh a batch's counts. Fills `dense` and each family's `squares`, and returns the rest.

    `by_key` has each key's number of entries, family, dense column or -1, sparse column, and IDF.
    """
    frequencies, families, places, columns, idf = by_key
    offsets, entry = np.zeros(len(dense) + 1, np.int64), 0
    for key, place in enumerate(places):
        if place < 0:
            for owner in owners[entry : entry + frequencies[key]]:
                offsets[owner + 1] += 1
        entry += frequencies[key]
    offsets = np.cumsum(offsets)
    filled, entry = offsets.copy(), 0
    rare_columns, weights = np.empty(offsets[-1], np.int32), np.empty(offsets[-1], np.int8)
    for key, place in enumerate(places):
        for _ in range(frequencies[key]):
            owner, count = owners[entry], np.float32(counts[entry])
            weight = np.rint(idf[key] * count / (count + np.float32(1)))
            squares[owner, families[key]] += weight * weight
            if place < 0:
                rare_columns[filled[owner]], weights[filled[owner]] = columns[key], weight
                filled[owner] += 1
            else:
                dense[owner, place] = weight
            entry += 1
    return offsets, rare_columns, weights


@compiled
def ngram_keys(
    values: Array, owners: Array, labels: Array, sizes: Array, seed: int, bits: int
) -> Ints:
    """Hash a sequence's n-grams of the rising `sizes`, as `tokens.mix` does, to so many bits.

    Each result has the hash above `LABEL_BITS`, and the label of its first symbol below. The
    n-grams that span two owners are skipped.
    """
    packed, used = np.empty(len(values) * len(sizes), np.int64), 0
    hashes, shift = np.full(len(values), seed, np.uint64), np.uint64(64 - bits)
    for size in range(1, sizes[-1] + 1):
        later, later_owners = values[size - 1 :], owners[size - 1 :]
        for at in range(len(later)):
            hashes[at] = ((hashes[at] >> np.uint64(29) ^ hashes[at]) + later[at]) * MULTIPLIER
        if size in sizes:
            for at in range(len(later)):
                packed[np.uint64(used)] = np.int64(hashes[at] >> shift) << LABEL_BITS | labels[at]
                used += owners[at] == later_owners[at]
    return packed[:used]


@compiled
def count_slots(packed: Array, columns: Array, size: int, width: int) -> tuple[Sparse, Array]:
    """Count the n-grams of each of `size` labels, in the `columns` that their hashes have.

    The column -1 is skipped. Also returns the share of each label's n-grams that have a column.
    """
    starts = np.zeros(size + 1, np.int64)
    for ngram in packed:
        starts[np.uint64(ngram & LABEL_MASK) + np.uint64(1)] += 1
    starts = np.cumsum(starts)
    filled, by_row = starts.copy(), np.empty(len(packed), np.int32)
    for ngram in packed:
        label = np.uint64(ngram & LABEL_MASK)
        by_row[np.uint64(filled[label])] = columns[np.uint64(ngram >> LABEL_BITS)]
        filled[label] += 1
    offsets, counts = np.zeros(size + 1, np.int32), np.empty(len(packed), np.float32)
    totals, known, used = np.zeros(width + 1, np.uint16), np.zeros(size, np.float32), 0
    for row in range(size):
        for entry in range(starts[row], starts[row + 1]):
            column = by_row[entry]
            by_row[np.uint64(used)], place = column, np.uint32(column + 1)
            used += (totals[place] == 0) & (column >= 0)
            totals[place] += 1
        for entry in range(offsets[row], used):
            counts[entry], totals[by_row[entry] + 1] = totals[by_row[entry] + 1], 0
        known[row] = counts[offsets[row] : used].sum() / max(starts[row + 1] - starts[row], 1)
        offsets[row + 1] = used
    return (offsets, by_row[:used], counts[:used]), known
