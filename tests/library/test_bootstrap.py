"""The bootstrap: against explicit refits, its known limits, and coverage."""

import tracemalloc

import numpy as np
import pytest
from scipy import stats

import linreg_lib as lr
from linreg_lib.inference import bootstrap as resampling
from tests.library.inference_cases import close, matrix, sample

DATA = sample(45)


def refits(fit, draws, seed):
    """Refit the resamples that the bootstrap draws, with NaN for an undetermined coefficient."""
    codes = fit.design.groups[0] if fit.design.groups else np.arange(fit.n)
    root = np.sqrt(fit.design.weights)
    X, y, G = matrix(fit) * root[:, None], fit.design.y * root, codes.max() + 1
    for picks in np.random.default_rng(seed).integers(G, size=(draws, G)):
        rows = np.concatenate([np.flatnonzero(codes == pick) for pick in picks])
        inverse = np.linalg.pinv(X[rows], rcond=1e-10)
        yield np.where(np.diag(inverse @ X[rows]) > 1 - 1e-8, inverse @ y[rows], np.nan)


@pytest.mark.parametrize("cov", ["classical", lr.Cluster("firm")])
@pytest.mark.parametrize("formula", ["y ~ x * z", "y ~ 0 + x"])
def test_pairs_are_refits_of_resampled_rows_or_clusters(formula, cov):
    fit = lr.ols(formula, DATA, "w", cov)
    boot, expected = lr.bootstrap(fit, 50, seed=3), np.array(list(refits(fit, 50, 3)))
    close(boot.draws, expected, 1e-8)
    close(boot.se, expected.std(axis=0, ddof=1))
    tail = 0.1 if cov == "classical" else stats.norm.cdf(stats.t.ppf(0.1, 14) * (15 / 14) ** 0.5)
    close(boot.conf_int(0.8), np.quantile(expected, [tail, 1 - tail], axis=0).T, 1e-8)


def test_pairs_are_refits_of_a_large_design_too():
    rng = np.random.default_rng(0)
    fit = lr.ols(rng.normal(size=(2000, 25)), rng.normal(size=2000), rng.uniform(1, 2, 2000))
    close(lr.bootstrap(fit, 5).draws, list(refits(fit, 5, 0)), 1e-8)


@pytest.mark.parametrize(
    "model",
    [
        lambda data: lr.glm("I(y > 1) ~ x", data, family="binomial"),
        lambda data: lr.iv("y ~ [x ~ z]", data),
        lambda data: lr.ols("y ~ x | g", data),
    ],
)
def test_pairs_refit_any_model(model):
    picks = np.random.default_rng(0).integers(len(DATA), size=(5, len(DATA)))
    expected = [model(DATA.iloc[rows]).coef for rows in picks]
    close(lr.bootstrap(model(DATA), 5).draws, expected, 1e-7)


@pytest.mark.parametrize("clusters", [5, 10])
def test_wild_intervals_cover_with_few_clusters(clusters):
    rng, g = np.random.default_rng(0), np.arange(10 * clusters) // 10
    covered = []
    for seed in range(200):
        x, y = rng.normal(size=(2, clusters))[:, g] + rng.normal(size=(2, len(g)))
        boot = lr.bootstrap(lr.ols(x, y, cov=lr.Cluster(g)), 199, "wild", seed)
        covered.append(boot.conf_int().loc["x1"].prod() < 0)
    assert 0.9 <= np.mean(covered) < 0.99


@pytest.mark.filterwarnings("ignore:Standard errors that are")
@pytest.mark.parametrize("kind", ["pairs", "wild"])
@pytest.mark.parametrize("cov", ["classical", "HC3", lr.Cluster("firm")])
def test_a_coefficient_that_rests_on_one_row_or_cluster_is_nan(cov, kind):
    alone = DATA.firm == 0 if isinstance(cov, lr.Cluster) else DATA.index == DATA.index[0]
    fit = lr.ols("y ~ x + alone", DATA.assign(alone=1.0 * alone), cov=cov)
    with pytest.warns(UserWarning, match="'alone' is NaN in 50 of 50"):
        boot = lr.bootstrap(fit, 50, kind)
    assert boot.conf_int().isna().any(axis=1).tolist() == [False, False, True]


