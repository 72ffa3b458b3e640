"""Tables of variance of types 2 and 3, contrasts, adjusted means and average slopes.

Frozen values are from R's car 3.1.5 and emmeans 2.0.4, with ``contr.sum`` and
``m <- lm(conformity ~ authoritarianism * status)``.
"""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from pytest import approx

import linreg_lib as lr
from tests.library.inference_cases import COVARIANCES, close, matrix, peer_fit, sample

DATA = sample().assign(h=lambda d: np.where(d.year % 3, "u", "v"), yes=lambda d: 1 * (d.y > 1.5))
MOORE = lr.datasets.load("conformity")
TWO_WAY = "conformity ~ authoritarianism * status"
CODINGS = [TWO_WAY, "conformity ~ C(authoritarianism, Helmert) * C(status, Treatment('low'))"]


@pytest.mark.parametrize("formula", CODINGS)
def test_an_unbalanced_experiment_matches_its_published_tables(formula):
    # Fox and Weisberg's example for car::Anova prints these figures.
    two, three = (lr.anova(lr.ols(formula, MOORE), type) for type in (2, 3))
    assert two["ss"].round(2).tolist() == [11.61, 212.21, 175.49, 817.76]
    assert two["F"][:3].round(3).tolist() == [0.277, 10.121, 4.185]
    assert three["F"][:3].round(3).tolist() == [0.859, 11.425, 4.185]
    assert three["df"].tolist() == [2, 1, 2, 39]
    close(three["ms"], three["ss"] / [2, 1, 2, 39])


@pytest.mark.parametrize("formula", CODINGS)
def test_robust_tables_are_the_wald_tests_of_car(formula):
    fit = lr.ols(formula, MOORE, cov="HC3")  # Anova(m, type=, white.adjust="hc3")
    close(lr.anova(fit, 2)["F"][:3], [0.376606158, 14.0454399, 2.82936209], 1e-8)
    close(lr.anova(fit, 3)["F"][:3], [0.911027076, 9.50727499, 2.82936209], 1e-8)
    assert "ss" not in lr.anova(fit, 2)


def test_a_weighted_three_way_table_with_a_number_agrees_with_car():
    # Anova(lm(conformity ~ authoritarianism * status * score, weights=score), type=)
    fit = lr.ols(f"{TWO_WAY} * score", MOORE, weights="score")
    a, s, x = "authoritarianism", "status", "score"
    order = [a, s, x, f"{a}:{s}", f"{a}:{x}", f"{s}:{x}"]
    two, three = (lr.anova(fit, type).loc[order] for type in (2, 3))
    close(two["ss"], [511.344233, 4264.44994, 5.79344735, 2649.0169, 149.792705, 181.512176], 1e-8)
    close(
        three["ss"], [1216.54376, 23.4427897, 1.06485752, 10307.985, 948.858115, 148.048463], 1e-8
    )
    assert three["where"].tolist() == ["score is 0", "score is 0", "", "score is 0", "", ""]


@pytest.mark.parametrize("type", [2, 3])
@pytest.mark.parametrize("terms", ["g + x + z", "g * h + x", "g * x + h", "x * z", "g + g:x"])
def test_anova_agrees_with_statsmodels_under_sum_coding(terms, type):
    coded = terms.replace("g", "C(g, Sum)").replace("h", "C(h, Sum)")
    theirs = sm.stats.anova_lm(smf.ols(f"y ~ {coded}", DATA).fit(), typ=type)
    ours = lr.anova(lr.ols(f"y ~ {terms}", DATA), type)
    close(np.sort(ours["ss"]), np.sort(theirs["sum_sq"].drop("Intercept", errors="ignore")), 1e-9)


