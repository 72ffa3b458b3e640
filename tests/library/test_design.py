"""Containers, ownership of memory, size limits, folds and the checks on options."""

import subprocess
import sys
import tracemalloc
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import linreg_lib as lr
from linreg_lib import design as door
from linreg_lib.design import build_design, split_design
from tests.library.design_cases import refusal, small

X, Y = small()[["x", "z"]].to_numpy(dtype=float), small().y.to_numpy()


def peak_bytes(function, *arguments):
    tracemalloc.start()
    try:
        return function(*arguments), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    "form",
    [
        np.ndarray.tolist,
        np.asfortranarray,
        np.ma.masked_invalid,
        lambda X: X.astype(np.int8),
        lambda X: X.astype(object),
        lambda X: np.repeat(X, 2, axis=1)[:, ::2],
        lambda X: [[Decimal(v) for v in row] for row in X],
        lambda X: {"x1": X[:, 0], "x2": X[:, 1]},
        lambda X: [{"x1": a, "x2": b} for a, b in X],
        lambda X: pd.DataFrame(X, columns=["x1", "x2"]).astype(pd.SparseDtype(float)),
        lambda X: np.rec.fromarrays(X.T, names="x1,x2"),
    ],
)
def test_containers(form):
    design = build_design(form(X), Y[:, None])
    assert design.names == ["Intercept", "x1", "x2"]
    assert design.terms == {"x1": range(1, 2), "x2": range(2, 3)}
    np.testing.assert_array_equal(design.X, X)
    np.testing.assert_array_equal(design.encode(form(X))[0], X)
    np.testing.assert_array_equal(build_design(X, Y).encode(form(X))[0], X)


def test_a_bare_categorical_stays_categorical():
    design = build_design(pd.Categorical(small().z), Y)
    assert design.names[1:] == ["x1[T.2]", "x1[T.7]", "x1[T.8]"]
    assert design.encode([7])[0].tolist() == [[0, 1, 0]]


def test_flat_new_data():
    assert build_design(X, Y).encode([9, 3])[0].tolist() == [[9, 3]]
    for x in (X[:, 0], small().x):
        for new in ([9, 3], pd.Series([9, 3])):
            assert build_design(x, Y).encode(new)[0].tolist() == [[9], [3]]
    assert "3 columns" in refusal(build_design(X, Y).encode, [1, 9, 3])


@pytest.mark.parametrize(
    ("model", "data", "advice"),
    [
        (X, Y[:7], "each of the 8 rows"),
        (X, X, "each of the 8 rows"),
        (X, None, "(X, y)"),
        (small(), "y ~ x", "(X, y)"),
        (X[:0], Y[:0], "no rows"),
        (X[None], Y, "shape"),
        (X + 1j, Y, "complex"),
        ([[1, 2], [3]], [1, 2], "differ in length"),
        (sparse.csr_array(X), Y, "toarray"),
        (small()[["x", "x"]], Y, "called 'x'"),
        (small(Intercept=1)[["Intercept", "x"]], Y, "intercept=False"),
        ("y ~ x", small()[["y", "x", "x"]], "called 'x'"),
        ("y ~ x", pd.concat({"top": small()}, axis=1), "no column 'y'"),
        ("y ~ x", "houses.csv", "read_csv"),
        ("y ~ x", small().set_index("x"), "reset_index"),
        ("y ~ x", small(x=[[1]] * 8), "lists"),
        ("y ~ x", small(x=np.nan), "Every row has a missing value (x: 8)"),
        ("y ~ x", {"y": [1, 2], "x": [1]}, "do not make a table"),
    ],
)
def test_unusable_containers(model, data, advice):
    assert advice in refusal(build_design, model, data)


def test_gaps_in_every_argument_share_one_mask():
    gap = np.arange(8)[:, None] == np.arange(5)
    masked = np.ma.masked_array(X, gap[:, :2])
    weights = np.where(gap[:, 2], np.nan, ~gap[:, 4])
    groups = ["b", "b", "b", None, "c", "z ", "z", "a"]
    with pytest.warns(UserWarning, match="4 of 8 .*x1: 1, x2: 1, weights: 1, groups: 1"):
        design = build_design(masked, Y, weights=weights, groups=[groups])
    np.testing.assert_array_equal(design.X, X[5:])
    assert list(design.dropped) == [0, 1, 2, 3, 4]
    assert design.groups[0].tolist() == [1, 1, 0]
    assert design.periods.tolist() == [4, 5, 6]


def test_groups_spelt_two_ways_are_ambiguous():
    data = small(firm=["Acme", "ACME"] + list("bbccdd"))
    assert "'ACME' and 'Acme'" in refusal(build_design, "y ~ x", data, groups=["firm"])


def test_a_design_shares_no_memory_with_its_caller():
    columns = {name: np.arange(1.0, 9) ** j for j, name in enumerate("wxzy")}
    frame = pd.DataFrame(columns, copy=False)
    designs = [
        build_design("y ~ x + center(z)", frame, weights="w"),
        build_design(frame[["x"]], frame.y, weights=frame.w),
        build_design(columns["x"], columns["y"], weights=columns["w"]),
    ]

    def contents(d):
        return [a.tolist() for a in (d.X, d.y, d.weights, split_design(d, [0, 1, 2], [3])[1])]

    before = [contents(design) for design in designs]
    for column in columns.values():
        column[:] = -1
    assert [contents(design) for design in designs] == before
    assert not any(d.X.flags.writeable or d.y.flags.writeable for d in designs)


