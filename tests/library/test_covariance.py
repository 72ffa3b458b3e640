"""Robust covariances: awkward cases, and coverage under the failure that each is meant for."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import linalg, signal

import linreg_lib as lr
from tests.library.inference_cases import close, eight_rows, matrix, peer_fit, sample


@pytest.mark.parametrize("weights", [None, "w"])
@pytest.mark.parametrize("formula", ["y ~ x", "y ~ x + z + g"])
def test_two_way_clusters_agree_with_statsmodels(formula, weights):
    data, cov = sample(400), lr.Cluster("firm", "year")
    data["year"] %= 25  # coarse enough for some rows to share both firm and year
    assert data.duplicated(["firm", "year"]).any()
    fit = lr.ols(formula, data, weights, cov)
    theirs = peer_fit(matrix(fit), data, weights, cov)
    close(fit.cov, theirs.cov_params())
    close(fit.conf_int(), theirs.conf_int())
    assert fit.cov_name == "clustered by firm and year (133 and 25 clusters)"


def test_a_negative_two_way_variance_is_repaired_whatever_the_units():
    data, cov = sample(60).assign(year=lambda d: d.year % 4), lr.Cluster("firm", "year")
    with pytest.warns(UserWarning, match="negative variance"):
        fit = lr.ols("y ~ x * z + g", data, cov=cov)
        moved = lr.ols("y ~ I(1e6 * x) * z + g", data, cov=cov)
    R = np.linalg.qr(matrix(fit), mode="r")
    raw = np.linalg.eigvalsh(R @ peer_fit(matrix(fit), data, cov=cov).cov_params() @ R.T)
    assert raw[0] < 0
    close(np.linalg.eigvalsh(R @ fit.cov.to_numpy() @ R.T), np.maximum(raw, 0))
    close(moved.t[1:], fit.t[1:])
    assert "set to 0" in fit.cov_name


def test_clusters_share_the_mask_of_missing_rows():
    data = eight_rows()
    data.loc[2, "y"] = np.nan
    with pytest.warns(UserWarning):
        fit = lr.ols("y ~ x", data, cov=lr.Cluster([0, 0, 1, 1, 2, 2, 3, 3]))
    assert fit.se["x"] == approx(0.015215, abs=5e-7)
    assert fit.dropped.tolist() == [2]


def test_hac_keeps_the_gap_that_a_missing_row_leaves():
    data = sample(30)
    data.iloc[[0, 7, 8, 20], 0] = np.nan
    with pytest.warns(UserWarning):
        fit = lr.ols("y ~ x", data, cov=lr.HAC(lags=3))
    time, X = np.flatnonzero(data.y.notna()), matrix(fit)
    bartlett = np.maximum(0, 1 - abs(time[:, None] - time) / 4)
    A = np.linalg.pinv(X) * fit.resid.to_numpy()
    close(fit.cov, 26 / 24 * A @ bartlett @ A.T)


def test_no_lags_and_one_row_clusters_are_hc1():
    data = sample()
    for cov in (lr.HAC(0), lr.Cluster(np.arange(len(data)))):
        close(lr.ols("y ~ x + z", data, cov=cov).cov, lr.ols("y ~ x + z", data, cov="HC1").cov)


def test_a_coefficient_that_the_clusters_cannot_see_has_no_standard_error():
    with pytest.warns(UserWarning, match="no information about 'Intercept'"):
        fit = lr.ols("y ~ g", sample(), cov=lr.Cluster("g"))
    assert np.isnan([*fit.se, *fit.p, fit.f_test.p]).all()
    assert fit.cov.isna().all(axis=None)


def test_too_few_clusters_leave_single_tests_but_no_joint_one():
    fit = lr.ols("y ~ x * z", sample(), cov=lr.Cluster("g"))
    assert lr.wald(fit, "x, z").df == (2, 2)
    assert np.isnan(fit.f_test.p)
    with pytest.raises(lr.DataError, match="G - 1 restrictions"):
        lr.wald(fit, "x, z, x:z")


@pytest.mark.parametrize("cov", ["HC0", "HC1", "HC2", "HC3", lr.HAC(2)], ids=str)
@pytest.mark.parametrize("model", [lr.ols, partial(lr.glm, family="poisson")], ids=["ols", "glm"])
def test_a_category_of_one_row_has_no_standard_error(model, cov):
    data = sample().assign(y=lambda d: d.y.abs(), alone=np.arange(90) == 17)
    with pytest.warns(UserWarning, match="no information about 'alone'.*single row"):
        fit = model("y ~ x + alone", data, weights="w", cov=cov)
    assert fit.p.isna().tolist() == [False, False, True] and np.isnan(fit.f_test.p)
    assert fit.interval(data, "mean").lower.isna().tolist() == data.alone.tolist()
    if cov in ("HC0", "HC2", "HC3"):  # These have no factor that counts the rows.
        close(fit.se[:2], model("y ~ x", data[~data.alone], weights="w", cov=cov).se, 1e-7)


@pytest.mark.parametrize("kind", ["CR1", "CR2", "CR3"])
@pytest.mark.parametrize("offset", [0, 1.7e9])
def test_one_treated_cluster_has_no_standard_error(kind, offset):
    data = sample().assign(treated=lambda d: d.firm == 4, x=lambda d: d.x + offset)
    with pytest.warns(UserWarning, match="no information about 'treated'.*single cluster"):
        fit = lr.ols("y ~ x + treated", data, cov=lr.Cluster("firm", kind=kind))
    assert fit.conf_int().lower.isna().tolist() == [False, False, True]
    with pytest.raises(lr.DataError):
        lr.wald(fit, "treated = 0")


def test_the_two_way_repair_ignores_the_dummies_of_the_clusters():
    data, cov = sample(400).assign(year=lambda d: d.year % 12), lr.Cluster("firm", "year")
    with pytest.warns(UserWarning, match="no information"):
        fit = lr.ols("y ~ x + C(year)", data, cov=cov)
    raw = peer_fit(matrix(fit), data, cov=cov).cov_params()
    assert np.linalg.eigvalsh(raw)[0] < 0 and "set to 0" not in fit.cov_name
    close(fit.se.dropna(), [raw[1, 1] ** 0.5])


def test_cr2_agrees_with_estimatr():
    # estimatr 1.0.6: lm_robust(invest ~ value + capital, clusters = firm, se_type = "CR2"),
    # then with fixed_effects = ~firm.
    data, cov = lr.datasets.load("grunfeld"), lr.Cluster("firm", kind="CR2")
    fit = lr.ols("invest ~ value + capital", data, cov=cov)
    close(fit.se, [22.868824909, 0.016666957421, 0.11070655329], 1e-9)
    close(fit.df_coef, [7.2214450052, 2.3534843542, 2.8898715416], 1e-9)
    close(fit.p, [0.13561434103, 0.01316150115, 0.13557877181], 1e-9)
    close(lr.wald(fit, "value = 0").p, fit.p["value"])
    fit = lr.ols("invest ~ value + capital | firm", data, cov=cov)
    close(
        [*fit.se, *fit.df_coef], [0.020628397191, 0.082687359742, 1.8144834002, 1.8007446988], 1e-9
    )


@pytest.mark.parametrize("weights", [None, "w"])
@pytest.mark.parametrize("by", ["firm", "g"])
def test_cr3_is_the_jackknife(by, weights):
    data, formula = sample(), "y ~ x * z"
    fit, G = lr.ols(formula, data, weights, lr.Cluster(by, kind="CR3")), data[by].nunique()
    moves = [lr.ols(formula, data[data[by] != g], weights).coef - fit.coef for g in set(data[by])]
    close(fit.cov, (G - 1) / G * np.transpose(moves) @ np.array(moves))


def test_a_joint_cr2_test_is_hotellings_with_matched_variance():
    # Pustejovsky and Tipton's test, written out with n by n matrices.
    data = sample(60).assign(firm=lambda d: d.firm % 7)
    fit = lr.ols("y ~ x * z", data, cov=lr.Cluster("firm", kind="CR2"))
    X = matrix(fit)
    bread = np.linalg.inv(X.T @ X)
    M, whiten = np.eye(60) - X @ bread @ X.T, np.linalg.inv(np.linalg.cholesky(bread[1:, 1:]))
    P = []
    for g in range(7):
        rows = (data.firm == g).to_numpy()
        adjust = np.linalg.inv(linalg.sqrtm(M[rows][:, rows]))
        P.append(M[:, rows] @ adjust @ X[rows] @ bread[:, 1:] @ whiten.T)
    df = 12 / sum(np.trace(a.T @ b @ a.T @ b) + np.trace(a.T @ b) ** 2 for a in P for b in P)
    size = fit.coef[1:] @ np.linalg.solve(fit.cov.iloc[1:, 1:], fit.coef[1:])
    close([fit.f_test.statistic, *fit.f_test.df], [size * (df - 2) / (3 * df), 3, df - 2])


def test_cr2_holds_its_level_with_few_unequal_clusters():
    rng, firm = np.random.default_rng(0), np.repeat(np.arange(10), [40, 20, *[5] * 8])
    X = rng.normal(size=(10, 2))[firm] + rng.normal(size=(100, 2)) / 3
    rejected = []
    for _ in range(400):
        y = rng.normal(size=100) + rng.normal(size=10)[firm] / 2
        fits = [lr.ols(X, y, cov=lr.Cluster(firm, kind=kind)) for kind in ("CR2", "CR1")]
        rejected.append([[fit.p["x1"] < 0.05, fit.f_test.p < 0.05] for fit in fits])
    adjusted, plain = np.mean(rejected, axis=0)
    assert (adjusted < 0.08).all() and plain[1] > 0.12


@pytest.mark.parametrize("index", [pd.date_range, pd.period_range])
def test_hac_follows_an_index_of_dates(index):
    data = sample().set_axis(index("2001-01-01", periods=90, freq="D"))
    fit = lr.ols("y ~ x", data.reset_index(drop=True), cov=lr.HAC(4))
    for rows in (data[::-1], data.sample(frac=1, random_state=0)):
        close(lr.ols("y ~ x", rows, cov=lr.HAC(4)).cov, fit.cov)
        close(lr.ols(rows[["x"]], rows.y, cov=lr.HAC(4)).cov, fit.cov)


def test_hac_adds_up_the_rows_of_one_date():
    data = sample()
    data.index = pd.Timestamp("2001-01-01") + pd.to_timedelta(data.year.to_numpy(), "D")
    fit = lr.ols("y ~ x", data, cov=lr.HAC(2))
    bartlett = np.maximum(0, 1 - abs(np.subtract.outer(*[data.year.to_numpy()] * 2)) / 3)
    A = np.linalg.pinv(matrix(fit)) * fit.resid.to_numpy()
    close(fit.cov, 90 / 88 * A @ bartlett @ A.T)
    assert fit.df_test == data.year.nunique() - 1


def test_covariances_are_compared_by_their_content():
    data = sample()

    def same(a, b):
        small, big = lr.ols("y ~ x", data, cov=a), lr.ols("y ~ x + z", data, cov=b)
        try:
            return bool(lr.compare(small, big))
        except lr.DataError as error:
            assert "different standard errors" in str(error)
            return False

    firm = data.firm.to_numpy()
    assert same(lr.Cluster("firm"), lr.Cluster(-firm)) and same(lr.HAC(2), lr.HAC(2))
    assert not same(lr.Cluster(firm), lr.Cluster(firm[::-1]))  # Their names are the same.
    assert not same(lr.Cluster("firm"), lr.Cluster("firm", kind="CR2"))
    assert not same("HC1", "HC3") and not same(lr.HAC(2), lr.HAC(3))


def test_impossible_covariances_are_refused():
    data = eight_rows()
    with pytest.raises(lr.DataError, match="one cluster"):
        lr.ols("y ~ x", data, cov=lr.Cluster("g", [1] * 8))
    with pytest.raises(lr.DataError, match="fewer lags"):
        lr.ols("y ~ x", data, cov=lr.HAC(8))
    with pytest.raises(lr.DataError, match="leave none"):
        lr.ols("y ~ x", data[:2], cov="HC0")
    with pytest.raises(lr.DataError, match="one grouping"):
        lr.Cluster("a", "b", kind="CR2")
    with pytest.raises(lr.DataError, match="'CR2'"):
        lr.Cluster("a", kind="cr2")
    for lags in (-1, 1.5, "4"):
        with pytest.raises(lr.DataError, match="whole number"):
            lr.HAC(lags)


FIRM, YEAR = np.divmod(np.arange(900), 30)


def unequal_variances(rng):
    x = rng.normal(size=200)
    return x, x * rng.normal(size=200)


def firm_effects(rng):
    return rng.normal(size=(2, 900)) + rng.normal(size=(2, 30))[:, FIRM]


def firm_and_year_effects(rng):
    return firm_effects(rng) + rng.normal(size=(2, 30))[:, YEAR]


def autoregression(rng):
    return signal.lfilter([1], [1, -0.6], rng.normal(size=(2, 1500)))


@pytest.mark.parametrize(
    ("draw", "cov"),
    [
        (unequal_variances, "HC3"),
        (firm_effects, lr.Cluster(FIRM)),
        (firm_and_year_effects, lr.Cluster(FIRM, YEAR)),
        (autoregression, lr.HAC(lags=14)),
    ],
)
def test_robust_intervals_cover_where_classical_ones_fail(draw, cov):
    rng = np.random.default_rng(0)
    samples = [draw(rng) for _ in range(500)]
    robust, classical = (
        np.mean([lr.ols(x, y, cov=kind).p["x1"] > 0.05 for x, y in samples])
        for kind in (cov, "classical")
    )
    # Three Monte Carlo errors are 0.03, and these estimators run a point short at such sizes.
    assert 0.91 < robust < 0.98
    assert classical < 0.86


@pytest.mark.parametrize("lags", [0, 1, 2, 5, 6, 7, 22, 39])
def test_hac_is_bartletts_double_sum_at_any_lag(lags):
    x, y = np.random.default_rng(0).normal(size=(2, 40))
    fit = lr.ols(x, y, cov=lr.HAC(lags))
    moves = np.linalg.pinv(np.c_[np.ones(40), x]) * fit.resid.to_numpy()
    distance = np.abs(np.subtract.outer(np.arange(40), np.arange(40)))
    bartlett = np.maximum(0, 1 - distance / (lags + 1))
    np.testing.assert_allclose(fit.cov, 40 / 38 * moves @ bartlett @ moves.T, rtol=1e-10)


@pytest.mark.filterwarnings("ignore:Two-way", "ignore:Standard errors")
def test_a_joint_test_under_two_groupings_holds_its_level():
    rng, (firm, year) = np.random.default_rng(0), np.divmod(np.arange(240), 10)
    p = []
    for X in rng.normal(size=(300, 240, 5)):
        p.append(lr.ols(X[:, 1:], X[:, 0], cov=lr.Cluster(firm, year)).f_test.p)
    assert 0.005 < np.mean(np.less(p, 0.05)) < 0.07 and np.nanmin(p) > 1e-4


@pytest.mark.filterwarnings("ignore:Two-way")
@pytest.mark.parametrize("seed", range(6))
def test_a_joint_test_under_two_groupings_is_the_least_of_three(seed):
    groupings, F = [("firm", "year"), ("firm",), ("year",)], []
    fits = [lr.ols("y ~ x + z", sample(seed=seed), cov=lr.Cluster(*by)) for by in groupings]
    for fit in fits:
        F.append(fit.coef[1:] @ np.linalg.solve(fit.cov.iloc[1:, 1:], fit.coef[1:]) / 2)
    close(lr.wald(fits[0], "x, z").statistic, min(F))
    close(lr.wald(fits[0], "x").statistic, fits[0].t["x"] ** 2)
