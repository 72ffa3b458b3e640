"""Two-stage least squares: against R and statsmodels, its identities, and weak instruments."""

import numpy as np
import pandas as pd
import pytest
from statsmodels.sandbox.regression.gmm import IV2SLS

import linreg_lib as lr
from tests.library.inference_cases import COVARIANCES, close, matrix, sample

WOMEN = lr.datasets.load("mroz").query("works == 1")
WAGE = "log(wage) ~ experience + [education ~ mother_education + father_education]"


def instrumented(strength=1.0, seed=0, n=120):
    data = sample(n, seed)
    a, b, c, u = np.random.default_rng(seed + 1).normal(size=(4, n))
    d = strength * (a + b / 2) + data.z + u
    return data.assign(a=a, b=b, c=c, d=d, x=data.x + c, y=data.y + d + 2 * u)


DATA = instrumented()


def test_agrees_with_ivreg():
    # ivreg 0.6.6: summary(ivreg(log(wage) ~ experience + education | experience + both parents)).
    fit = lr.iv(WAGE, WOMEN)
    tests = fit.first_stage["education"], fit.hausman, fit.sargan
    close(fit.coef, [0.14784130147, 0.015487655526, 0.066389253791], 1e-9)
    close(fit.se, [0.4022148834, 0.0040643661255, 0.031251851157], 1e-9)
    close([fit.r2, fit.sigma], [0.12981240119, 0.67621223462], 1e-9)
    close([test.statistic for test in tests], [56.34664671, 2.4683552736, 0.38385155808], 1e-9)
    close([test.p for test in tests[1:]], [0.11690532714, 0.53554912161], 1e-9)
    assert [test.df for test in tests] == [(2, 424), (1, 424), 1] and not fit.weak


# estimatr 1.0.6: iv_robust(..., se_type = , diagnostics = TRUE).
@pytest.mark.parametrize(
    ("cov", "theirs"),
    [
        ("HC0", [0.42771647435, 0.0041214555708, 0.033464734234]),
        ("HC1", [0.42922340729, 0.0041359763048, 0.033582637362]),
        ("HC2", [0.43018528165, 0.004144232684, 0.033660546309]),
        ("HC3", [0.4326761698, 0.0041672097211, 0.033858090688]),
        (lr.Cluster("age"), [0.45128913329, 0.0040253168381, 0.035587646362]),
        (lr.Cluster("age", kind="CR2"), [0.45294716601, 0.0040402848726, 0.035746283688]),
    ],
)
def test_robust_errors_agree_with_estimatr(cov, theirs):
    close(lr.iv(WAGE, WOMEN, cov=cov).se, theirs, 1e-9)


def test_robust_tests_agree_with_estimatr():
    fit = lr.iv(WAGE, WOMEN, cov="HC0")
    ours = [test.statistic for test in (fit.first_stage["education"], fit.hausman, fit.sargan)]
    close(ours, [50.81014965, 2.2340281289, 0.44724056113], 1e-9)


def test_absorbed_effects_agree_with_fixest():
    # fixest 0.14.2: feols(log(packs) ~ log(income) | state + year | log(price) ~ ..., ~state).
    formula = "log(packs) ~ log(income) + [log(price) ~ sales_tax + excise_tax] | state + year"
    fit = lr.iv(formula, lr.datasets.load("cigarettes"), cov=lr.Cluster("state"))
    close([*fit.coef, *fit.se], [0.46202961962, -1.2024036611, 0.30758274337, 0.19582430497], 1e-8)


@pytest.mark.parametrize("weights", [None, "w"])
@pytest.mark.parametrize("right", ["[d ~ a]", "g + z + [d + x ~ a + b + c]", "0 + z + [d ~ a * b]"])
def test_agrees_with_statsmodels(right, weights):
    fit = lr.iv(f"y ~ {right}", DATA, weights)
    root, X = np.sqrt(DATA[["w"]].to_numpy()) if weights else np.ones((120, 1)), matrix(fit)
    Z = np.c_[np.delete(X, fit.design.endogenous, axis=1), fit.design.instruments]
    theirs = IV2SLS(root[:, 0] * DATA.y.to_numpy(), root * X, root * Z).fit()
    close(fit.conf_int(), theirs.conf_int())
    close(fit.predict(DATA.drop(columns=["a", "b", "c"])), X @ theirs.params)
    close(fit.resid, DATA.y - X @ theirs.params)


