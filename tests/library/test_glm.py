"""Generalised linear models: against statsmodels and R, and data that have no estimate."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import optimize, special

import linreg_lib as lr
from linreg_lib.models.irls import irls
from tests.library.inference_cases import close, matrix, options, sample

MODELS = {
    "logit": ("event", "binomial", sm.families.Binomial()),
    "probit": ("event", "binomial", sm.families.Binomial(sm.families.links.Probit())),
    "log": ("count", "poisson", sm.families.Poisson()),
}


def outcomes(n=240, seed=0):
    data, rng = sample(n, seed), np.random.default_rng(seed + 1)
    years, eta = rng.uniform(1, 3, n), 0.3 * data.y - 0.5
    event, count = rng.random(n) < special.expit(eta), rng.poisson(years * np.exp(eta))
    return data.assign(event=event * 1, count=count, years=years)


DATA, DOCTORS = outcomes(), lr.datasets.load("doctors")


@pytest.mark.parametrize("link", MODELS)
@pytest.mark.parametrize("weights", [None, "w"])
@pytest.mark.parametrize("right", ["x", "g * x + z", "0 + x + z", "x + offset(log(years))"])
def test_agrees_with_statsmodels(link, weights, right):
    y, family, their_family = MODELS[link]
    fit = lr.glm(f"{y} ~ {right}", DATA, family=family, link=link, weights=weights)
    offset = np.log(DATA.years) * ("offset" in right)
    w = DATA[weights] if weights else None
    model = sm.GLM(DATA[y], matrix(fit), their_family, offset=offset, var_weights=w)
    theirs = model.fit(tol=1e-13, tol_criterion="params")
    for ours, name in [
        (fit.coef, "params"),
        (fit.se, "bse"),
        (fit.fitted, "mu"),
        (fit.resid, "resid_response"),
        (fit.pearson_resid, "resid_pearson"),
        (fit.deviance_resid, "resid_deviance"),
        (fit.deviance, "deviance"),
        (fit.p, "pvalues"),
    ]:
        np.testing.assert_allclose(ours, getattr(theirs, name), rtol=1e-6, atol=1e-8)
    close([fit.loglik, fit.aic, fit.bic], [theirs.llf, theirs.aic, theirs.bic_llf])
    if fit.design.intercept:
        close(fit.null_deviance, theirs.null_deviance, 1e-8)
    band = theirs.get_prediction(matrix(fit), offset=offset.to_numpy())
    close(fit.predict(DATA), band.predicted_mean, 1e-7)
    close(fit.interval(DATA, "mean", 0.9)[["lower", "upper"]], band.conf_int(alpha=0.1), 1e-6)


@pytest.mark.parametrize("link", ["logit", "log"])
@pytest.mark.parametrize("cov", ["HC0", lr.Cluster("firm"), lr.HAC(3)], ids=str)
def test_robust_errors_agree_with_statsmodels(link, cov):
    y, family, their_family = MODELS[link]
    fit = lr.glm(DATA[["x", "z"]], DATA[y], family=family, cov=_with_labels(cov))
    theirs = sm.GLM(DATA[y], matrix(fit), their_family).fit(tol=1e-13, **options(cov, DATA))
    close(fit.cov, theirs.cov_params(), 1e-6)
    close(fit.conf_int(), theirs.conf_int(), 1e-6)
    close(fit.f_test.p, theirs.wald_test(np.eye(3)[1:], scalar=True).pvalue, 1e-5)


def _with_labels(cov):
    return lr.Cluster(DATA.firm) if isinstance(cov, lr.Cluster) else cov


def test_grouped_probit_agrees_with_r():
    # R 4.5.3: glm(deaths/person_years ~ smoker + age, binomial("probit"), weights = person_years);
    # sandwich 3.1.3: sandwich() and vcovHC().
    def fit(cov="classical"):
        formula, trials = "I(deaths / person_years) ~ smoker + age", "person_years"
        return lr.glm(formula, DOCTORS, family="binomial", link="probit", weights=trials, cov=cov)

    ours = fit()
    close(ours.coef, [-4.5024245127, 0.15240336269, 0.030496958024], 1e-8)
    close(ours.se, [0.073809766196, 0.037747146356, 0.0010611006919], 1e-7)
    close([ours.deviance, ours.null_deviance], [44.518156873, 939.70780638], 1e-9)
    close([ours.loglik, ours.aic], [-49.75160997, 105.50321994], 1e-9)
    close(fit("HC0").se, [0.18042177704, 0.058055356157, 0.0027188515507], 1e-7)
    close(fit("HC3").se, [0.31737592512, 0.083226799871, 0.00497505244], 1e-7)


def test_quasi_poisson_agrees_with_r():
    # R 4.5.3: glm(deaths ~ smoker + age + offset(log(person_years)), quasipoisson).
    formula = "deaths ~ smoker + age + offset(log(person_years))"
    fit = lr.glm(formula, DOCTORS, family="quasipoisson")
    close(fit.se, [0.62267561562, 0.3182716485, 0.008623649959], 1e-7)
    close(fit.p, [5.8205788194e-07, 0.24239301342, 2.6278352185e-05], 1e-6)
    close([fit.deviance, fit.null_deviance], [69.182080383, 935.06733087], 1e-9)
    close(fit.dispersion, 8.8153209634, 1e-7)
    assert np.isnan(fit.aic)


def test_grouped_data_are_their_trials():
    groups = DATA.groupby("g", as_index=False).event.agg(["mean", "size"])
    grouped = lr.glm("mean ~ g", groups, family="binomial", weights="size")
    close(grouped.conf_int(), lr.glm("event ~ g", DATA, family="binomial").conf_int(), 1e-7)
    assert grouped.df_resid == 0 and grouped.deviance < 1e-10


@pytest.mark.parametrize("link", MODELS)
def test_units_and_offsets_do_not_matter(link):
    y, family, _ = MODELS[link]
    data = DATA.assign(x=(DATA.x * 64).round())
    base = lr.glm(f"{y} ~ x + z", data, family=family, link=link)
    moved = data.assign(x=1.7e9 + 60 * data.x, z=1e-90 * data.z)
    close(lr.glm(f"{y} ~ x + z", moved, family=family, link=link).t[1:], base.t[1:], 1e-6)


@pytest.mark.parametrize("link", MODELS)
@pytest.mark.parametrize("x", [-1e5, -9_999_999_999, -1e14])
def test_a_far_row_that_is_predicted_perfectly_is_not_separation(link, x):
    y, family, _ = MODELS[link]
    far = pd.concat([DATA, DATA[:1].assign(x=x, event=0, count=0)])
    with_it, without = (lr.glm(f"{y} ~ x + z", d, family=family, link=link) for d in (far, DATA))
    close(with_it.t, without.t, 1e-6)
    with pytest.raises(lr.DataError, match="Separation: 'x' can"):
        lr.glm("I(x > 0) ~ x + z", far, family="binomial")


@pytest.mark.parametrize("link", ["logit", "probit"])
@pytest.mark.parametrize("far", [10, 60])
def test_a_far_row_on_the_wrong_side_pulls_with_all_its_weight(link, far):
    rng = np.random.default_rng(0)
    x = np.r_[far, rng.normal(size=20_000)]
    y = np.r_[False, rng.normal(size=20_000) < x[1:]]
    fit = lr.glm(x, y, family="binomial", link=link, cov="HC0")
    log_chance = special.log_expit if link == "logit" else special.log_ndtr

    def loss(b):
        return -log_chance((b[0] + b[1] * x) * (2 * y - 1)).sum()

    best = optimize.minimize(loss, [0, 1], method="Nelder-Mead", options={"xatol": 1e-8})
    np.testing.assert_allclose([*fit.coef, fit.loglik], [*best.x, -best.fun], atol=1e-6)
    assert fit.se.notna().all()


def is_separated(X, y):
    """Whether some direction raises the fit of some row and lowers that of none."""
    A = np.c_[np.ones(len(y)), X] * (2 * y - 1)[:, None]
    return optimize.linprog(-A.sum(axis=0), -A, np.zeros(len(y)), bounds=(-1, 1)).fun < -1e-7


@pytest.mark.parametrize("link", ["logit", "probit"])
def test_separation_is_refused_just_when_a_linear_program_finds_it(link):
    rng, verdicts = np.random.default_rng(0), []
    for trial in range(120):
        X = rng.normal(size=(20, 3)).round(0 if trial % 2 else 6)
        y = (X @ [2, 1, 0] + rng.logistic(size=20) * 0.7 > 0) * 1.0
        verdicts.append(is_separated(X, y))
        if verdicts[-1]:
            with pytest.raises(lr.DataError, match="Separation"):
                lr.glm(X, y, family="binomial", link=link)
        else:
            assert np.isfinite(lr.glm(X, y, family="binomial", link=link).se).all()
    assert 30 < sum(verdicts) < 90


@pytest.mark.parametrize(
    ("formula", "settings", "message"),
    [
        ("I(x > 0) ~ z + x + g", {}, "Separation: 'x' can"),
        ("I(x > z) ~ z + x + g", {}, "Separation: '[xz]', '[xz]' can"),
        ("I(event * (g != 'b')) ~ x + g", {}, r"Separation: 'g\[T.b\]' can .* in 80 of the 240"),
        ("I(count * (g != 'c')) ~ x + g", {"family": "poisson"}, r"Separation: 'g\[T.c\]' can"),
        ("count ~ x", {}, "in row .* needs 0 or 1"),
        ("y ~ x", {"family": "quasipoisson"}, "needs a count"),
        ("years ~ x", {"family": "poisson"}, "fractions.*HC0"),
        ("years ~ x", {"family": "poisson", "weights": "w"}, "fractions.*HC0"),
        ("I(years / 3) ~ x", {"weights": "w"}, "fractions.*HC0"),
        ("I(0 * event) ~ x", {}, "0 in every row"),
        ("g ~ x", {}, "=="),
        ("event ~ x + I(2 * x)", {}, "linearly dependent"),
        ("event ~ x | firm", {}, r"\|"),
        ("event ~ x", {"family": "gamma"}, "'binomial'"),
        ("count ~ x", {"family": "poisson", "link": "logit"}, "'log'"),
    ],
)
def test_what_has_no_estimate_is_refused(formula, settings, message):
    with pytest.raises(lr.DataError, match=message):
        lr.glm(formula, DATA, **{"family": "binomial", **settings})


def test_an_unfinished_fit_is_refused(monkeypatch):
    monkeypatch.setitem(irls.__globals__, "MAX_ITERATIONS", 2)
    with pytest.raises(lr.DataError, match="did not converge"):
        lr.glm("event ~ x", DATA, family="binomial")


def test_a_prediction_interval_is_refused():
    with pytest.raises(lr.DataError, match='kind="mean"'):
        lr.glm("event ~ x", DATA, family="binomial").interval(DATA)


def test_intervals_cover_and_robust_ones_survive_overdispersion():
    rng, covered = np.random.default_rng(0), []
    for _ in range(400):
        x = rng.normal(size=300)
        event = rng.random(300) < special.expit(x / 2)
        count = rng.poisson(np.exp(x / 2) * rng.gamma(1, size=300))
        fits = [lr.glm(x, event, family="binomial")]
        fits += [lr.glm(x, count, family="poisson", cov=cov) for cov in ("HC3", "classical")]
        covered.append([abs(f.coef["x1"] - 0.5) < 1.96 * f.se["x1"] for f in fits])
    logistic, robust, naive = np.mean(covered, axis=0)
    assert 0.92 < logistic < 0.98 and 0.91 < robust < 0.98 and naive < 0.85


def test_fractional_binomial_weights_are_queried():
    with pytest.warns(UserWarning, match="Survey weights"):
        lr.glm("event ~ x", DATA, family="binomial", weights="w")
    assert not lr.glm("event ~ x", DATA, family="binomial", weights="w", cov="HC0").caveats


def test_rates_have_no_poisson_likelihood():
    fit = lr.glm("I(count / years) ~ x", DATA, family="poisson", weights="years", cov="HC0")
    assert np.isnan(fit.aic) and "AIC" not in str(fit.summary())


def test_reports_name_the_offset():
    plain, rate = (
        lr.glm(f"count ~ x{offset}", DATA, family="poisson")
        for offset in ("", " + offset(log(years))")
    )
    assert "Offset: log(years)." in str(rate.summary()) and "Offset" not in str(plain.summary())
    assert "Offset in B: log(years)." in str(lr.table({"A": plain, "B": rate}))


def test_cross_validation_asks_for_the_family():
    with pytest.raises(lr.DataError, match="partial"):
        lr.cross_validate(lr.glm, "event ~ x", DATA)


@pytest.mark.parametrize("link", ["logit", "probit"])
@pytest.mark.parametrize("weight", [1e-6, 40_000, 1e9])
def test_the_size_of_survey_weights_changes_nothing(link, weight):
    people = lr.datasets.load("nhanes").dropna()
    options = {"family": "binomial", "link": link, "cov": "HC0"}
    fit, plain = (
        lr.glm("I(weight > 120) ~ age + height", people, weights=w, **options)
        for w in (np.full(len(people), weight), None)
    )
    np.testing.assert_allclose([fit.coef, fit.se], [plain.coef, plain.se], rtol=1e-6)


@pytest.mark.parametrize("per", [1, 1000])
def test_a_rate_is_not_a_count(per):
    formula, doctors = f"I({per} * deaths / person_years) ~ smoker", lr.datasets.load("doctors")
    with pytest.raises(lr.DataError, match="needs a count.*offset"):
        lr.glm(formula, doctors, family="poisson", weights="person_years")
