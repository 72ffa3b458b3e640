"""Split conformal intervals: their rank, their coverage and their refusals."""

import math
from fractions import Fraction
from functools import partial

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import linreg_lib as lr


def draw(n, seed):
    rng = np.random.default_rng(seed)
    x = rng.uniform(1, 3, n)
    return pd.DataFrame({"x": x, "y": np.exp(x + rng.normal(size=n))})


@pytest.fixture(scope="module")
def fit():
    return lr.ols("y ~ x", draw(50, 0))


@pytest.mark.parametrize("m", [19, 24, 99, 100, 199])
def test_the_rank_is_exact(fit, m):
    rows = draw(m, 1)
    scores, band = np.sort((rows["y"] - fit.predict(rows)).abs()), lr.conformal(fit, rows)
    for percent in range(50, 96):
        rank = math.ceil(Fraction(percent, 100) * (m + 1))
        for level in percent / 100, 1 - (100 - percent) / 100:
            assert band.half_width(level) == pytest.approx(scores[rank - 1], rel=1e-12)


def test_coverage_is_exact_over_the_choice_of_the_new_row(fit):
    rows, covered = draw(20, 2), 0
    for label in rows.index:
        band = lr.conformal(fit, rows.drop(label)).interval(rows, level=0.8).loc[label]
        covered += band["lower"] <= rows.loc[label, "y"] <= band["upper"]
    assert covered == 16


@pytest.mark.parametrize("method", [lr.ols, lr.ridge, lr.lasso, lr.min_norm])
def test_formulas_and_arrays_agree(method):
    train, rows = draw(40, 0), draw(30, 1)
    new = pd.DataFrame({"x": [2, np.nan]}, index=["a", "b"])
    by_formula = lr.conformal(method("log(y) ~ x", train), rows).interval(new, 0.9)
    fit = method(train[["x"]], np.log(train["y"]))
    by_arrays = lr.conformal(fit, rows[["x"]], np.log(rows["y"])).interval(new, 0.9)
    assert_allclose(by_formula, by_arrays)
    assert by_formula.columns.tolist() == ["fit", "lower", "upper"]
    assert by_formula.notna().all(axis=1).to_dict() == {"a": True, "b": False}


def test_incomplete_rows_are_left_out_with_a_warning(fit):
    rows = draw(30, 1)
    rows.loc[3, "x"] = rows.loc[4, "y"] = np.nan
    with pytest.warns(UserWarning, match="2 of 30"):
        assert lr.conformal(fit, rows).scores.equals(lr.conformal(fit, rows.dropna()).scores)


@pytest.mark.parametrize(("level", "needed"), [(0.9, 9), (0.95, 19), (0.999, 999)])
def test_too_few_rows_are_refused(fit, level, needed):
    with pytest.raises(lr.DataError, match=f"at least {needed} calibration rows"):
        lr.conformal(fit, draw(needed - 1, 1)).interval({"x": 2}, level)
    band = lr.conformal(fit, draw(needed, 1))
    assert band.half_width(level) == band.scores.max()


@pytest.mark.parametrize("formula", ["y ~ x", "log(y) ~ poly(x, 3)", "y ~ bs(x, df=5)"])
def test_training_rows_are_refused(formula):
    rows = draw(100, 0)
    fit = lr.ols(formula, rows[:50])
    relabelled = rows.sample(frac=1, random_state=0).reset_index(drop=True)
    for calibration in rows[:50], rows, rows[49:], relabelled:
        with pytest.raises(lr.DataError, match="fitted to"):
            lr.conformal(fit, calibration)
    assert len(lr.conformal(fit, rows[50:].reset_index(drop=True)).scores) == 50


def test_other_rows_are_accepted_however_often_they_repeat_a_training_row():
    rows = draw(200, 0)
    rows.iloc[98:] = rows.iloc[98].to_numpy()
    fit = lr.ols("y ~ x", rows[:100])
    assert len(lr.conformal(fit, rows[100:]).scores) == 100


@pytest.mark.parametrize("values", [2, 5, 12, 40])
def test_coarse_data_may_repeat_by_chance(values):
    for seed in range(20):
        x, y = np.random.default_rng(seed).integers(0, values, (2, 300))
        fit = lr.ols(x[:60], y[:60])
        assert len(lr.conformal(fit, x[60:], y[60:]).scores) == 240
        with pytest.raises(lr.DataError, match="fitted to"):
            lr.conformal(fit, x[:60], y[:60])


@pytest.mark.parametrize(("n", "m"), [(6, 6), (8, 8), (10, 9), (12, 4), (50, 2)])
def test_a_small_calibration_set_of_training_rows_is_refused(n, m):
    rows = draw(n, 0)
    fit = lr.ols("y ~ x", rows)
    for calibration in rows[-m:], rows[-m:].set_axis(range(100, 100 + m)).astype("float32"):
        with pytest.raises(lr.DataError, match="fitted to"):
            lr.conformal(fit, calibration)


@pytest.mark.parametrize("formula", ["y ~ x", "log(y) ~ poly(x, 3)"])
def test_training_rows_are_recognised_by_value_alone(formula):
    rows = draw(40, 0)
    rows.iloc[1] = rows.iloc[0].to_numpy()
    fit = lr.ols(formula, rows)
    for calibration in rows.set_axis(range(100, 140)), rows.astype("float32"):
        with pytest.raises(lr.DataError, match="fitted to"):
            lr.conformal(fit, calibration)
    assert len(lr.conformal(fit, draw(40, 1)).scores) == 40  # the same labels, other values


def test_other_refusals(fit):
    rows = draw(30, 1)
    for call, message in [
        (lambda: lr.conformal("y ~ x", rows), "needs a fit"),
        (lambda: lr.conformal(fit, rows, rows["y"]), "Leave out y"),
        (lambda: lr.conformal(fit, rows[:0]), "No calibration row"),
        (lambda: lr.conformal(fit, rows).interval(rows, 95), "such as 0.95"),
        (lambda: lr.conformal(lr.ols(rows[["x"]], rows["y"]), rows), "pass the new y"),
    ]:
        with pytest.raises(lr.DataError, match=message):
            call()


@pytest.mark.parametrize(
    ("method", "formula"),
    [(lr.ols, "y ~ x | g"), (partial(lr.glm, family="quasipoisson"), "y ~ g + offset(x)")],
)
def test_scores_are_errors_of_prediction_for_every_model(method, formula):
    train, rows = (draw(40, seed).assign(g=list("ab") * 20) for seed in (0, 1))
    fit = method(formula, train)
    assert_allclose(lr.conformal(fit, rows).scores, (rows["y"] - fit.predict(rows)).abs())


def test_editing_the_scores_changes_no_interval(fit):
    band = lr.conformal(fit, draw(30, 1))
    before, scores = band.half_width(), band.scores
    scores[:] = 0
    assert band.half_width() == before > 0