@pytest.mark.filterwarnings("ignore:Left out")
@pytest.mark.parametrize("gaps", [False, True])
@pytest.mark.parametrize(
    "form",
    [
        np.asarray,
        np.asfortranarray,
        lambda X: X.astype(np.float32),
        pd.DataFrame,
        lambda X: pd.DataFrame(X).astype({0: int}),
        lambda X: pd.DataFrame(X).astype("Float64"),
    ],
)
def test_one_copy_of_X(form, gaps):
    big = np.random.default_rng(0).integers(0, 2, (10_000, 50)).astype(float)
    big[::7, 3] = np.nan if gaps else 1
    given, y = form(big), np.arange(10_000.0)
    build_design(given[:20], y[:20])  # imports are not the subject
    design, peak = peak_bytes(build_design, given, y)
    np.testing.assert_array_equal(design.X, big[~np.isnan(big[:, 3])])
    # Rows with gaps are left out of a converted table, which is then held twice for a moment.
    converted = np.asarray(given).dtype != float or not np.shares_memory(given, np.asarray(given))
    assert peak < (2.2 if gaps and converted else 1.3) * big.nbytes


@pytest.mark.parametrize(
    "formula",
    [
        "y ~ C(id)",
        "y ~ C(a):C(b)",
        "y ~ poly(id, 90000)",
        "y ~ bs(id, df=90000)",
        "y ~ cr(id, df=90000)",
        "y ~ poly(id, 40):bs(a, df=40):poly(b, 40)",
        "y ~ " + "*".join(f"I(id + {j})" for j in range(30)),
        "y ~ (" + "+".join(f"I(id + {j})" for j in range(200)) + ")**9",
    ],
    ids=lambda formula: formula[:30],
)
def test_limits_are_refused_before_allocation(formula):
    ids = np.arange(10_000)
    data = pd.DataFrame({"y": 1.0, "id": ids, "a": ids % 999, "b": ids % 1000})
    build_design("y ~ g", small())
    message, peak = peak_bytes(refusal, build_design, formula, data)
    assert "limit" in message
    assert peak < 50e6


def test_an_array_past_the_limit_is_not_copied():
    huge = np.broadcast_to(1.0, (10**7, 10**3))
    assert "500,000,000 cells" in refusal(build_design, huge, huge[:, 0])


@pytest.mark.parametrize("right", ["x + z", "scale(x) * g + log(z)", "poly(x, 2) + bs(z, df=4)"])
def test_a_fold_is_the_design_of_its_own_rows(right):
    train, test = [0, 1, 2, 4, 5], [3, 6, 7]
    data = small(z=[2, 7, 1, 9, 3, 8, 0.5, 4])
    whole = build_design(f"y ~ {right}", data, weights="x", groups=["z"])
    part, held_out = split_design(whole, train, test)
    direct = build_design(f"y ~ {right}", data.iloc[train], weights="x", groups=["z"])
    assert part.names == direct.names
    for field in ("X", "y", "weights", "rows", "groups"):
        np.testing.assert_array_equal(getattr(part, field), getattr(direct, field))
    np.testing.assert_array_equal(held_out, direct.encode(data.iloc[test])[0])


@pytest.mark.parametrize("factor", ["g", "0 + g", "C(g, Treatment('c'))", "C(g, Sum)"])
def test_a_level_that_a_fold_lacks_is_predicted_by_the_average(factor):
    rare = (small().g == "c").to_numpy()
    part, held_out = split_design(build_design(f"y ~ {factor}", small()), ~rare, rare)
    fit = lr.ols(part.X, part.y, intercept=part.intercept)
    np.testing.assert_allclose(fit.predict(held_out), small().y[~rare].mean())


@pytest.mark.parametrize(
    "term",
    ["C(k)", "scale(k)", "poly(k, 1)", "bs(k, df=3)", "bs(x, knots=[7.5])", "cr(x, knots=[7.5])"],
)
def test_no_fold_is_refused_for_what_it_lacks(term):
    whole = build_design(f"y ~ {term}", small(k=[0] * 7 + [1]))
    part, held_out = split_design(whole, np.arange(7), [7])
    assert held_out.shape == (1, part.X.shape[1])
    assert np.isfinite(held_out).all()


def test_options():
    assert door.check_level(np.float32(0.5)) == 0.5
    assert door.check_count(np.int64(0), "lags", minimum=0) == 0
    assert door.check_choice("a", ["a", "b"], "kind") == "a"
    for level in (0, 1, 95, np.nan, "0.95"):
        assert "0.95" in refusal(door.check_level, level)
    for count in (0, 2.5, True, "3"):
        assert "draws" in refusal(door.check_count, count, "draws")
    assert "'a', 'b'" in refusal(door.check_choice, "A", ["a", "b"], "kind")


def test_numbers_need_no_formula_engine():
    code = (
        "import sys; from linreg_lib.design import build_design;"
        "build_design({'x': [1, 2, 4]}, [1, 2, 3]); print('formulaic' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
