"""Working in blocks must give what NumPy gives on the whole array, however that is stored."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from linreg_lib import blocks

LAYOUTS = {
    "by rows": np.ascontiguousarray,
    "by columns": np.asfortranarray,
    "strided": lambda X: np.repeat(X, 2, axis=1)[::-1, ::2],
}


@pytest.fixture(params=[(0, 3), (5, 0), (9000, 1), (20_000, 12), (5000, 45), (2500, 120)], ids=str)
def numbers(request):
    """Small whole numbers, whose sums are exact in any order."""
    return np.random.default_rng(0).integers(-9, 10, size=request.param)


@pytest.fixture(params=LAYOUTS)
def X(request, numbers):
    return LAYOUTS[request.param](numbers.astype(float))


def test_a_copy_is_equal_and_separate(X):
    for source in X, X.astype(int):
        copy = blocks.own_copy(source)
        assert_array_equal(copy, X, strict=True)
        assert not np.shares_memory(copy, source)
        assert copy.flags.forc


def test_taking_rows(X):
    positions = np.arange(len(X))[::-3]
    assert_array_equal(blocks.take_rows(X, positions), X[positions])
    mask = np.arange(len(X)) % 3 == 1
    assert_array_equal(blocks.take_rows(X, mask), X[mask])


@pytest.mark.parametrize("intercept", [True, False])
def test_blocks_tile_the_centred_table(X, intercept):
    y = np.arange(len(X), dtype=float)
    table = np.column_stack([np.ones((len(X), int(intercept))), X, y])
    centre, seen = np.arange(table.shape[1], dtype=float), np.full(table.shape, np.nan)
    for rows, block, spare in blocks.row_blocks(intercept, X, y, centre):
        spare[:] = np.nan
        seen[rows] = block
    assert_array_equal(seen, table - centre)


def test_products_in_pieces(X):
    T = np.triu(np.ones((X.shape[1],) * 2))
    assert_allclose(blocks.sum_of_squares(X.ravel()), np.sum(X**2), rtol=0)
    assert_array_equal(blocks.column_squares(X), np.sum(X**2, axis=0))
    if X.shape[1]:
        assert_array_equal(blocks.gram(X), X.T @ X)
        assert_array_equal(blocks.product(X, T, np.empty_like(X)), X @ T)


def test_numpys_buffer_is_restored_even_after_an_error():
    before = np.getbufsize()
    assert blocks.unbuffered(np.getbufsize)() < before
    with pytest.raises(ZeroDivisionError):
        blocks.unbuffered(lambda: 1 / 0)()
    assert np.getbufsize() == before
