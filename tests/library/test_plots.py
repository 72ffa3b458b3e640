"""The diagnostic plots draw the right numbers."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy import stats
from statsmodels.nonparametric.smoothers_lowess import lowess
from statsmodels.tsa.stattools import acf

import linreg_lib as lr
from linreg_lib.report.smoothing import smooth

STACK = lr.datasets.load("stackloss").rename(index=lambda i: f"day {i + 1}")
FORMULA = "stack_loss ~ air_flow + water_temp + acid_conc"


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def points(ax):
    return next(line for line in ax.lines if line.get_marker() == "o").get_data()


def named(ax):
    return {text.get_text() for text in ax.texts}


def test_the_names_of_two_level_neighbours_point_away_from_each_other():
    x = np.arange(101.0)
    y = x + np.sin(x)
    y[[45, 49, 90]] += [30, 33, -30]
    ax = lr.ols(x, y).plot().axes[0]
    sides = {text.get_text(): text.get_horizontalalignment() for text in ax.texts}
    assert sides == {"45": "right", "49": "left", "90": "right"}


def test_the_four_plots_show_what_statsmodels_computes():
    theirs = smf.ols(FORMULA, STACK).fit()
    cases = theirs.get_influence().summary_frame()
    r, h = cases["standard_resid"], cases["hat_diag"]
    first, qq, spread, pull = lr.ols(FORMULA, STACK).plot().axes
    assert_allclose(points(first), [theirs.fittedvalues, theirs.resid])
    assert_allclose(points(qq), [stats.norm.ppf((np.arange(21) + 0.5) / 21), np.sort(r)])
    assert_allclose(points(spread), [theirs.fittedvalues, np.sqrt(r.abs())])
    assert_allclose(points(pull), [h, r])
    assert named(first) == named(qq) == named(spread) == {"day 3", "day 4", "day 21"}
    assert named(pull) - {" 0.5", " 1"} == set(cases["cooks_d"].nlargest(3).index)
    contours, distances = pull.get_legend_handles_labels()
    assert set(distances) == {"0.5", "1"}
    for contour, distance in zip(contours, distances, strict=True):
        h, r = contour.get_data()
        assert_allclose(r**2 * h / (4 * (1 - h)), float(distance))


def test_a_weighted_fit_shows_weighted_residuals():
    theirs = smf.wls(FORMULA, STACK, weights=STACK["air_flow"]).fit()
    first = lr.ols(FORMULA, STACK, weights="air_flow").plot().axes[0]
    assert_allclose(points(first)[1], theirs.wresid)


@pytest.mark.filterwarnings("error")
def test_a_row_of_leverage_one_is_counted_not_drawn():
    pull = lr.ols("y ~ x", lr.datasets.load("anscombe").query("set == 'IV'")).plot().axes[3]
    assert len(points(pull)[0]) == 10
    assert "1 with leverage 1" in pull.get_xlabel()


def test_an_exact_fit_plots_no_rounding_noise():
    with pytest.warns(UserWarning, match="exact"):
        fit = lr.ols(np.arange(12), 0.1 + 0.3 * np.arange(12))
    first, *others = fit.plot().axes
    assert not points(first)[1].any() and not named(first)
    assert all("exact" in named(ax).pop() for ax in others)


def test_a_notebook_shows_a_returned_figure_once(monkeypatch):
    figure = lr.ols(FORMULA, STACK).plot()
    assert plt.fignum_exists(figure.number)  # so plt.show() would show it
    monkeypatch.setattr(plt, "get_backend", lambda: "module://matplotlib_inline.backend_inline")
    figure._repr_html_()
    assert not plt.get_fignums()


@pytest.mark.parametrize("n", [200, 5_000])
def test_the_trend_is_close_to_lowess(n):
    rng = np.random.default_rng(0)
    x = rng.normal(size=n)
    y = np.sin(2 * x) + rng.normal(size=n)
    grid, trend = smooth(x, y)
    assert_allclose(trend, lowess(y, x, it=0, xvals=grid), atol=0.03)


def test_the_trend_through_tied_values_is_their_means():
    x = np.repeat([0.0, 1.0], [16, 4])
    assert_allclose(smooth(x, np.arange(20.0)), [[0, 1], [7.5, 17.5]])


@pytest.mark.parametrize("weights", [None, "acid_conc"])
def test_added_variable_plot_shows_the_two_adjusted_columns(weights):
    w = STACK[weights] if weights else 1.0
    expected = [
        smf.wls(f"{column} ~ air_flow + acid_conc", STACK, weights=w).fit().wresid
        for column in ("water_temp", "stack_loss")
    ]
    fit, ax = lr.ols(FORMULA, STACK, weights=weights), plt.subplots()[1]
    assert lr.added_variable_plot(fit, "water_temp", ax=ax) is ax
    assert_allclose(points(ax), expected)
    with pytest.raises(lr.DataError, match="water_temp"):
        lr.added_variable_plot(fit, "water")


def test_acf_agrees_with_statsmodels():
    fit = lr.ols(FORMULA, STACK)
    for given in (fit, fit.resid, fit.resid.to_numpy() + 7):
        assert_allclose(points(lr.acf_plot(given, lags=6))[1], acf(fit.resid, nlags=6)[1:])


def test_acf_counts_a_missing_row_as_a_period():
    co2 = lr.datasets.load("co2")
    with pytest.warns(UserWarning):
        fit = lr.ols("co2 ~ year", co2)
    expected = acf(fit.resid.reindex(co2.index), nlags=60, missing="conservative")[1:]
    assert_allclose(points(lr.acf_plot(fit, lags=60))[1], expected)


@pytest.mark.parametrize("lags", [0, -1, 2.5, 21])
def test_acf_refuses_impossible_lags(lags):
    with pytest.raises(lr.DataError, match="lags"):
        lr.acf_plot(STACK["stack_loss"], lags=lags)


def test_the_acf_band_is_that_of_white_noise():
    (band,) = lr.acf_plot(STACK["stack_loss"]).patches
    half = stats.norm.ppf(0.975) / np.sqrt(21)
    assert_allclose([band.get_y(), band.get_height()], [-half, 2 * half])


def test_the_quantile_line_passes_through_the_quartiles():
    qq = lr.ols(FORMULA, STACK).plot().axes[1]
    line, quartiles = qq.lines[-1], [0.25, 0.75]
    (x0, y0), slope = line.get_xy1(), line.get_slope()
    on_line = y0 + slope * (stats.norm.ppf(quartiles) - x0)
    assert_allclose(on_line, np.quantile(points(qq)[1], quartiles))


def test_the_error_curve_has_a_band_of_one_standard_error_and_both_penalties():
    fit = lr.ridge(FORMULA, STACK)
    curve = fit.plot().axes[1]
    edges = np.r_[fit.cv["mse"] - fit.cv["se"], fit.cv["mse"] + fit.cv["se"]]
    assert_allclose(np.unique(curve.collections[0].get_paths()[0].vertices[:, 1]), np.unique(edges))
    assert [line.get_xdata()[0] for line in curve.lines[1:]] == [fit.penalty, fit.penalty_1se]


def test_the_error_curves_legend_calls_each_number_a_penalty():
    fit = lr.ridge(FORMULA, STACK, penalty=0.123)
    assert [text.get_text() for text in fit.plot().axes[1].get_legend().get_texts()] == [
        f"Least error: penalty {fit.cv['mse'].idxmin():.3g}",
        f"One standard error: penalty {fit.penalty_1se:.3g}",
        "This fit: penalty 0.123",
    ]


def test_coef_plot_draws_each_models_intervals_on_shared_rows():
    small, big = lr.ols("stack_loss ~ water_temp", STACK), lr.ols(FORMULA, STACK, cov="HC1")
    ax = lr.coef_plot({"Small": small, "Big": big}, level=0.9)
    names = [label.get_text() for label in ax.get_yticklabels()]
    assert names == ["water_temp", "air_flow", "acid_conc"]
    assert_allclose(ax.lines[1].get_xdata(), big.coef[names])
    ends = np.array(ax.collections[1].get_segments())
    assert_allclose(ends[:, :, 0], big.conf_int(0.9).loc[names])
    assert ends[:, 0, 1].round().tolist() == [0, 1, 2]


def test_effect_plot_follows_transforms_and_interactions():
    birds = lr.datasets.load("penguins").dropna()
    formula = "body_mass ~ np.log(flipper_length) * species + bill_depth + sex"
    theirs = smf.ols(formula, birds).fit()
    held = {"bill_depth": birds["bill_depth"].mean(), "sex": birds["sex"].mode()[0]}
    ax = lr.effect_plot(lr.ols(formula, birds), "flipper_length", by="species")
    assert len(ax.lines) == 3
    for line, band in zip(ax.lines, ax.collections, strict=True):
        new = pd.DataFrame(held | {"flipper_length": line.get_xdata(), "species": line.get_label()})
        expected = theirs.get_prediction(new)
        assert_allclose(line.get_ydata(), expected.predicted_mean)
        assert_allclose(
            np.unique(band.get_paths()[0].vertices[:, 1]), np.unique(expected.conf_int())
        )


def test_effect_plot_of_a_category_shows_the_group_means():
    birds = lr.datasets.load("penguins").dropna()
    fit = lr.ols("body_mass ~ species * sex", birds)
    means = birds.groupby(["sex", "species"])["body_mass"].mean().unstack()
    assert_allclose(
        [line.get_ydata() for line in lr.effect_plot(fit, "species", "sex").lines], means
    )
    with pytest.raises(lr.DataError, match="species"):
        lr.effect_plot(fit, "island")


def test_acf_follows_an_index_of_dates():
    series = STACK["stack_loss"].set_axis(pd.date_range("2020", periods=21))
    shuffled = series.sample(frac=1, random_state=0)
    assert_allclose(points(lr.acf_plot(shuffled, lags=4))[1], acf(series, nlags=4)[1:])


def test_effect_plot_of_a_glm_is_on_the_scale_of_the_response():
    flights = lr.datasets.load("challenger")
    ax = lr.effect_plot(lr.glm("damage ~ temperature", flights, family="binomial"), "temperature")
    x, chance = ax.lines[0].get_data()
    theirs = smf.logit("damage ~ temperature", flights).fit(disp=False)
    assert_allclose(chance, theirs.predict(pd.DataFrame({"temperature": x})), rtol=1e-6)


def test_close_values_each_keep_their_curve():
    data = STACK.assign(wave=[20240101, 20240115, 20240129] * 7)
    ax = lr.effect_plot(lr.ols("stack_loss ~ air_flow * wave", data), "air_flow", by="wave")
    assert [line.get_label() for line in ax.lines] == ["20240101", "20240115", "20240129"]
