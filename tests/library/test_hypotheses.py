"""wald, compare and anova."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

import linreg_lib as lr
from tests.library.inference_cases import COVARIANCES, close, eight_rows, matrix, peer_fit, sample

DATA = sample()
FULL = "y ~ x + z + g + x:z"  # Intercept, x, z, g[T.b], g[T.c], x:z
FIT = lr.ols(FULL, DATA)
one, x, z, b, c, xz = np.eye(6)


def agree(ours, theirs):
    close(ours.statistic, theirs.fvalue)
    close(ours.p, theirs.pvalue)
    assert ours.df == (theirs.df_num, theirs.df_denom)


@pytest.mark.parametrize(
    ("text", "R", "r"),
    [
        ("x = -3", [x], [-3]),
        ("x:z = 0", [xz], [0]),
        ("z : x", [xz], [0]),
        ("2*x - z = 1", [2 * x - z], [1]),
        ("x = z", [x - z], [0]),
        ("x == z == .5", [x, z], [0.5, 0.5]),
        ("-(x + z*3)/2 + 1e-1 = --Intercept - 4", [-x / 2 - 1.5 * z - one], [-4.1]),
        ("g[T.b] = `g[T.c]`, x = 1", [b - c, x], [0, 1]),
        ("g = 0", [b, c], [0, 0]),
        ("g, x:z", [b, c, xz], [0, 0, 0]),
        ("x = z, z = x:z, x = x:z", [x - z, z - xz], [0, 0]),
    ],
)
@pytest.mark.parametrize("cov", COVARIANCES.values(), ids=COVARIANCES)
def test_wald_agrees_with_statsmodels(text, R, r, cov):
    fit = lr.ols(FULL, DATA, "w", cov)
    result = lr.wald(fit, text)
    agree(result, peer_fit(matrix(fit), DATA, "w", cov).f_test((np.array(R), np.array(r))))
    assert fit.cov_name in repr(result)


def test_wald_reads_awkward_names():
    names = ["a", "b", "a-b", "a b", "ab", "2020", "price ($), net", "(old) size", "2nd", "x=1"]
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(40, len(names))), columns=names)
    y = rng.normal(size=40)
    for fit in (lr.ols(table, y), lr.ols("y ~ .", table.assign(y=y))):
        for name, t in zip(names, fit.t[1:], strict=True):
            close(lr.wald(fit, f"`{name}` = 0").statistic, t**2)
        for difference in "a - b = 0", "`a`-`b` = 0":
            close(lr.wald(fit, difference).statistic, lr.wald(fit, "a = b").statistic)
        for ambiguous in "a-b = 0", "a - 2020", "b + a-b = 1":
            with pytest.raises(lr.DataError, match="a name or arithmetic"):
                lr.wald(fit, ambiguous)


def test_wald_reads_every_name_that_a_formula_makes():
    data = DATA.assign(band=pd.cut(DATA.w, [0, 1, 2, 3]))
    fit = lr.ols("y ~ bs(x, df=4) + I(z**2) + log(w + 1) + band + C(g):z", data)
    for name, t in fit.t.items():
        close(lr.wald(fit, f"{name} = 0").statistic, t**2)
    assert lr.wald(fit, "bs(x,df=4) = 0, I(z**2) = 0, band = 0").df[0] == 7


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("X = 0", "'X' is not in the model"),
        ("g[T.a] = 0", r"nearest names are.*g\[T.b\]"),
        ("print('run') = 0", "not in the model"),
        ("x > 0", "not in the model"),
        ("x * z = 0", "not linear"),
        ("1 / x = 2", "not linear"),
        ("x / 0 = 1", "divides by zero"),
        ("x = x", "restricts no coefficient"),
        ("x = 0, x = 1", "contradict"),
        ("x =", "missing"),
        ("", "missing"),
        ("(x = 0", "bracket"),
        ("x) = 0", "bracket"),
        ("(" * 500 + "x", "nested"),
        ("g + g = 0", "two whole terms"),
        (np.eye(6), "one string"),
    ],
)
def test_wald_refuses_in_words(text, message):
    with pytest.raises(lr.DataError, match=message):
        lr.wald(FIT, text)


def combine(left, operator, right):
    (a, u), (b, v) = left, right
    return f"({a}) {operator} ({b})", u + v if operator == "+" else u - v


# A linear expression: its text, and its weights on the six coefficients and the constant.
NAMES = [*FIT.coef.index, "`x`", "z : x", "1"]
ATOMS = st.sampled_from(list(zip(NAMES, np.eye(7)[[0, 1, 2, 3, 4, 5, 1, 5, 6]], strict=True)))
NUMBERS = st.sampled_from([2, -4, 0.5, 1e1])
EXPRESSIONS = st.recursive(
    ATOMS,
    lambda inner: st.one_of(
        st.builds(combine, inner, st.sampled_from("+-"), inner),
        st.builds(lambda c, e: (f"{c}*({e[0]})", c * e[1]), NUMBERS, inner),
        st.builds(lambda c, e: (f"-({e[0]})/{c}", -e[1] / c), NUMBERS, inner),
    ),
    max_leaves=4,
)
SLIPS = st.tuples(st.integers(0, 40), st.sampled_from([*"xg+-*/()=,`: .", "1e400"]))


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(EXPRESSIONS, EXPRESSIONS, SLIPS)
def test_any_text_is_tested_or_refused(left, right, slip):
    text, row = f"{left[0]} = {right[0]}", left[1] - right[1]
    assume(np.abs(row[:-1]).max() > 1e-9)
    R, r = row[:-1], -row[-1]
    close(lr.wald(FIT, text).statistic, (R @ FIT.coef - r) ** 2 / (R @ FIT.cov @ R), 1e-8)
    at, key = slip
    mistyped = text[:at] + key + text[at:]
    try:
        assert 0 <= lr.wald(FIT, mistyped).p <= 1
    except lr.DataError as error:
        assert mistyped.strip() in str(error)


@pytest.mark.parametrize(
    ("formula", "text", "where"),
    [
        ("y ~ g * x", "x = 0", ", where g is 'a' ["),
        ("y ~ g * x * z", "x = 0", ", where g is 'a' and z is 0 ["),
        ("y ~ C(g, Sum) * x", "x = 0", ", where C(g, Sum) is averaged over ["),
        ("y ~ g * x", "g", ", where x is 0 ["),
        ("y ~ g * x", "g, g:x", " ["),
        ("y ~ g * x + z", "z = 0", " ["),
    ],
)
def test_a_test_inside_an_interaction_says_what_it_tests(formula, text, where):
    assert f"{text}{where}" in lr.wald(lr.ols(formula, DATA), text).name


@pytest.mark.parametrize("family", ["binomial", "poisson", "quasipoisson"])
def test_generalised_models_are_compared_by_their_deviances(family):
    data = DATA.assign(y=1 * (DATA.y > 1) if family == "binomial" else DATA.y.abs().round())
    kind = sm.families.Binomial() if family == "binomial" else sm.families.Poisson()
    a, b = (smf.glm(f, data, family=kind).fit(tol=1e-13) for f in ("y ~ x", FULL))
    test = lr.compare(*(lr.glm(f, data, family=family) for f in ("y ~ x", FULL)))
    if family == "quasipoisson":
        F = (a.deviance - b.deviance) / 4 / (b.pearson_chi2 / b.df_resid)
        close(test.p, stats.f.sf(F, 4, b.df_resid), 1e-7)
    else:
        close(test.p, stats.chi2.sf(2 * (b.llf - a.llf), 4), 1e-7)
    small, big = (lr.glm(f, data, family=family, cov="HC0") for f in ("y ~ x", FULL))
    close(lr.compare(small, big).p, lr.wald(big, "z, g, x:z").p, 1e-7)
    with pytest.raises(lr.DataError, match="different offsets"):
        lr.compare(lr.glm("y ~ x + offset(w)", data, family=family), big)


def test_clusterings_are_told_apart_by_their_members():
    def fit(formula, labels):
        return lr.ols(formula, DATA, cov=lr.Cluster(labels))

    firm = DATA.firm.to_numpy()
    assert lr.compare(fit("y ~ x", -firm), fit(FULL, firm)).df == (4, 29)
    with pytest.raises(lr.DataError, match="different standard errors"):
        lr.compare(fit("y ~ x", firm[::-1]), fit(FULL, firm))


@pytest.mark.parametrize("cov", COVARIANCES.values(), ids=COVARIANCES)
@pytest.mark.parametrize("weights", [None, "w"])
@pytest.mark.parametrize(
    ("small", "R"),
    [("y ~ x + z", [b, c, xz]), ("y ~ 0 + g + I(x + z)", [x - z, xz]), ("y ~ 1", np.eye(6)[1:])],
)
def test_compare_tests_the_restrictions_that_nest_the_models(small, R, weights, cov):
    small, big = (lr.ols(formula, DATA, weights, cov) for formula in (small, FULL))
    agree(lr.compare(small, big), peer_fit(matrix(big), DATA, weights, cov).f_test(np.array(R)))


def test_compare_is_the_fall_in_rss_whatever_the_order_of_rows_or_fits():
    small = lr.ols("y ~ x", DATA[::-1])
    close(lr.compare(FIT, small).statistic, (small.rss - FIT.rss) / 4 / FIT.sigma**2)


@pytest.mark.parametrize(
    ("small", "message"),
    [
        (lr.ols("y ~ x", DATA[3:]), "different rows"),
        (lr.ols("y ~ x", DATA.reset_index()), "different rows"),
        (lr.ols("I(2 * y) ~ x", DATA), "different responses"),
        (lr.ols("y ~ x", DATA, weights="w"), "different weights"),
        (lr.ols("y ~ x", DATA, cov="HC3"), "same cov"),
        (lr.ols("y ~ x + w", DATA), "not nested"),
        (lr.ols("y ~ g + z * x", DATA), "same model"),
        ("y ~ x", "result of lr.ols"),
    ],
)
def test_compare_refuses(small, message):
    with pytest.raises(lr.DataError, match=message):
        lr.compare(small, FIT)


@pytest.mark.parametrize("weights", [None, "w"])
@pytest.mark.parametrize("formula", ["y ~ g + x + z", "y ~ x * z", "y ~ g * x", "y ~ 0 + g + x"])
def test_anova_agrees_with_statsmodels(formula, weights):
    table = lr.anova(lr.ols(formula, DATA, weights))
    if weights:  # the definition: differences between successive weighted fits
        steps = ["y ~ 0" if "0" in formula else "y ~ 1"]
        for term in table.index[:-1]:
            steps.append(f"{steps[-1]} + {term}")
        rss = [
            DATA.w @ DATA.y**2 if step == "y ~ 0" else smf.wls(step, DATA, weights=DATA.w).fit().ssr
            for step in steps
        ]
        close(table["ss"], [*-np.diff(rss), rss[-1]])
    else:
        theirs = sm.stats.anova_lm(smf.ols(formula, DATA).fit())
        close(table[["df", "ss"]], theirs[["df", "sum_sq"]])
        np.testing.assert_allclose(table[["F", "p"]], theirs[["F", "PR(>F)"]], rtol=1e-10)


def test_anova_follows_the_written_order_and_needs_classical_errors():
    table = lr.anova(lr.ols("y ~ x + g", eight_rows()))
    assert table.index.tolist() == ["x", "g", "Residuals"]
    assert table.loc["g", "ss"] == approx(0.073293, abs=5e-7)
    with pytest.raises(lr.DataError, match="type=2"):
        lr.anova(lr.ols("y ~ x", DATA, cov="HC1"))


def test_the_reference_of_sas_coding_is_the_last_level():
    sas, last = (lr.ols(f"y ~ x * C(g, {c})", DATA) for c in ("contr.SAS", "Treatment('c')"))
    close(sas.coef.to_numpy(), last.coef.to_numpy())
    assert "is 'c'" in lr.wald(sas, "x").name


def test_refitted_models_are_compared_under_their_new_covariance():
    fits = [lr.ols(formula, DATA, cov=lr.Cluster("firm")) for formula in ("y ~ x", FULL)]
    direct = lr.compare(*(lr.ols(formula, DATA, cov="HC1") for formula in ("y ~ x", FULL)))
    close(lr.compare(*(fit.refit(fit.design, "HC1") for fit in fits)).p, direct.p)


def test_zero_is_a_number_beside_a_column_called_0():
    fit = lr.ols(DATA[["x", "z"]].set_axis([0, 1], axis=1), DATA.y)
    close(lr.wald(fit, "Intercept = 0").statistic, fit.t["Intercept"] ** 2)