@pytest.mark.parametrize("rare", ["_first", "last"])
def test_a_lost_level_costs_only_the_coefficients_that_need_it(rare):
    data = DATA.assign(g=[rare, rare, *DATA.g[2:]])
    fit = lr.ols("y ~ x + g", data, "w")
    with pytest.warns(UserWarning, match=r"NaN in \d+ of 100 draws"):
        boot = lr.bootstrap(fit, 100)
    np.testing.assert_allclose(boot.draws, list(refits(fit, 100, 0)), atol=1e-9)
    assert boot.draws["x"].notna().all()
    assert np.isfinite(boot.conf_int()).all(axis=None)


def test_a_slope_survives_fixed_effects_for_the_resampled_clusters():
    with pytest.warns(UserWarning, match="no information"):
        fit = lr.ols("y ~ x + C(firm)", DATA, "w", lr.Cluster("firm"))
    with pytest.warns(UserWarning, match="NaN in"):
        draws = lr.bootstrap(fit, 30).draws
    close(draws["x"], np.array(list(refits(fit, 30, 0)))[:, 1], 1e-8)


@pytest.mark.parametrize(
    ("kind", "cov", "limit"),
    [
        ("residual", "classical", "classical"),
        ("wild", "classical", "HC2"),
        ("wild", "HC1", "HC2"),
        ("wild", lr.Cluster("firm"), lr.Cluster("firm", kind="CR3")),
    ],
)
@pytest.mark.parametrize("formula", ["y ~ x", "y ~ 0 + x + z"])
def test_many_draws_reach_the_matching_standard_errors(formula, kind, cov, limit):
    data = sample(15)  # few rows, so that a wrong degree of freedom shows
    boot = lr.bootstrap(lr.ols(formula, data, "w", cov), 100_000, kind)
    fit = lr.ols(formula, data, "w", limit)
    shrinkage = 4 / 5 if isinstance(cov, lr.Cluster) else 1  # the jackknife's (G - 1) / G
    close(boot.se * shrinkage**0.5, fit.se, 0.01)
    assert (abs(boot.draws.mean() - fit.coef) < 0.015 * fit.se).all()


def test_wild_weights_keep_the_dependence_that_hac_allows_for():
    rng = np.random.default_rng(0)
    fit = lr.ols(*rng.normal(size=(2, 500)).cumsum(axis=1), cov=lr.HAC(4))
    close(lr.bootstrap(fit, 5000, "wild").se, fit.se, 0.03)


def test_pairs_and_wild_cover_under_unequal_variances_and_residual_does_not():
    rng = np.random.default_rng(0)
    fits = [lr.ols(x, x * e) for x, e in rng.normal(size=(300, 2, 200))]
    coverage = {}
    for kind in ("pairs", "wild", "residual"):
        slopes = [lr.bootstrap(fit, 300, kind, i).draws["x1"] for i, fit in enumerate(fits)]
        lower, upper = np.quantile(slopes, [0.025, 0.975], axis=1)
        coverage[kind] = np.mean((lower < 0) & (upper > 0))
    assert 0.9 < coverage["pairs"] < 0.99 and 0.9 < coverage["wild"] < 0.99
    assert coverage["residual"] < 0.83


@pytest.mark.parametrize("kind", ["pairs", "residual", "wild"])
def test_the_seed_decides_the_draws_and_edits_do_not_reach_them(kind):
    fit = lr.ols("y ~ x", DATA)
    boot = lr.bootstrap(fit, 20, kind, seed=1)
    edited = boot.draws
    edited.iloc[:] = 0.0
    assert boot.draws.equals(lr.bootstrap(fit, 20, kind, seed=1).draws)
    assert not boot.draws.equals(lr.bootstrap(fit, 20, kind, seed=2).draws)
    assert f"{kind.title()} bootstrap: 20 draws" in repr(boot)


@pytest.mark.parametrize("kind", ["pairs", "residual", "wild"])
def test_memory_does_not_grow_with_rows_times_draws(kind):
    fit = lr.ols(*np.random.default_rng(0).normal(size=(2, 10_000)))
    tracemalloc.start()
    lr.bootstrap(fit, 500, kind)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10_000 * 500 * 8 / 4