@pytest.mark.parametrize("cov", COVARIANCES.values(), ids=COVARIANCES)
def test_its_own_instrument_gives_least_squares(cov):
    fit = lr.iv("y ~ z + [d ~ copy]", DATA.assign(copy=DATA.d), "w", cov)
    plain = lr.ols("y ~ z + d", DATA, "w", cov)
    close(fit.conf_int(), plain.conf_int())
    assert fit.first_stage["d"].p == 0 and np.isnan([fit.hausman.p, fit.sargan.p]).all()


@pytest.mark.parametrize("cov", ["classical", "HC1"])
def test_absorbed_effects_equal_dummies(cov):
    fit = lr.iv("y ~ z + [d ~ a + b] + offset(c) | g + year", DATA, "w", cov)
    full = lr.iv("I(y - c) ~ z + g + C(year) + [d ~ a + b]", DATA, "w", cov)
    close(fit.conf_int(), full.conf_int().loc[["z", "d"]], 1e-8)
    ours, theirs = (
        [f.first_stage["d"].statistic, f.hausman.p, *f.anderson_rubin().intervals[0]]
        for f in (fit, full)
    )
    close(ours, theirs, 1e-8)
    rows_left = 1 if fit.robust else 1 - (full.k - fit.k) / fit.n  # the n of Sargan's n R**2
    close(fit.sargan.statistic, rows_left * full.sargan.statistic, 1e-8)


@pytest.mark.parametrize(
    "cov", [*COVARIANCES.values(), lr.Cluster("firm", kind="CR2")], ids=[*COVARIANCES, "CR2"]
)
def test_the_anderson_rubin_set_inverts_its_test(cov):
    shapes = set()
    for strength, seed in [(1, 0), (0.2, 1), (0.1, 2), (0, 3), (0, 4), (0.1, 5)]:
        data = instrumented(strength, seed)
        found = lr.iv("y ~ z + [d ~ a + b]", data, "w", cov).anderson_rubin(0.8)
        ends = np.ravel(found.intervals)

        def p(value, data=data):
            return lr.wald(lr.ols(f"I(y - {value} * d) ~ z + a + b", data, "w", cov), "a, b").p

        assert [p(end) for end in ends[np.isfinite(ends)]] == pytest.approx(
            [0.2] * np.isfinite(ends).sum()
        )
        assert all((value in found) == (p(value) > 0.2) for value in (-1e4, -3, 1, 2.5, 9))
        shapes.add(bool(np.isfinite(ends).all()))
    assert shapes == {True, False}


def test_anderson_rubin_covers_where_the_usual_interval_fails():
    rng, covered = np.random.default_rng(0), []
    for _ in range(250):
        a, b, c, u, v = rng.normal(size=(5, 100))
        data = pd.DataFrame({"a": a, "b": b, "c": c, "weak": a / 20 + u, "strong": a + u})
        data["y"] = u + v / 4
        weak, strong = (lr.iv(f"y ~ [{x} ~ a + b + c]", data) for x in ("weak", "strong"))
        assert weak.weak and not strong.weak
        usual = [weak.p["weak"], strong.p["strong"], strong.sargan.p]
        covered.append([0 in weak.anderson_rubin(), *np.greater(usual, 0.05)])
    robust, usual, *sound = np.mean(covered, axis=0)
    assert all(0.91 < share < 0.99 for share in [robust, *sound]) and usual < 0.6


def test_a_treatment_in_one_cluster_has_no_standard_error():
    data = DATA.assign(d=DATA.d * (DATA.year == 3))
    with pytest.warns(UserWarning, match="no information about 'd'"):
        fit = lr.iv("y ~ z + [d ~ a]", data, cov=lr.Cluster("year"))
    assert fit.se.isna().tolist() == [False, False, True]


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("y ~ d", "needs instruments"),
        ("y ~ [d + x ~ a]", "Too few instruments: 'a' cannot identify 'd', 'x'"),
        ("y ~ [d ~ unrelated]", "Too few instruments"),
        ("y ~ z + [d ~ I(2 * z)]", "linearly dependent"),
        ("y ~ z + [I(2 * z) ~ a]", "linearly dependent"),
        ("y ~ [d ~ I(year**2)] | year", "absorb"),
    ],
)
def test_refusals(formula, message):
    data = DATA.assign(unrelated=lr.ols("a ~ d", DATA).resid)
    with pytest.raises(lr.DataError, match=message):
        lr.iv(formula, data)


