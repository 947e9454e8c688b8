"""Best subsets of every size, by branch and bound on the inverse Gram matrix H.

A node is a model, some of whose variables are fixed and the rest free. With the free ones sorted by falling drop
cost c_j = b_j²/H_jj, child i drops the i-th and fixes those before it. A child is visited only for the sizes at which
two lower bounds leave room to beat the best model known:

1. No subset of a model fits better than the model.
2. Dropping a set D costs at least Σ c_j²/(c_j + P_j) over D, where P_j sums the positive parts of x_j·x_k·H_jk over
   the other free variables and x_j = b_j/H_jj. That cost is the maximum of 2vᵀb − vᵀHv over vectors v that are zero
   outside D; put v_j = θ_j·x_j, bound each θ_j·θ_k by (θ_j² + θ_k²)/2, and maximise over θ_j.
"""

from typing import NamedTuple

import numpy as np

from shrinklab.estimators.core.arrays import Array, Indices, Mask

from .jit import integer, kernel, routine, six_rows, span, step


class Tree(NamedTuple):
    """The nodes from the root to the one in hand. Arrays are indexed by depth, then by free variable."""

    H: Array
    b: Array
    diagonal: Array
    cost: Array
    x: Array
    P: Array
    """Summed over the variables whose rows of H are filled."""
    h: Array
    """Each variable's entry in the parent's row of the one dropped."""
    source: Indices
    """Its place in the parent."""
    variable: Indices
    rss: Array
    free: Indices
    fixed: Indices
    child: Indices
    """The child being visited. Children go from the last, and cheapest, to the first."""
    filled: Indices
    """Rows of H from this one on are there. Most nodes never need the others."""
    smallest: Indices
    largest: Indices
    """The sizes still in question."""
    bounds: Array


@routine
def _new_tree(inverse: Array, coef: Array, rss: float, free: Indices, fixed: int, cap: int) -> Tree:
    """Depth 0 is the full model with a useless variable in front; dropping that gives the root."""
    p = len(free)
    H, RSS, bounds = np.empty((p + 3, p + 1, p + 1)), np.empty(p + 3), np.zeros(p + 1)
    b, diagonal, cost, x, P, h = six_rows(np.zeros((6, p + 3, p + 1)))
    source, variable = np.empty((p + 3, p + 1), np.int64), np.empty((p + 3, p + 1), np.int64)
    n_free, n_fixed, child, filled, low, high = six_rows(np.zeros((6, p + 3), np.int64))
    H[0, 0, 0], RSS[0], n_free[0], n_fixed[0], high[1] = 1.0, rss, p + 1, fixed, cap
    for a in range(p):
        H[0, 0, a + 1] = 0.0
        b[0, a + 1], diagonal[0, a + 1], variable[0, a + 1] = coef[a], inverse[a, a], free[a]
        for c in range(p):
            H[0, a + 1, c + 1] = inverse[a, c]
    return Tree(H, b, diagonal, cost, x, P, h, source, variable, RSS, n_free, n_fixed, child, filled, low, high, bounds)


@step
def _descend(tree: Tree, up: int) -> None:
    """Make the child that drops variable child[up], all but its H."""
    i, depth = tree.child[up], up + 1
    m = tree.free[depth] = tree.filled[depth] = tree.free[up] - i - 1
    tree.fixed[depth], tree.rss[depth] = tree.fixed[up] + i, tree.rss[up] + tree.cost[up, i]
    tree.child[depth] = m - 1
    dropped, b, diagonal = tree.H[up, i], tree.b[up], tree.diagonal[up]
    cost, source, scale = tree.cost[depth], tree.source[depth], 1.0 / dropped[i]
    move = b[i] * scale
    for a in range(m):
        c = np.uint64(i + 1 + a)
        cost[a] = (b[c] - dropped[c] * move) ** 2 / (diagonal[c] - dropped[c] ** 2 * scale)
    for a in range(m):  # an insertion sort, since the parent's order is nearly right
        value, j = cost[a], a
        while j > 0 and cost[j - 1] < value:
            cost[j], source[j] = cost[j - 1], source[j - 1]
            j -= 1
        cost[j], source[j] = value, i + 1 + a
    for a in range(m):
        c = np.uint64(source[a])
        tree.h[depth, a], tree.variable[depth, a] = dropped[c], tree.variable[up, c]
        tree.b[depth, a], tree.diagonal[depth, a] = b[c] - dropped[c] * move, diagonal[c] - dropped[c] ** 2 * scale