def test_an_empty_cell_costs_a_degree_of_freedom_and_the_means_that_need_it():
    data = DATA.query("not (g == 'c' and h == 'v')")
    with pytest.warns(UserWarning, match="Dropped"):
        fit = lr.ols("y ~ g * h", data, aliased="drop")
    additive = lr.ols("y ~ g + h", data)
    table = lr.anova(fit, 2)
    assert table["df"].tolist() == lr.anova(fit)["df"].tolist() == [2, 1, 1, len(data) - 5]
    close(table["ss"][:3], [*lr.anova(additive, 2)["ss"][:2], additive.rss - fit.rss])
    assert lr.means(fit, "g")["estimate"].isna().tolist() == [False, False, True]
    assert lr.pairwise(fit, "g")["p"].isna().tolist() == [False, True, True]
    with pytest.raises(lr.DataError, match="type=2"):
        lr.anova(fit, 3)


@pytest.mark.parametrize("cov", COVARIANCES.values(), ids=COVARIANCES)
def test_contrast_agrees_with_statsmodels(cov):
    fit = lr.ols("y ~ x + z + g", DATA, "w", cov)
    C = np.array([[0, 2, -1, 0, 0], [1, 0, 0, 0.5, 0.5]])
    test = peer_fit(matrix(fit), DATA, "w", cov).t_test(C)
    theirs = np.column_stack([test.effect, test.sd, test.tvalue, test.pvalue, test.conf_int(0.1)])
    labelled = pd.DataFrame(C, columns=fit.coef.index).iloc[:, ::-1]
    for given in C, labelled, ["2*x - z", "Intercept + (g[T.b] + g[T.c]) / 2"]:
        close(lr.contrast(fit, given, 0.9), theirs)
    close(lr.contrast(fit, "x - 1")["estimate"], [fit.coef["x"] - 1])
    close(lr.contrast(fit, "g")["p"], fit.p[["g[T.b]", "g[T.c]"]])


@pytest.mark.parametrize("formula", CODINGS)
def test_adjusted_means_agree_with_emmeans(formula):
    table = lr.means(lr.ols(formula, MOORE), "authoritarianism")
    assert table.index.tolist() == ["high", "low", "medium"]
    close(table["estimate"], [12.2410714, 13.15, 10.7613636], 1e-8)
    close(table["se"], [1.18495894, 1.25404266, 1.33681397], 1e-8)
    close(table["lower"], [9.84426575, 10.6134593, 8.05740216], 1e-8)


def test_a_number_is_held_at_its_mean_before_it_is_transformed():
    fit = lr.ols("conformity ~ status * log(score) + authoritarianism", MOORE)
    expected = [[14.0631752, 1.06534586], [10.1600313, 1.0246347]]  # emmeans(fit, "status")
    close(lr.means(fit, "status")[["estimate", "se"]], expected, 1e-8)


@pytest.mark.parametrize(
    ("adjust", "p", "upper"),
    [  # pairs(emmeans(m, "authoritarianism", by="status"), adjust=): rows 1, 2 and 6; row 1
        ("tukey", [0.109982265, 0.525234999, 0.816036662], 0.989507605),
        ("holm", [0.136174553, 0.425898769, 0.546008937], 1.1647281),
        ("bonferroni", [0.136174553, 0.845821163, 1], 1.1647281),
        ("scheffe", [0.131648744, 0.55637902, 0.831430633], 1.2805007),
        ("none", [0.0453915176, 0.281940388, 0.546008937], -0.119504983),
    ],
)
def test_post_hoc_comparisons_agree_with_emmeans(adjust, p, upper):
    table = lr.pairwise(lr.ols(TWO_WAY, MOORE), "authoritarianism", "status", adjust)
    close(table["p"].iloc[[0, 1, 5]], p, 1e-7)
    first = table.loc[("high", "high - low")]
    close(first[["estimate", "upper"]], [-5.54285714, upper], 1e-7)


def test_means_of_a_poisson_model_are_on_the_scale_of_the_response():
    # g is this model by glm(epsilon=1e-14), and
    # e <- emmeans(g, "authoritarianism", offset=log(mean(score)), type="response")
    fit = lr.glm(f"{TWO_WAY} + offset(log(score))", MOORE, family="poisson")
    table = lr.means(fit, "authoritarianism")
    close(table["estimate"], [9.01842852, 20.649989, 9.91717188], 1e-7)
    close(table["lower"], [7.79968423, 17.8136925, 8.13515324], 1e-7)
    pairs = lr.pairwise(fit, "authoritarianism")  # pairs(regrid(e))
    close(pairs["se"], [1.6939476, 1.2044705, 1.8513837], 1e-7)
    assert pairs["p"].iloc[1] == approx(0.735939779, rel=1e-7)


