"""Folds, and cross-validation of whole models."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import (
    GroupKFold,
    KFold,
    RepeatedKFold,
    TimeSeriesSplit,
    cross_val_score,
)

import linreg_lib as lr


@pytest.fixture
def table():
    rng = np.random.default_rng(0)
    x, z = rng.normal(size=(2, 48))
    columns = {"x": x, "z": z, "w": rng.uniform(0.5, 2, 48), "y": x + x**2 + rng.normal(size=48)}
    labels = {"g": list("ab") * 24, "firm": np.repeat(list("stuvwxyz"), 6)}
    return pd.DataFrame(columns | labels, index=rng.permutation(48) + 100)


def test_leave_one_out_matches_the_leverage_formula(table):
    fit = lr.ols("y ~ x + g", table, weights="w")
    deleted = fit.resid / (1 - lr.influence(fit)["leverage"])
    result = lr.cross_validate(lr.ols, "y ~ x + g", table, weights="w", folds=48)
    assert_allclose(table["y"] - result.predictions, deleted)
    assert result.mean == pytest.approx(np.average(deleted**2, weights=table["w"]))


def test_time_folds_agree_with_scikit_learn(table):
    X, y = table[["x", "z"]], table["y"]
    splitter, scoring = TimeSeriesSplit(5, gap=2), "neg_mean_squared_error"
    errors = -cross_val_score(LinearRegression(), X, y, cv=splitter, scoring=scoring)
    result = lr.cross_validate(lr.ols, X, y, folds=lr.TimeFolds(5, gap=2))
    assert_allclose(result.errors, errors)
    assert_allclose([result.mean, result.se], [errors.mean(), errors.std(ddof=1) / 5**0.5])
    assert result.predictions.isna().tolist() == [True] * 8 + [False] * 40


@pytest.mark.parametrize("convert", [lambda t: t, lambda t: pd.to_datetime(t, unit="D")])
def test_time_folds_follow_a_column_whatever_the_row_order(table, convert):
    table["t"] = convert(np.arange(48) // 2)
    run = partial(lr.cross_validate, lr.ols, "y ~ x")
    shuffled = run(table.sample(frac=1, random_state=0), folds=lr.TimeFolds(3, by="t"))
    assert_allclose(shuffled.errors, run(table, folds=lr.TimeFolds(3)).errors)


def test_times_as_text_are_refused_unless_their_order_is_plain(table):
    table["t"] = [f"{month}/1/2020" for month in range(1, 13)] * 4
    run = partial(lr.cross_validate, lr.ols, "y ~ x", table, folds=lr.TimeFolds(3, by="t"))
    for call in run, partial(lr.ridge, "y ~ x", table, folds=lr.TimeFolds(3, by=table["t"])):
        with pytest.raises(lr.DataError, match="to_datetime"):
            call()
    table["t"] = pd.Categorical(table["t"], table["t"][:12], ordered=True)
    expected = run().errors
    table["t"] = [f"2020-{month:02}" for month in range(1, 13)] * 4
    assert run().errors.equals(expected)


def test_groups_stay_together_and_share_the_row_mask(table):
    table.iloc[0, 0] = np.nan
    with pytest.warns(UserWarning, match="missing") as caught:
        result = lr.cross_validate(lr.ols, "y ~ x", table, folds=lr.GroupFolds("firm", 4))
    assert len(caught) == 1 and result.dropped.equals(table.index[:1])
    assert (result.fold.groupby(table["firm"]).nunique() == 1).all()
    assert sorted(result.fold.value_counts()) == [11, 12, 12, 12]


def test_the_seed_decides_the_folds(table):
    run = partial(lr.cross_validate, lr.ols, data=table)
    assert run("y ~ x").fold.equals(run("y ~ z + g").fold)
    assert not run("y ~ x").fold.equals(run("y ~ x", seed=1).fold)


@pytest.mark.parametrize("method", [lr.ols, lr.ridge, partial(lr.lasso, folds=3), lr.min_norm])
def test_knots_scales_and_penalties_are_learnt_inside_each_fold(table, method):
    formula = "y ~ bs(x, df=5) + scale(z) + g"
    result = lr.cross_validate(method, formula, table, folds=3)
    for _, test in table.groupby(result.fold):
        expected = method(formula, table.drop(test.index)).predict(test)
        assert_allclose(result.predictions[test.index], expected, atol=1e-9)


@pytest.mark.parametrize("formula", ["y ~ x + g", "y ~ x * g", "y ~ 0 + g", "y ~ x + one", "y ~ h"])
@pytest.mark.parametrize("method", [lr.ols, lr.ridge, lambda X, y, **kw: lr.ols(X, y, **kw)])
def test_a_rare_level_never_stops_the_run(table, formula, method):
    table["g"] = ["c", "c"] + list("ab") * 23
    table["one"] = np.arange(48) == 7
    table["h"] = np.where(table["one"], "a", "b")
    for folds in 4, lr.GroupFolds("firm", 4):
        result = lr.cross_validate(method, formula, table, folds=folds)
        assert np.isfinite(result.predictions).all()


def test_a_column_that_a_fold_cannot_estimate_is_left_out(table):
    table["one"] = np.arange(48) == 7
    with_it, without = (lr.cross_validate(lr.ols, f, table) for f in ("y ~ x + one", "y ~ x"))
    assert with_it.predictions.iloc[7] == pytest.approx(without.predictions.iloc[7])


def test_options_with_a_value_for_each_row_are_split(table):
    method = partial(lr.ridge, weights=table["w"], folds=lr.GroupFolds(table["firm"].to_numpy()))
    result = lr.cross_validate(method, "y ~ x + z", table, folds=3)
    test = table[result.fold == 1]
    fit = lr.ridge("y ~ x + z", table.drop(test.index), weights="w", folds=lr.GroupFolds("firm"))
    assert_allclose(result.predictions[test.index], fit.predict(test))
    clustered = lr.cross_validate(partial(lr.ols, cov=lr.Cluster("firm")), "y ~ x", table)
    assert clustered.mean == lr.cross_validate(lr.ols, "y ~ x", table).mean


def test_a_function_of_ones_own(table):
    X, y = table[["x", "z"]].to_numpy(), table["y"].to_numpy()
    own = lr.cross_validate(lambda X, y: LinearRegression().fit(X, y), X, y)
    assert_allclose(own.predictions, lr.cross_validate(lr.ols, X, y).predictions)


@pytest.mark.parametrize(
    ("arguments", "folds", "message"),
    [
        ((lr.ols, "y ~ x + I(2 * x)"), 3, "^The columns .* dependent"),
        ((lr.ols, "y ~ poly(x, 2) + z + w + g"), lr.TimeFolds(11), "In fold 1, with 4 training"),
        ((lr.ols, "y ~ x"), lr.GroupFolds("firm", 9), "9 folds need at least 9 groups"),
        ((lr.ols, "y ~ x"), lr.GroupFolds("Firm"), "Did you mean 'firm'"),
        ((lr.ols, "y ~ x"), lr.TimeFolds(5, gap=8), "too few"),
        ((lr.ols, "y ~ x"), lr.TimeFolds("firm"), "whole number"),
        ((lr.ols, "y ~ x"), GroupKFold(3), "use lr.GroupFolds"),
        ((lr.iv, "y ~ [x ~ z]"), 3, "not a prediction"),
        (("y ~ x",), 3, "fitting function first"),
    ],
)
def test_refusals(table, arguments, folds, message):
    with pytest.raises(lr.DataError, match=message):
        lr.cross_validate(*arguments, table, folds=folds)


@pytest.mark.parametrize("splitter", [KFold(4), RepeatedKFold(n_splits=3, random_state=0)])
def test_a_splitter_gives_scikit_learns_scores(table, splitter):
    X, y, scoring = table[["x", "z"]], table["y"], "neg_mean_squared_error"
    errors = -cross_val_score(LinearRegression(), X, y, cv=splitter, scoring=scoring)
    assert_allclose(lr.cross_validate(lr.ols, "y ~ x + z", table, folds=splitter).errors, errors)


def test_an_exact_fit_is_still_reported(table):
    with pytest.warns(UserWarning, match="exact"):
        lr.cross_validate(lr.ols, "I(2 * x) ~ x + z", table)


@pytest.mark.parametrize("method", [lr.ols, partial(lr.ridge, folds=lr.TimeFolds(2))])
def test_time_folds_follow_an_index_of_dates(table, method):
    dated = table.set_axis(pd.date_range("2020", periods=48))
    expected = lr.cross_validate(method, "y ~ x + z", table, folds=lr.TimeFolds(3)).errors
    curve = lr.lasso("y ~ x + z", table, folds=lr.TimeFolds(3)).cv
    for rows in dated[::-1], dated.sample(frac=1, random_state=0):
        result = lr.cross_validate(method, "y ~ x + z", rows, folds=lr.TimeFolds(3))
        assert_allclose(result.errors, expected)
        assert_allclose(lr.lasso("y ~ x + z", rows, folds=lr.TimeFolds(3)).cv, curve)


def test_years_stored_as_unordered_categories_are_in_the_order_of_their_values(table):
    years = 2000 + np.arange(48) // 4
    table["year"] = pd.Categorical(years, np.unique(years)[::-1])
    result = lr.cross_validate(lr.ols, "y ~ x", table, folds=lr.TimeFolds(3, by="year"))
    assert result.fold.fillna(0).tolist() == (np.arange(48) // 12).tolist()


def test_a_logistic_regression_is_scored_by_twice_the_log_loss(table):
    X, y = table[["x", "z"]], table["y"] > 1
    peer = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12)
    losses = -cross_val_score(peer, X, y, cv=KFold(4), scoring="neg_log_loss")
    result = lr.cross_validate(partial(lr.glm, family="binomial"), X, y, folds=KFold(4))
    assert_allclose(result.errors, 2 * losses, rtol=1e-6)
    assert "mean deviance" in repr(result) and result.predictions.between(0, 1).all()
    with pytest.raises(lr.DataError, match="deviance"):
        _ = result.rmse


def test_an_offset_goes_with_its_rows(table):
    table["count"] = np.random.default_rng(0).poisson(3 * table["w"])
    method, family = partial(lr.glm, family="poisson"), sm.families.Poisson()
    result = lr.cross_validate(method, "count ~ x + offset(log(w))", table, folds=3)
    for number, test in table.groupby(result.fold):
        train = table.drop(test.index)
        peer = sm.GLM.from_formula("count ~ x", train, family=family, exposure=train["w"]).fit()
        mean = peer.predict(test, exposure=test["w"])
        assert result.errors[number] == pytest.approx(family.deviance(test["count"], mean) / 16)
    shifted, plain = (
        lr.cross_validate(lr.ols, f, table) for f in ("y ~ offset(z)", "I(y - z) ~ 1")
    )
    assert shifted.mean == pytest.approx(plain.mean)


def test_a_misspelt_covariance_is_not_ignored():
    with pytest.raises(lr.DataError, match="not a kind of standard error"):
        lr.cross_validate(partial(lr.ols, cov="HC9"), np.arange(20), np.arange(20) % 3)


def test_scikit_learns_classes_are_neither_methods_nor_folds():
    houses = lr.datasets.load("toy_houses")
    with pytest.raises(lr.DataError, match="fitting function"):
        lr.cross_validate(LinearRegression, "price ~ size", houses)
    with pytest.raises(lr.DataError, match="KFold"):
        lr.cross_validate(lr.ols, "price ~ size", houses, folds=KFold)