@step
def _fill_rows(tree: Tree, depth: int, first: int) -> None:
    """Extend a node's H, and P with it, back to variable `first`."""
    parent, H, dropped = tree.H[depth - 1], tree.H[depth], tree.child[depth - 1]
    source, h, x, P = tree.source[depth], tree.h[depth], tree.x[depth], tree.P[depth]
    m, scale = tree.free[depth], 1.0 / parent[dropped, dropped]
    for a in range(tree.filled[depth] - 1, first - 1, -1):
        row, out, share = parent[source[a]], H[a], h[a] * scale
        for c in span(a, m):
            out[c] = H[c, a] = row[np.uint64(source[c])] - share * h[c]
        x[a] = x_a = tree.b[depth, a] / tree.diagonal[depth, a]
        total = 0.0
        for c in span(a + 1, m):
            part = max(x_a * x[c] * out[c], 0.0)
            P[c] += part
            total += part
        P[a] = total
    tree.filled[depth] = first


@step
def _narrow(tree: Tree, depth: int, i: int, best: Array, smallest: int, largest: int) -> bool:
    """Set the sizes at which child i passes the second bound, and say whether there are any."""
    m, cost, P, bounds = tree.free[depth], tree.cost[depth], tree.P[depth], tree.bounds
    for a in span(i, m):
        bounds[a] = cost[a] * (cost[a] / (cost[a] + P[a] + 1e-300))
    for a in range(i + 2, m):
        value, j = bounds[a], a
        while j > i + 1 and bounds[j - 1] < value:
            bounds[j] = bounds[j - 1]
            j -= 1
        bounds[j] = value
    low, high, total = 0, -1, bounds[i]
    for size in range(tree.fixed[depth] + m - 1, smallest - 1, -1):
        if size <= largest and tree.rss[depth] + max(total, cost[i]) < best[size]:
            low, high = size, max(high, size)
        total += bounds[size - tree.fixed[depth]]
    tree.smallest[depth + 1], tree.largest[depth + 1] = low, high
    return high >= 0


@step
def _next_child(tree: Tree, depth: int, best: Array) -> bool:
    """Move the node on to a child that is worth a visit, if there is one."""
    fixed = tree.fixed[depth]
    largest = min(tree.largest[depth], fixed + tree.free[depth] - 1)
    for i in range(min(tree.child[depth] - 1, largest - fixed), -1, -1):
        smallest = max(fixed + i, tree.smallest[depth])
        if smallest <= largest and tree.rss[depth] + tree.cost[depth, i] < best[smallest]:
            _fill_rows(tree, depth, i)
            if _narrow(tree, depth, i, best, smallest, largest):
                tree.child[depth] = i
                return True
    return False


@step
def _record(tree: Tree, depth: int, base: Mask, best: Array, supports: Mask) -> None:
    """Offer the node's model, and that of its last child, which has no children of its own."""
    m = tree.free[depth]
    for keep in range(max(m - 1, 0), m + 1):
        value, size = tree.rss[depth] + (tree.cost[depth, keep] if keep < m else 0.0), tree.fixed[depth] + keep
        while size < len(best) and value < best[size]:
            best[size] = value
            for j in range(len(base)):
                supports[size, j] = base[j]
            for level in range(1, depth + 1):
                for a in range(tree.child[level] if level < depth else keep):
                    supports[size, tree.variable[level, a]] = True
            size += 1


@kernel
def branch_and_bound(
    inverse: Array, coef: Array, rss: float, free: Indices, base: Mask, best: Array, supports: Mask, budget: int
) -> int:
    """Improve `best[k]` and `supports[k]`, the least RSS of at most k variables, over `base` plus subsets of `free`.

    `inverse`, `coef` and `rss` belong to the model with all of them. Returns the nodes visited; the search is
    complete only if that is within `budget`.
    """
    fixed = depth = nodes = integer(0)
    for j in range(len(base)):
        fixed += base[j]
    tree = _new_tree(inverse, coef, rss, free, fixed, len(best) - 1)
    while nodes <= budget:
        _descend(tree, depth)
        depth, nodes = depth + 1, nodes + 1
        _record(tree, depth, base, best, supports)
        while depth > 0 and not _next_child(tree, depth, best):
            depth -= 1
        if depth == 0:
            break
    return nodes