def test_anderson_rubin_refuses_two_endogenous_columns():
    with pytest.raises(lr.DataError, match="just one endogenous"):
        lr.iv("y ~ [d + x ~ a + c]", DATA).anderson_rubin()


def test_instruments_that_cannot_tell_two_columns_apart_are_weak():
    data = instrumented(n=400).eval("twin = d + c").eval("other = d + c + 2 * b")
    alike, apart = (lr.iv(f"y ~ z + [d + {x} ~ a + b]", data) for x in ("twin", "other"))
    assert min(test.statistic for test in alike.first_stage.values()) > 50
    assert alike.weak and not apart.weak
    assert "a conditional F is below 10" in str(alike.summary())


def test_a_dot_cannot_stand_for_the_controls():
    table = pd.DataFrame(np.random.default_rng(0).uniform(1, 2, (20, 4)), columns=list("yxzw"))
    with pytest.raises(lr.DataError, match="Name the controls"):
        lr.iv("y ~ . + [log(x) ~ z]", table)


def test_a_dot_may_stand_for_the_columns_outside_the_brackets():
    table = pd.DataFrame(np.random.default_rng(0).uniform(1, 2, (20, 4)), columns=list("yxzw"))
    fits = [lr.iv(f"y ~ {controls} + [x ~ z]", table) for controls in (". - x - z", "w")]
    assert fits[0].coef.equals(fits[1].coef)


@pytest.mark.filterwarnings("ignore:Two-way")
@pytest.mark.parametrize("seed", [1, 2, 12])
def test_the_anderson_rubin_set_inverts_the_joint_test_under_two_groupings(seed):
    z1, z2, z3, v, e = np.random.default_rng(seed).normal(size=(5, 400))
    x, cov = 0.3 * (z1 + z2) + v, lr.Cluster(*np.divmod(np.arange(400), 20))
    data = {"z1": z1, "z2": z2, "z3": z3, "x": x, "y": x + v / 2 + e}
    ends = np.ravel(lr.iv("y ~ [x ~ z1 + z2 + z3]", data, cov=cov).anderson_rubin().intervals)
    fits = [lr.ols(f"I(y - {b} * x) ~ z1 + z2 + z3", data, cov=cov) for b in ends]
    exact = [fit.f_test.p for fit in fits if not fit.covariance.repaired]
    assert ends[0] < 1 < ends[1] and exact and exact == pytest.approx([0.05] * len(exact))


def pairs():
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(400, 4)), columns=[*"zwue"])
    x = data.z + data.w + data.u
    return data.assign(pair=np.arange(400) // 2, x=x, y=x + data.u + data.e)


def test_sargans_test_with_absorbed_pairs_is_that_of_their_differences():
    within = lr.iv("y ~ [x ~ z + w] | pair", pairs())
    differenced = lr.iv("y ~ 0 + [x ~ z + w]", pairs().groupby("pair").diff().dropna())
    assert within.sargan.statistic == pytest.approx(differenced.sargan.statistic)


@pytest.mark.parametrize("unit", [1e-18, 1e16])
def test_the_anderson_rubin_set_ignores_the_unit_of_the_weights(unit):
    w = np.linspace(1, 3, 400)
    sets = (lr.iv("y ~ [x ~ z]", pairs(), weights=v).anderson_rubin() for v in (w, unit * w))
    np.testing.assert_allclose(*(found.intervals for found in sets))


@pytest.mark.filterwarnings("ignore")
def test_instruments_that_cannot_be_tested_are_not_called_weak():
    data = pairs().assign(judge=lambda d: np.append(99, d.z[1:] > 0))
    text = str(lr.iv("y ~ [x ~ C(judge)]", data, cov="HC1").summary())
    assert "cannot test the instruments" in text and "below 10" not in text