def test_slopes_pass_through_transforms_and_interactions():
    fit = lr.ols("y ~ g * x + I(x**2) + log(w)", DATA, cov="HC1")
    b, c, x, inverse = (v.mean() for v in (DATA.g == "b", DATA.g == "c", DATA.x, 1 / DATA.w))
    by_hand = {
        "x": f"x + {2 * x} * I(x**2) + {b} * g[T.b]:x + {c} * g[T.c]:x",
        "w": f"{inverse} * log(w)",
        "g: b - a": f"g[T.b] + {x} * g[T.b]:x",
    }
    close(lr.slopes(fit).loc[list(by_hand)], lr.contrast(fit, list(by_hand.values())), 1e-6)
    spline, cubic = (lr.ols(f"y ~ {term}", DATA) for term in ("bs(x, df=3)", "poly(x, 3)"))
    close(lr.slopes(spline), lr.slopes(cubic), 1e-6)


@pytest.mark.parametrize("link", ["logit", "probit"])
def test_slopes_of_a_binary_model_agree_with_statsmodels(link):
    data = DATA.assign(d=1 * (DATA.h == "v"))
    ours = lr.slopes(lr.glm("yes ~ x + z + d", data, family="binomial", link=link))
    theirs = getattr(smf, link)("yes ~ x + z + d", data).fit(disp=0, tol=1e-12)
    effects = theirs.get_margeff(dummy=True)
    close(ours.loc[["x", "z", "d"], "estimate"], effects.margeff, 1e-7)
    if link == "logit":  # statsmodels' probit uses the observed information
        close(ours.loc[["x", "z", "d"], "se"], effects.margeff_se, 1e-6)


