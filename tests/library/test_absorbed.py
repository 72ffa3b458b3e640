"""Absorbed fixed effects: against dummies, and against R's fixest."""

import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import linreg_lib as lr
from linreg_lib.solvers.absorb import Absorber
from tests.library.inference_cases import close


def panel(seed=0, n=300):
    """Unbalanced, in two parts that share no person and no firm."""
    rng = np.random.default_rng(seed)
    person = rng.permutation(np.r_[np.arange(60) // 2, rng.integers(30, size=n - 60)])
    firm, year = person % 2 * 4 + rng.integers(4, size=n), rng.integers(5, size=n)
    x, z, u = rng.normal(size=(3, n)) + rng.normal(size=(3, 30))[:, person] + firm / 3
    columns = {"y": x - z + u + year, "x": x, "z": z, "w": rng.uniform(0.2, 3, n)}
    labels = {"person": person, "firm": firm, "year": year, "town": person // 3}
    return pd.DataFrame(columns | labels, np.arange(n) * 2 + 100)


DATA = panel()


def dummies(effects, data=DATA, left="y ~ x + z", **options):
    terms = " + ".join(f"C({name})" for name in effects.split(" + "))
    return lr.ols(f"{left} + {terms}", data, aliased="drop", **options)


@pytest.mark.filterwarnings("ignore:.*Dropped")
@pytest.mark.parametrize("weights", [None, "w"])
@pytest.mark.parametrize("cov", ["classical", "HC1", lr.HAC(2)], ids=str)
@pytest.mark.parametrize(
    "effects", ["person", "firm + person", "person + town", "year + person + firm"]
)
def test_absorbed_effects_equal_dummies(effects, cov, weights):
    left = "y ~ x + z + offset(w)"
    fit = lr.ols(f"{left} | {effects}", DATA, weights, cov)
    full = dummies(effects, left=left, weights=weights, cov=cov)
    close(fit.conf_int(), full.conf_int().loc[["x", "z"]], 1e-9)
    assert fit.df_resid == full.df_resid
    for name in ("resid", "r2", "adj_r2", "sigma", "aic"):
        close(getattr(fit, name), getattr(full, name), 1e-8)
    null = dummies(effects, left="y ~ offset(w)", weights=weights)
    close(fit.within_r2, 1 - full.rss / null.rss)
    total = sum(values[DATA[name]].to_numpy() for name, values in fit.fixed_effects.items())
    close(total + DATA[["x", "z"]] @ fit.coef + DATA.w, full.fitted, 1e-8)

    new = DATA[:60].assign(firm=DATA.firm[60:120].to_numpy(), x=np.r_[np.nan, np.arange(59)])
    np.testing.assert_allclose(fit.predict(new), full.predict(new), atol=1e-8)
    assert (fit.predict(new).isna().sum() > 1) == ("firm" in effects)


@pytest.mark.filterwarnings("ignore:Standard errors")
@pytest.mark.parametrize("weights", [None, "w"])
@pytest.mark.parametrize(
    "cov", ["HC2", "HC3", lr.Cluster("town", kind="CR2"), lr.Cluster("person", kind="CR3")], ids=str
)
def test_corrections_for_leverage_equal_those_of_dummies(cov, weights):
    full = dummies("person", weights=weights, cov=cov)
    close(lr.ols("y ~ x + z | person", DATA, weights, cov).conf_int(), full.conf_int()[1:3], 1e-8)


# fixest 0.14.2: se() and the first pvalue() of feols(..., weights = ~population, vcov = ...).
@pytest.mark.parametrize(
    ("effects", "cov", "theirs"),
    [
        ("state", "classical", [0.16765160613, 0.0048256143492, 0.0025234383909]),
        ("state", "HC1", [0.15605997087, 0.004622263361, 0.0011933788261]),
        ("state", lr.Cluster("state"), [0.18865544541, 0.0054559353564, 0.0093343765901]),
        ("state", lr.Cluster("year"), [0.14941336797, 0.0055858662011, 0.014088869914]),
        ("state + year", "classical", [0.14661835353, 0.0073358704708, 3.3566642401e-06]),
        ("state + year", "HC1", [0.19763924203, 0.011677456161, 0.0004989972609]),
        ("state + year", lr.Cluster("state"), [0.28254372371, 0.015225196157, 0.017298568593]),
        ("state + year", lr.Cluster("year"), [0.14075194629, 0.012758674659, 0.0025689716898]),
    ],
)
def test_agrees_with_fixest(effects, cov, theirs):
    data = lr.datasets.load("fatalities").query("index % 11 != 0")
    fit = lr.ols(f"fatality_rate ~ beer_tax + unemployment | {effects}", data, "population", cov)
    close([*fit.se, fit.p["beer_tax"]], theirs, 1e-6)


def test_a_long_chain_of_single_movers_is_solved():
    # Each person links one firm to the next, which is the slowest case for an iteration.
    rng, person = np.random.default_rng(0), np.arange(6000) // 4
    firm, x = person + np.arange(6000) % 2, rng.normal(size=6000)
    data = pd.DataFrame({"x": x + np.sqrt(firm), "y": x + rng.normal(size=6000) + firm})
    data = data.assign(person=person, firm=firm)
    # A tree of links leaves every cell its own mean.
    fit, cells = lr.ols("y ~ x | person + firm", data), lr.ols("y ~ x | person:firm", data)
    close(fit.conf_int(), cells.conf_int(), 1e-9)


def test_singletons_are_dropped_in_turn_and_reported():
    extra = DATA[:3].assign(person=[90, 91, 91], firm=[50, 50, 0]).set_axis([1, 2, 3])
    with pytest.warns(UserWarning, match="Singletons.*: 3"):
        fit = lr.ols("y ~ x | person + firm", pd.concat([extra, DATA]), cov=lr.Cluster("person"))
    assert (fit.singletons, fit.dropped.tolist(), fit.df_test) == (3, [1, 2, 3], 29)
    close(fit.se, lr.ols("y ~ x | person + firm", DATA, cov=lr.Cluster("person")).se)
    with pytest.raises(lr.DataError, match="90"):
        fit.predict(extra)


@pytest.mark.filterwarnings("ignore:Singletons")
def test_nothing_is_learnt_from_a_singleton():
    data = DATA.assign(g=["b", "c", "c"] * 100)
    more = pd.concat([data, data[:1].assign(person=90, g="a", x=1000.0)], ignore_index=True)
    close(*(lr.ols("y ~ center(x) * g | person", table).conf_int() for table in (more, data)))


@pytest.mark.filterwarnings("ignore:Standard errors", "ignore:Dropped")
@pytest.mark.parametrize("seed", range(10))
def test_three_effects_converge_on_a_column_that_they_absorb(seed):
    rng, (person, year) = np.random.default_rng(seed), np.divmod(np.arange(400), 8)
    data = pd.DataFrame(rng.normal(size=(400, 2)), columns=["y", "x"]).assign(
        person=person, year=year, state=person // 10, size=rng.lognormal(size=50)[person]
    )
    data["treated"] = (person == 0) & (year > 3)
    formula = "y ~ x + treated + size | person + year + state:year"
    fit = lr.ols(formula, data, cov=lr.Cluster("person"), aliased="drop")
    assert fit.aliased == ["size"] and fit.se.isna().tolist() == [False, True, True]


def test_an_overcount_of_three_effects_is_not_taken_for_an_exact_fit():
    age, year = np.divmod(np.arange(12), 3)
    data = DATA[:12].assign(age=age, year=year, cohort=year - age)
    with pytest.raises(lr.DataError, match="Absorb two"):
        lr.ols("y ~ x | age + year + cohort", data)
    with pytest.warns(UserWarning, match="Dropped"):
        assert lr.ols("y ~ x + C(year) | age + cohort", data, aliased="drop").df_resid == 1


def test_a_table_has_one_row_for_a_crossed_effect():
    fits = [lr.ols(f"y ~ x | {effect}", DATA) for effect in ("town:person", "person:town")]
    assert lr.table(fits).to_frame().filter(like="Fixed", axis=0).values.tolist() == [["yes"] * 2]


@pytest.mark.parametrize("unit", [0, 13, 29])
@pytest.mark.parametrize("effects", ["person", "person + year"])
def test_one_treated_cluster_has_no_standard_error(effects, unit):
    data = DATA.assign(treated=(DATA.person == unit) & (DATA.year >= 2))
    data.loc[data.person == unit, "w"] *= 1000  # so heavy that it sets the year effects too
    with pytest.warns(UserWarning, match="no information about 'treated'"):
        fit = lr.ols(f"y ~ x + treated | {effects}", data, "w", lr.Cluster("person"))
    assert fit.se.isna().tolist() == [False, True]
    data["treated"] |= (data.person == 5) & (data.year >= 2)
    assert lr.ols(f"y ~ x + treated | {effects}", data, cov=lr.Cluster("person")).se.notna().all()


def test_one_row_under_two_effects_has_no_standard_error():
    data = DATA.assign(alone=np.arange(300) == 77)
    with pytest.warns(UserWarning, match="no information about 'alone'"):
        assert lr.ols("y ~ x + alone | person + year", data, cov="HC1").se.notna()["x"]


def test_an_absorbed_predictor_can_be_dropped():
    data = DATA.assign(age=DATA.year + DATA.person / 7)
    with pytest.warns(UserWarning, match="Dropped.*'age'"):
        fit = lr.ols("y ~ age + x | person + year", data, aliased="drop")
    close(fit.se["x"], lr.ols("y ~ x | person + year", data).se["x"])
    close(fit.predict(data), fit.fitted, 1e-8)
    assert fit.predict(data.assign(age=data.age + 1)).isna().all()


def test_an_exact_fit_is_recognised():
    with pytest.warns(UserWarning, match="exact"):
        assert lr.ols("I(0.3 * x + firm / 7 + person) ~ x | person + firm", DATA).sigma == 0


@pytest.mark.parametrize(
    ("formula", "cov", "message"),
    [
        ("y ~ x + I(town / 7 + 1e9) | person", "classical", r"'person' absorb 'I\(town"),
        ("y ~ x + I(firm / 3 + person / 7) | person + firm", "classical", "absorb 'I"),
        ("y ~ x + z + I(x + year / 3) | person + year", "classical", "'x', 'I.* and the effects"),
        ("y ~ x | z", "classical", "every row exactly"),
        ("y ~ x | person + year", "HC3", r"C\(year\)"),
        ("y ~ x | person + year", lr.Cluster("person", kind="CR2"), r"C\(year\)"),
        ("y ~ x | town", lr.Cluster("person", kind="CR3"), r"span clusters.*C\(region\)"),
    ],
)
def test_refusals(formula, cov, message):
    with pytest.raises(lr.DataError, match=message):
        lr.ols(formula, DATA, cov=cov)


def test_a_constant_is_absorbed_however_long_its_sums():
    x, y = np.random.default_rng(0).normal(size=(2, 100_000))
    with pytest.raises(lr.DataError, match="absorb 'c'"):
        lr.ols("y ~ x + c | g", {"x": x, "y": y, "c": 0 * x + 0.1, "g": np.arange(100_000) % 2})


def test_an_interval_for_a_prediction_is_refused():
    with pytest.raises(lr.DataError, match="no standard errors"):
        lr.ols("y ~ x | person", DATA).interval(DATA, kind="mean")


def test_clustered_intervals_cover_in_a_short_panel():
    rng, (person, year) = np.random.default_rng(0), np.divmod(np.arange(180), 3)
    covered = []
    for _ in range(300):
        x, y = rng.normal(size=(2, 60, 3)).cumsum(axis=2).reshape(2, -1) + person + year**2
        data = {"x": x, "y": y, "person": person, "year": year}
        covered.append(
            lr.ols("y ~ x | person + year", data, cov=lr.Cluster("person")).p["x"] > 0.05
        )
    assert 0.91 < np.mean(covered) < 0.98


@pytest.mark.parametrize("term", ["x:female", "x:C(town)", "I(age**2)"])
def test_no_average_slope_is_given_for_a_variable_that_the_effects_determine(term):
    data = DATA.assign(female=DATA.person % 2, age=20 + DATA.person / 3 + DATA.year)
    assert lr.slopes(lr.ols(f"y ~ x + {term} | person + year", data)).index.tolist() == ["x"]


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(st.integers(0, 2**32 - 1), st.integers(2, 40), st.integers(2, 40), st.integers(1, 4))
def test_sparse_panels_equal_dummies_on_the_rows_that_are_not_alone(seed, people, firms, stay):
    rng = np.random.default_rng(seed)
    person = np.r_[np.zeros(5, int), rng.integers(people, size=60)]
    firm = np.where(rng.integers(stay + 1, size=65), person % firms, rng.integers(firms, size=65))
    firm[:5] = 0
    data = pd.DataFrame(rng.normal(size=(65, 2)), columns=["y", "x"])
    kept = data = data.assign(person=person, firm=firm)
    while not (paired := kept.duplicated("person", False) & kept.duplicated("firm", False)).all():
        kept = kept[paired]
    with warnings.catch_warnings(action="ignore"):
        fit, full = lr.ols("y ~ x | person + firm", data), dummies("person + firm", data, "y ~ x")
    assert fit.resid.index.equals(kept.index) and fit.singletons == len(data) - len(kept)
    assert fit.df_resid == full.df_resid
    close(fit.conf_int().loc["x"], full.conf_int().loc["x"], 1e-9)


@settings(derandomize=True, deadline=None, max_examples=30, database=None)
@given(st.integers(0, 2**32 - 1), st.sampled_from([0, 1, 3]))
def test_nothing_is_left_of_a_column_that_is_constant_within_an_effect(seed, unevenness):
    rng = np.random.default_rng(seed)
    person = rng.permutation(1000) % 10
    codes = person, person % 4, person % 2 * 2 + np.arange(1000) // 7 % 2
    absorber = Absorber(codes, np.exp(unevenness * rng.normal(size=1000)))
    assert abs(absorber.solve([rng.lognormal(size=10)[c] for c in codes])[1]).max() < 1e-8