def test_only_a_long_job_shows_progress(capsys, monkeypatch):
    fit = lr.ols("y ~ x", DATA)
    lr.bootstrap(fit, 100_000)
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(resampling, "LONG_JOB", 0)
    lr.bootstrap(fit, 100_000)
    progress = capsys.readouterr().err
    assert progress.count("\r") > 1 and progress.endswith("100%\n")


@pytest.mark.parametrize(
    ("cov", "options", "message"),
    [
        ("classical", {"kind": "pair"}, "'pairs'"),
        ("classical", {"draws": 1}, "at least 2"),
        ("classical", {"draws": 10**9}, "limit"),
        ("classical", {"seed": -1}, "seed"),
        (lr.Cluster("firm"), {"kind": "residual"}, "wild"),
        (lr.HAC(2), {}, "wild"),
        (lr.Cluster("g"), {"kind": "wild"}, "fewer than 5 clusters"),
        (lr.Cluster("firm", "year"), {}, "two crossed groupings"),
    ],
)
def test_bootstrap_refuses(cov, options, message):
    with pytest.raises(lr.DataError, match=message):
        lr.bootstrap(lr.ols("y ~ x", sample(), cov=cov), **options)


def test_small_absorbed_levels_are_resampled_whole():
    x, noise = np.random.default_rng(0).normal(size=(2, 200))
    data = {"x": x, "y": x + noise, "pair": np.arange(200) // 2}
    with pytest.raises(lr.DataError, match="whole levels"):
        lr.bootstrap(lr.ols("y ~ x | pair", data))
    with pytest.raises(lr.DataError, match="whole levels"):
        lr.bootstrap(lr.ols("y ~ x | pair", data, cov=lr.Cluster(np.arange(200) % 30)))
    fit = lr.ols("y ~ x | pair", data, cov=lr.Cluster("pair"))
    assert lr.bootstrap(fit, 200).se["x"] == pytest.approx(fit.se["x"], rel=0.15)


@pytest.mark.filterwarnings("ignore:Standard errors that are", "ignore:.* is NaN in")
@pytest.mark.parametrize("terms", ["[x ~ z] + C(firm)", "x + C(firm) | g"])
def test_a_slope_of_any_model_survives_dummies_for_the_resampled_clusters(terms):
    model, data = lr.iv if "~" in terms else lr.ols, sample(300).assign(firm=lambda d: d.firm % 15)
    fit = model(f"y ~ {terms}", data, cov=lr.Cluster("firm"))
    picks = np.random.default_rng(0).integers(15, size=(10, 15))
    resamples = [data.set_index("firm").loc[each].reset_index() for each in picks]
    expected = [model(f"y ~ {terms}", resample).coef["x"] for resample in resamples]
    close(lr.bootstrap(fit, 10).draws["x"], expected, 1e-7)


def test_a_few_surviving_draws_give_no_interval():
    # Each level has one success and one failure, and a resample with only one is separated.
    data = {"g": [*"aabbccdd"], "y": [0, 1] * 4}
    with pytest.warns(UserWarning, match="needs half"):
        boot = lr.bootstrap(lr.glm("y ~ g", data, family="binomial"), 100)
    assert boot.conf_int().isna().all(axis=None)


def test_a_panel_of_a_few_periods_is_too_few_clusters():
    data = DATA.set_axis((np.arange(45) % 3).astype("datetime64[D]"))
    with pytest.raises(lr.DataError, match="fewer than 5 clusters or periods"):
        lr.bootstrap(lr.ols("y ~ x", data, cov=lr.HAC(1)), kind="wild")


def test_a_few_firms_are_resampled_with_year_effects():
    x, y = np.random.default_rng(0).normal(size=(2, 240))
    data = {"x": x, "y": y, "firm": np.arange(240) // 30, "year": np.arange(240) % 30}
    fit = lr.ols("y ~ x | firm + year", data, cov=lr.Cluster("firm"))
    assert lr.bootstrap(fit, 200).se["x"] == pytest.approx(fit.se["x"], rel=0.25)
