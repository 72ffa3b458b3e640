"""Regress on the dummies of some factors without ever building them (chapter 27).

With one factor, the effects are group means. With more, write the dummies as ``[D1, D2]``, the
factor with most levels first. Sweeping out D1 by its means leaves normal equations for the rest,
``D2'W M1 D2 a = D2'W M1 x``, which are sparse, and are solved by conjugate gradients.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph, linalg

from linreg_lib.frozen import Frozen

ACCURACY = 1e-8  # Errors left by the iteration are far below this share of a column's spread.


@dataclass(frozen=True, eq=False)
class Absorber(Frozen):
    """The dummies of factors whose codes are 0, 1, 2, ... without gaps, and the rows' weights."""

    codes: tuple[np.ndarray, ...]
    w: np.ndarray

    @cached_property
    def rank(self) -> int:
        """The number of independent dummies."""
        return rank(self.codes)

    def solve(self, columns: Any) -> tuple[list[Any], np.ndarray]:
        """Regress each column on the dummies. Return its effects by factor, and the residuals."""
        others = list(self.codes)
        first = others.pop(place := int(np.argmax([codes.max() for codes in others])))
        total, resid, effects = np.bincount(first, self.w), np.array(columns, order="C"), []
        solve_rest = normal_equations(first, others, self.w, total) if others else None
        for x in resid:
            origin, rest = x[0], []
            x -= origin  # A long sum of large numbers would round away their differences.
            size = np.sqrt(x @ x)
            means = np.bincount(first, self.w * x) / total
            x -= means[first]
            if solve_rest:
                rest = solve_rest(x, 1e-12 * np.sqrt(x @ x) + 1e-15 * size)
                for a, codes in zip(rest, others, strict=True):
                    x -= a[codes]
                x -= (shift := np.bincount(first, self.w * x) / total)[first]
                means += shift
            effects.append([*rest[:place], origin + means, *rest[place:]])
        return effects, resid.T

    def rank_outside(self, groupings: Sequence[np.ndarray]) -> int:
        """The rank of a constant and of the factors that are nested in none of the groupings."""
        outside = [c for c in self.codes if all((chosen(g, c) != g).any() for g in groupings)]
        return rank(outside) if outside else 1

    def lost_with(self, groups: np.ndarray, Q: np.ndarray) -> np.ndarray:
        """Return, as rows, the directions of Q that the effects absorb once one group is left out.

        If nothing is lost with a whole set of groups, nothing is lost with any one of them. So
        only a set that fails is halved, and usually two small samples of groups settle the matter.
        """

        def lost(kept: np.ndarray) -> np.ndarray:
            w = self.w[rows := np.flatnonzero(kept)]
            part = Absorber(tuple(np.unique_inverse(c[rows])[1] for c in self.codes), w)
            left = part.solve(Q[rows].T / np.sqrt(w))[1]
            values, vectors = np.linalg.eigh(left.T * w @ left)
            return vectors.T[values < 1e-12]

        def search(low: int, high: int) -> np.ndarray:
            found = lost((groups < low) | (groups >= high)) if high - low < G else Q
            if not len(found) or high - low == 1:
                return found
            return np.vstack([search(low, (low + high) // 2), search((low + high) // 2, high)])

        G = groups.max() + 1
        for few in np.minimum([8 + G // 512, 8 + G // 32], G // 2):
            if not (len(lost(groups < few)) or len(lost(groups >= G - few))):
                return Q[:0]
        return search(0, G)


def normal_equations(first: np.ndarray, others: Any, w: np.ndarray, total: np.ndarray) -> Callable:
    """Return a function that finds the other factors' effects on a column whose means are swept.

    ``D2'W M1 D2`` is ``D2'W D2 - C'C / total``, where C tabulates the weights by both factors.
    """
    starts = np.cumsum([0, *(codes.max() + 1 for codes in others)])
    # A level of D1 in which the other factors never change adds nothing to the equations.
    moves = np.bincount(first, sum(chosen(codes, first) != codes for codes in others)) > 0
    rows, m = np.flatnonzero(moves[first]), starts[-1]
    every_w, w = w, w[rows]
    D2 = [codes[rows] + start for codes, start in zip(others, starts, strict=False)]
    sums = [sparse.coo_array((w, (codes, rows)), (m, len(first))) for codes in D2]  # D2'W
    overlaps = [sparse.csr_array((w, pair), (m, m)) for pair in permutations(D2, 2)]
    # CSR adds up the repeated places, and COO is the quicker to multiply when rows are short.
    tables = (sparse.csr_array((w, (first[rows], codes)), (len(total), m)) for codes in D2)
    C = sparse.coo_array(sum(tables))
    Ct, counts = C.T, np.bincount(C.col, C.data, m)
    scale = np.where(counts > 0, counts, np.inf) ** -0.5  # Gives each dummy unit length.
    # Dividing by about the diagonal, as a preconditioner, makes the iteration converge sooner.
    M = sparse.diags_array(1 / (1.001 - scale**2 * np.bincount(C.col, C.data**2 / total[C.row], m)))

    def times(a: np.ndarray) -> np.ndarray:
        a = scale * a
        return scale * (counts * a + sum(B @ a for B in overlaps) - Ct @ (C @ a / total))

    def solve(x: np.ndarray, goal: float) -> list[np.ndarray]:
        # Rounding leaves x some means. Unless M1 takes them out, the equations have no solution.
        side = scale * (sum(D @ x for D in sums) - Ct @ (np.bincount(first, every_w * x) / total))
        matrix = linalg.LinearOperator((m, m), times, dtype=float)
        a, failed = linalg.cg(matrix, side, rtol=0, atol=goal * np.sqrt(total.sum() / len(x)), M=M)
        if failed:
            raise np.linalg.LinAlgError("Conjugate gradients did not converge")
        return np.split(scale * a, starts[1:-1])

    return solve


def chosen(codes: np.ndarray, within: np.ndarray) -> np.ndarray:
    """Give each row the code of one chosen row in the same level of ``within``."""
    by_level = np.empty(within.max() + 1, dtype=codes.dtype)
    by_level[within] = codes
    return by_level[within]


def rank(codes: Sequence[np.ndarray]) -> int:
    """Count the independent dummies: the levels, less one for each connected set of two factors.

    That is exact for one or two factors. A further one is checked against each earlier one alone,
    so the count may be a little high, which errs towards larger standard errors.
    """
    codes = sorted(codes, key=lambda c: -c.max())
    shared = (max(connected_sets(a, b) for a in codes[:j]) for j, b in enumerate(codes) if j)
    return int(sum(c.max() + 1 for c in codes) - sum(shared))


def connected_sets(a: np.ndarray, b: np.ndarray) -> int:
    """Count the sets of levels of b, where two levels that share a level of a are in one set."""
    links, sets = (b, chosen(b, a)), np.arange(count := b.max() + 1)
    for rows in slice(None, None, 16), slice(None):  # A few rows join most, and leave little to do.
        u, v = (sets[end[rows]] for end in links)
        new = np.flatnonzero(u != v)
        graph = sparse.csr_array((np.ones(len(new)), (u[new], v[new])), (count, count))
        count, merged = csgraph.connected_components(graph, directed=False)
        sets = merged[sets]
    return count