def test_absorbed_effects_give_the_slopes_of_dummies():
    absorbed, dummies = (lr.ols(f"y ~ x * z {part}", DATA) for part in ("| firm", "+ C(firm)"))
    close(lr.slopes(absorbed).loc[["x", "z"]], lr.slopes(dummies).loc[["x", "z"]], 1e-6)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda fit: lr.anova(fit, 4), "1, 2 or 3"),
        (lambda fit: lr.contrast(fit, [1, 2]), "one for each"),
        (lambda fit: lr.contrast(fit, "x * x"), "not linear"),
        (lambda fit: lr.means(fit, "x"), r"C\(name\)"),
        (lambda fit: lr.means(fit, "g", by="g"), "different names"),
        (lambda fit: lr.means(fit, "g", level=0.05), "0.95"),
        (lambda fit: lr.pairwise(fit, "g", adjust="Tukey"), "'tukey'"),
        (lambda fit: lr.slopes(lr.ols("y ~ I(year > 5)", DATA)), "jumps"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(lr.DataError, match=message):
        call(lr.ols("y ~ x + g", DATA))


MODELS = {
    "glm": lambda: lr.glm("yes ~ x + g", DATA, family="binomial"),
    "iv": lambda: lr.iv("y ~ g + [x ~ z]", DATA),
    "absorbed": lambda: lr.ols("y ~ x + g | firm", DATA),
    "penalised": lambda: lr.ridge("y ~ x + g", DATA, penalty=1),
}


@pytest.mark.parametrize("model", MODELS)
def test_analyses_of_least_squares_refuse_other_models(model):
    fit = MODELS[model]()
    analyses = [lr.anova, lr.check, lr.influence, lr.dfbetas, lr.vif, lr.reset, lr.normality]
    analyses += [lr.breusch_pagan, lr.breusch_godfrey, lr.durbin_watson]
    analyses += [lambda f: lr.bootstrap(f, kind="wild"), lambda f: lr.bootstrap(f, kind="residual")]
    analyses += [lambda f: lr.compare(lr.ols("yes ~ x" if model == "glm" else "y ~ x", DATA), f)]
    if model in ("absorbed", "penalised"):
        analyses += [lambda f: lr.means(f, "g"), lambda f: lr.pairwise(f, "g")]
    if model == "penalised":
        analyses += [
            lr.slopes,
            lr.bootstrap,
            lambda f: lr.wald(f, "x"),
            lambda f: lr.contrast(f, "x"),
        ]
    for analysis in analyses:
        with pytest.raises(lr.DataError, match="lr.ols|absorbed|families"):
            analysis(fit)


def test_slopes_leave_out_a_variable_whose_own_effect_is_absorbed():
    dummies = lr.slopes(lr.ols("y ~ x * g", DATA))
    pd.testing.assert_frame_equal(lr.slopes(lr.ols("y ~ x + x:g | g", DATA)), dummies.loc[["x"]])


@pytest.mark.parametrize("coding", [bool, int, lambda flag: 10 + 5 * flag])
def test_means_take_a_column_of_two_values_for_a_factor(coding):
    data = sample(90)
    data["k"] = (data.x > data.x.quantile(0.8)).map(coding)
    plain, marked = lr.ols("y ~ g * k + z", data), lr.ols("y ~ g * C(k) + z", data)
    for name in "g", "k":
        close(lr.means(plain, name), lr.means(marked, name))


@pytest.mark.parametrize("term", ["log(q)", "q"])
def test_slopes_of_a_very_skewed_variable(term):
    rng = np.random.default_rng(0)
    q = np.exp(2.5 * rng.normal(size=5000))
    fit = lr.ols(f"y ~ {term}", {"q": q, "y": np.log(q) + rng.normal(size=5000)})
    expected = fit.coef[term] * (1 if term == "q" else np.mean(1 / q))
    close(lr.slopes(fit).loc["q", "estimate"], expected, 1e-4)


def test_slopes_say_when_the_effects_absorb_every_variable():
    data = sample(90).assign(treated=lambda d: d.firm < 7, late=lambda d: d.g == "b")
    with pytest.raises(lr.DataError, match="No variable has a slope"):
        lr.slopes(lr.ols("y ~ treated:late | firm + g", data))


@pytest.mark.parametrize("type", [2, 3])
@pytest.mark.parametrize("origin", [2000, 20240101, 1e3 * 1700])
def test_the_origin_of_a_predictor_does_not_change_the_tests_of_other_terms(origin, type):
    data = DATA.assign(u=DATA.firm + float(origin), y=DATA.y + (DATA.firm / 10) ** 2)
    raw, centred = (lr.ols(f"y ~ g * h + {u} + I({u}**2)", data) for u in ("u", "firm"))
    found, expected = (lr.anova(fit, type).to_numpy() for fit in (raw, centred))
    close(np.delete(found, 2, axis=0)[:-1], np.delete(expected, 2, axis=0)[:-1], 1e-6)
    close(found[2, 3], raw.t["u"] ** 2, 1e-6)


@pytest.mark.parametrize("factor", ["g", "h", "C(h, Sum)"])
def test_type_3_with_an_interaction_of_large_powers(factor):
    data = DATA.assign(u=DATA.firm + 2e5, y=DATA.y + (DATA.firm / 10) ** 2)
    fit = lr.ols(f"y ~ {factor} * (u + I(u**2))", data)
    expected = lr.ols(f"y ~ C({'g' if factor == 'g' else 'h'}, Sum) * (firm + I(firm**2))", data)
    close(lr.anova(fit, 3).F["I(u ** 2)"], expected.t["I(firm ** 2)"] ** 2, 1e-5)


def test_slopes_that_rounding_would_hide_are_refused():
    data = DATA.assign(u=DATA.firm + 20240101.0, y=DATA.y + (DATA.firm / 10) ** 2)
    with pytest.raises(lr.DataError, match="all but cancel"):
        lr.slopes(lr.ols("y ~ u + I(u**2)", data))
    cured, expected = (lr.ols(f"y ~ {u} + I({u}**2)", data) for u in ("center(u)", "firm"))
    close(lr.slopes(cured).iloc[:, :2], lr.slopes(expected).iloc[:, :2], 1e-4)


def test_the_slope_of_a_cubic_in_the_year():
    data = DATA.assign(u=DATA.firm % 10 + 2000.0)
    raw, stable = (lr.ols(f"y ~ {u}", data) for u in ("u + I(u**2) + I(u**3)", "poly(u, 3)"))
    close(lr.slopes(raw).iloc[:, :2], lr.slopes(stable).iloc[:, :2], 2e-3)


def test_a_date_has_no_slope():
    data = DATA.assign(t=pd.date_range("2020", periods=len(DATA)))
    with pytest.raises(lr.DataError, match="date has no slope"):
        lr.slopes(lr.ols("y ~ x + I(t >= '2020-02-01')", data))


def test_the_means_of_a_glm_are_tested_on_the_scale_of_its_link():
    fit = lr.glm("yes ~ 0 + g", DATA, family="binomial")
    close(lr.means(fit, "g")[["t", "p"]].to_numpy().T, [fit.t, fit.p])


@pytest.mark.parametrize(("term", "offset"), [("h", "10 * (h == 'u')"), ("yes", "10 * yes")])
def test_an_offset_is_averaged_over_levels_as_a_term_is(term, offset):
    plain, moved = (lr.ols(f"y ~ g + {term}{o}", DATA) for o in ("", f" + offset({offset})"))
    close(lr.means(moved, "g"), lr.means(plain, "g"))


def test_a_column_may_be_called_self():
    fit, usual = (
        lr.ols("y ~ x * self", DATA.rename(columns={"g": "self"})),
        lr.ols("y ~ x * g", DATA),
    )
    close(lr.slopes(fit).to_numpy(), lr.slopes(usual).to_numpy())
    close(lr.anova(fit, 3).F[:-1].to_numpy(), lr.anova(usual, 3).F[:-1].to_numpy())


def test_a_label_shows_the_constant_of_its_contrast():
    assert list(lr.contrast(lr.ols("y ~ x + z", DATA), "x = 1, z").index) == ["x - 1", "z"]


def test_pairs_need_a_factor():
    with pytest.raises(lr.DataError, match="categorical variables"):
        lr.pairwise(lr.ols("y ~ g", DATA), None, by="g")


@pytest.mark.parametrize(
    "right",
    ["{h}:x + {g}:x", "{g} + {h}:x + {g}:x", "x + {g}:{h}:x", "0 + {g} + {h}", "0 + {g} * {h} + x"],
)
@pytest.mark.parametrize("g", ["g", "C(g, Treatment('c'))", "C(g, Helmert)"])
def test_type_3_is_the_test_under_sum_coding_whatever_terms_are_absent(right, g):
    fit = lr.ols("y ~ " + right.format(g=g, h="h"), DATA)
    summed = lr.ols("y ~ " + right.format(g="C(g, Sum)", h="C(h, Sum)"), DATA)
    expected = [lr.wald(summed, term).statistic for term in summed.design.terms]
    close(lr.anova(fit, 3).F[:-1].to_numpy(), expected)


def test_type_3_of_a_category_that_the_formula_makes():
    made = lr.ols("y ~ g * C(x > 0)", DATA)
    given = lr.ols("y ~ g * high", DATA.assign(high=np.where(DATA.x > 0, "yes", "no")))
    close(*(lr.anova(fit, 3).F[:-1].to_numpy() for fit in (made, given)))


def test_the_slopes_of_large_counts_with_a_cubic_in_the_year():
    data, rng = DATA.assign(u=DATA.firm + 1990.0), np.random.default_rng(0)
    data["count"] = rng.poisson(1e5 * np.exp(0.3 * data.x + 2e-4 * (data.u - 2005) ** 3))
    raw, stable = (
        lr.glm(f"count ~ x + poly(u, 3, raw={raw})", data, family="poisson")
        for raw in (True, False)
    )
    close(lr.slopes(raw).iloc[:, :2], lr.slopes(stable).iloc[:, :2], 1e-4)
