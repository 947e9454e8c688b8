"""Best subsets of every size, by branch and bound on the inverse Gram matrix.

A node is a model, some of whose variables are fixed and the rest free. With the free ones sorted by falling drop
cost, child i drops the i-th and fixes those before it. No subset below a child fits better than the child itself,
and none has fewer variables than it fixes, so it is pruned if the best model of that size is already as good.
"""

import numpy as np

from ..arrays import Array, Indices, Mask
from .jit import integer, kernel, span, step


@step
def _sort_by_cost(cost: Array, source: Indices, count: int) -> None:
    """Insertion sort, falling: the order inherited from the parent is nearly right."""
    for i in range(1, count):
        value, origin, j = cost[i], source[i], i
        while j > 0 and cost[j - 1] < value:
            cost[j], source[j] = cost[j - 1], source[j - 1]
            j -= 1
        cost[j], source[j] = value, origin


@step
def _fill_rows(
    parent: Array, dropped: int, source: Indices, own: Array, pull: Array, i: int, done: int, m: int
) -> None:
    """Rows i to done − 1 of a node's inverse, from its parent's. Most nodes never need most of their rows."""
    gone = parent[dropped]
    scale = 1.0 / gone[dropped]
    for a in range(done - 1, i - 1, -1):
        row = parent[source[a]]
        pull[a] = gone[source[a]]
        share = pull[a] * scale
        for b in span(a, m):
            own[a, b] = own[b, a] = row[np.uint64(source[b])] - share * pull[b]


@step
def _record(supports: Mask, size: int, base: Mask, names: Indices, turn: Indices, depth: int, keep: int) -> None:
    """Store the model reached by the drops so far, with only the first `keep` of its free variables."""
    for j in range(len(base)):
        supports[size, j] = base[j]
    for level in range(1, depth + 1):
        for a in range(turn[level] if level < depth else keep):
            supports[size, names[level, a]] = True


@kernel
def branch_and_bound(
    inverse: Array, coef: Array, rss: float, free: Indices, base: Mask, best: Array, supports: Mask, budget: int
) -> int:
    """Improve `best[k]` and `supports[k]`, the least RSS of at most k variables, over `base` plus subsets of `free`.

    `inverse`, `coef` and `rss` belong to the model with all of them. Returns the nodes visited; the search is
    complete only if that is within `budget`.
    """
    p, cap = len(free), len(best) - 1
    levels = p + 3
    H = np.empty((levels, p + 1, p + 1))
    work = np.empty((4, levels, p + 1))
    b, diagonal, cost, pull = work[0], work[1], work[2], work[3]
    source, names = np.empty((levels, p + 1), np.int64), np.empty((levels, p + 1), np.int64)
    state = np.zeros((4, levels), np.int64)
    count, fixed, turn, done = state[0], state[1], state[2], state[3]
    level_rss = np.empty(levels)

    # Level 0 is the full model with a useless variable in front; dropping that gives the root.
    H[0, 0, 0], b[0, 0], cost[0, 0], level_rss[0], count[0] = 1.0, 0.0, 0.0, rss, p + 1
    for i in range(p):
        H[0, 0, i + 1] = 0.0
        b[0, i + 1], diagonal[0, i + 1], names[0, i + 1] = coef[i], inverse[i, i], free[i]
        for j in range(p):
            H[0, i + 1, j + 1] = inverse[i, j]
    for j in range(len(base)):
        fixed[0] += base[j]

    depth, nodes = integer(0), 0
    while nodes <= budget:
        # Step down to the child that drops variable turn[depth].
        nodes += 1
        i, up, depth = turn[depth], depth, depth + 1
        m = count[depth] = done[depth] = count[up] - i - 1
        fixed[depth], level_rss[depth] = fixed[up] + i, level_rss[up] + cost[up, i]
        gone, scale = H[up, i], 1.0 / H[up, i, i]
        move = b[up, i] * scale
        for a in range(m):
            c = np.uint64(i + 1 + a)
            source[depth, a] = i + 1 + a
            cost[depth, a] = (b[up, c] - gone[c] * move) ** 2 / (diagonal[up, c] - gone[c] ** 2 * scale)
        _sort_by_cost(cost[depth], source[depth], m)
        for a in range(m):
            c = np.uint64(source[depth, a])
            b[depth, a] = b[up, c] - gone[c] * move
            diagonal[depth, a] = diagonal[up, c] - gone[c] ** 2 * scale
            names[depth, a] = names[up, c]
        for keep in range(max(m - 1, 0), m + 1):  # the node itself, and its last child
            value = level_rss[depth] + (cost[depth, keep] if keep < m else 0.0)
            size = fixed[depth] + keep
            while size <= cap and value < best[size]:
                best[size] = value
                _record(supports, size, base, names, turn, depth, keep)
                size += 1
        turn[depth] = max(min(m - 1, cap - fixed[depth] + 1), 0)

        # Find the next child worth a visit, cheapest first, here or further up.
        while depth > 0:
            i = turn[depth] - 1
            while i >= 0 and level_rss[depth] + cost[depth, i] >= best[fixed[depth] + i]:
                i -= 1
            if i >= 0:
                up = depth - 1
                _fill_rows(H[up], turn[up], source[depth], H[depth], pull[depth], i, done[depth], count[depth])
                turn[depth] = done[depth] = i
                break
            depth -= 1
        if depth == 0:
            break
    return nodes
