"""Offsets, lags, absorbed effects and instruments, and what a design says about itself."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import linreg_lib as lr
from linreg_lib.design import build_design, split_design
from tests.library.design_cases import refusal, small

pytestmark = pytest.mark.filterwarnings("ignore:Left out")

rng = np.random.default_rng(0)
PANEL = pd.DataFrame(rng.uniform(1, 9, (24, 4)), columns=list("yxzw")).assign(
    firm=np.repeat(list("abcd"), 6), year=np.tile(range(2001, 2007), 4), g=list("uvw") * 8
)
SHUFFLED = PANEL.sample(frac=1, random_state=0)


def build(formula, data=PANEL, **options):
    return build_design(formula, data, accepts=("offset", "absorbed", "instruments"), **options)


@pytest.mark.parametrize(
    ("right", "cure"),
    [("x | g", "C(g)"), ("[x ~ z]", "lr.iv"), ("x + offset(z)", "I(y - t)")],
)
def test_a_model_refuses_a_part_that_it_cannot_use(right, cure):
    assert cure in refusal(lr.ridge, f"y ~ {right}", PANEL, penalty=1)


@pytest.mark.parametrize(
    ("right", "cure"),
    [
        ("x | g | firm", "one |"),
        ("x | firm^year", "a:b"),
        ("x | log(z)", "name the columns"),
        ("x | frim", "Did you mean 'firm'"),
        ("x + [x ~ z]", "both sides"),
        ("z + [x ~ z]", "both sides"),
        ("[x ~ 1]", "[x ~ z]"),
        ("g * [x ~ z]", "[x:g ~ z:g]"),
        ("[x ~ log(z - z)]", "-inf in row 0"),
        ("offset(g)", "one column of numbers"),
        ("offset(log(z - z))", "-inf in row 0"),
        ("x:offset(z)", "term of its own"),
        ("lag(x, -1)", "whole number"),
        ("lag(x, time=year)", "by=firm"),
        ("lag(x, time=z)", "whole numbers"),
        ("lag(x) | firm", "by=firm, time=year"),
        ("lag(x, by='firm')", "without quotes"),
        ("lag(x > 2)", "innermost"),
        ("lag(center(x))", "innermost"),
        ("diff(g)", "diff(g)"),
    ],
)
def test_refusals(right, cure):
    assert cure in refusal(build, f"y ~ {right}")


def test_offsets_add_up_and_replay():
    design = build("y ~ x + offset(log(z)) + offset(w)", PANEL.assign(w=PANEL.w.mask(PANEL.x > 8)))
    used = PANEL[PANEL.x <= 8]
    assert design.names == ["Intercept", "x"]
    assert_allclose(design.offset, np.log(used.z) + used.w)
    assert_allclose(design.encode_offset({"z": [1, None], "w": 2}), [2, np.nan])
    assert build("y ~ x").encode_offset({"x": [1, 2]}).tolist() == [0, 0]


def test_absorbed_effects_are_codes():
    twice = pd.concat([PANEL, PANEL], ignore_index=True)  # so that no row is left alone
    data = twice.assign(firm=twice.firm.mask(twice.index == 0))
    design = build("y ~ x + g | firm + year + firm:g", data)
    assert design.names == ["x", "g[T.v]", "g[T.w]"] and not design.intercept
    assert list(design.dropped) == [0]
    assert_array_equal(design.absorbed_levels["year"][design.absorbed["year"]], twice.year[1:])
    assert_array_equal(design.absorbed["firm:g"], twice.groupby(["firm", "g"]).ngroup()[1:])
    for name, codes in design.encode_absorbed(data[::-1]).items():
        assert_array_equal(codes[::-1][1:], design.absorbed[name])
        assert (codes[-1] < 0) == ("firm" in name)
    assert "never saw" in refusal(design.encode_absorbed, PANEL.assign(year=1999))
    assert build("y ~ . | firm + year").names == ["x", "z", "w", "g[T.v]", "g[T.w]"]


def test_absorbed_levels_have_no_limit():
    ids = 10**18 + np.arange(200_000) // 2
    design = build("y ~ x | id", {"y": rng.normal(size=len(ids)), "x": 1.0, "id": ids})
    assert design.X.shape == (200_000, 1) and len(design.absorbed_levels["id"]) == 100_000


def test_instruments():
    design = build("y ~ [x + I(x**2) ~ z + firm] + g", PANEL.assign(z=PANEL.z.shift()))
    assert design.names == ["Intercept", "g[T.v]", "g[T.w]", "x", "I(x ** 2)"]
    assert design.endogenous == [3, 4]
    assert design.instrument_names == ["z", "firm[T.b]", "firm[T.c]", "firm[T.d]"]
    assert_array_equal(design.instruments[:, 0], PANEL.z[:-1])
    assert design.encode({"x": 2, "g": "v"})[0].tolist() == [[1, 0, 2, 4]]
    assert split_design(design, design.X[:, 0] == 0, [0])[0].endogenous == [2, 3]


@pytest.mark.parametrize("kind", ["dates", "periods", "column", "rows"])
def test_lags_follow_time_within_each_group(kind):
    data = PANEL if kind == "rows" else SHUFFLED
    options = "by=firm, time=year" if kind == "column" else "by=firm"
    if kind in ("dates", "periods"):
        dates = pd.DatetimeIndex(pd.to_datetime(data.year.astype(str), format="%Y"))
        data = data.set_axis(dates if kind == "dates" else dates.to_period("Y"))
    design = build(f"diff(log(y), {options}) ~ lag(x, 2, {options})", data)
    order = np.argsort(design.y)
    change = np.log(PANEL.y).groupby(PANEL.firm).diff()
    expected = pd.DataFrame({"y": change, "x": PANEL.groupby("firm").x.shift(2)}).dropna()
    assert_allclose(np.c_[design.y, design.X][order], expected.sort_values("y"))


def test_a_lag_does_not_jump_a_gap():
    months = small().set_axis(pd.period_range("2024-01", periods=8, freq="M"))
    assert build("y ~ lag(x)", months[months.x != 4]).X[:, 0].tolist() == [1, 2, 5, 6, 7]
    # A row that is left out still lends its value to the next.
    design = build("y ~ lag(x)", small(y=lambda d: d.y.mask(d.x == 4)))
    assert design.X[:, 0].tolist() == [1, 2, 4, 5, 6, 7]


def test_lags_of_new_rows():
    design = pickle.loads(pickle.dumps(build("y ~ log(lag(x)) + lag(diff(z)) + lag(g)", small())))
    assert_array_equal(design.encode(small())[0][2:], design.X)
    assert np.isnan(design.encode(small())[0][:2]).all()
    forecast = {"lag(x)": 1, "lag(diff(z))": 5, "lag(g)": "c"}
    assert design.encode(forecast)[0].tolist() == [[0, 5, 0, 1]]


def test_take_learns_nothing_afresh():
    design = build("y ~ center(w) + offset(z) + [x ~ z] | firm", weights="w", groups=["firm"])
    part = design.take(PANEL.firm != "a").take([17, 0, 0])
    for name in "X", "y", "weights", "offset", "instruments", "periods", "rows":
        assert_array_equal(getattr(part, name), getattr(design, name)[[23, 6, 6]])
    assert part.groups[0].tolist() == part.absorbed["firm"].tolist() == [1, 0, 0]
    assert part.encode_absorbed({"firm": "d"})["firm"].tolist() == [1]
    assert_array_equal(part.encode(part.variables)[0], part.X)


def test_a_design_describes_its_variables():
    design = build("y ~ C(g, Treatment('v')) * log(x) + C(year) + lag(z)")
    assert design.variables.dtypes.astype(str).to_dict() == {
        "g": "category",
        "x": "float64",
        "year": "category",
        "lag(z)": "float64",
    }
    assert design.levels == {"g": ["v", "u", "w"], "year": list(range(2001, 2007))}
    assert design.uses["C(g, Treatment('v')):log(x)"] == ("g", "x")
    assert design.factors["C(g, Treatment('v')):log(x)"] == ("C(g, Treatment('v'))", "log(x)")
    for each in design, build_design(PANEL[["x", "g"]], PANEL.y), build_design(PANEL.x, PANEL.y):
        assert_array_equal(each.encode(each.variables)[0], each.X)


@pytest.mark.parametrize("control", ["x:w", "I(x**2)"])
def test_a_control_made_from_an_endogenous_variable_is_refused(control):
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 4)), columns=list("yxzw"))
    with pytest.raises(lr.DataError, match="endogenous too"):
        lr.iv(f"y ~ w + {control} + [x ~ z]", data)
    assert lr.iv("y ~ w + [x + x:w ~ z + z:w]", data).k == 4


@pytest.mark.parametrize("step", ["W", "MS", "ME", "BME", "QS", "YE", "2YS"])
@pytest.mark.parametrize("form", ["dates", "zoned", "text", "column"])
def test_a_lag_does_not_jump_an_absent_date(step, form):
    dates = pd.date_range("2001-01-01", periods=8, freq=step)
    forms = {"zoned": dates.tz_localize("Europe/London"), "text": dates.astype(str)}
    dates = forms.get(form, dates)
    data = small().assign(date=dates) if form == "column" else small().set_axis(dates)
    term = "lag(x, time=date)" if form == "column" else "lag(x)"
    assert build(f"y ~ {term}", data[data.x != 4][::-1]).X[:, 0].tolist() == [7, 6, 5, 2, 1]


def test_trading_days_are_consecutive():
    days = small().set_axis(pd.bdate_range("2024-01-03", periods=8))
    assert build("y ~ lag(x)", days).X[:, 0].tolist() == [1, 2, 3, 4, 5, 6, 7]


def test_the_time_of_a_lag_is_the_time_order_of_the_fit():
    series = PANEL.assign(t=np.arange(2000, 2024)).drop(index=9)
    expected = lr.ols("y ~ lag(x)", series.set_axis(series.t.astype(str) + "-01"), cov=lr.HAC(2))
    fit = lr.ols("y ~ lag(x, time=t)", series.sort_values("z"), cov=lr.HAC(2))
    assert_allclose(fit.se, expected.se)
    assert_allclose(lr.breusch_godfrey(fit).p, lr.breusch_godfrey(expected).p)


@pytest.mark.parametrize("formula", ["y ~ lag(y)", "log(y) ~ x:lag(log(y))", "diff(y) ~ lag(y)"])
def test_durbin_watson_refuses_a_lagged_response(formula):
    assert "breusch_godfrey" in refusal(lr.durbin_watson, lr.ols(formula, PANEL))
    assert 0 < lr.durbin_watson(lr.ols("diff(y) ~ lag(x)", PANEL)).p <= 1


def test_hac_counts_the_steps_of_a_census_and_not_its_years():
    census = lr.ols("y ~ lag(x, 10, time=t)", PANEL.assign(t=range(1790, 2030, 10)), cov=lr.HAC(2))
    assert_allclose(census.se, lr.ols("y ~ lag(x)", PANEL, cov=lr.HAC(2)).se)


def test_a_lag_of_a_divisor_is_not_a_lag_of_the_response():
    assert 0 < lr.durbin_watson(lr.ols("I(y / exp(z)) ~ lag(z)", PANEL)).p <= 1


def test_a_missing_response_does_not_change_the_step_of_time():
    data = PANEL.assign(t=range(24), y=PANEL.y.where(np.arange(24) % 2 == 1))
    fits = (lr.ols(f"y ~ {x}", data, cov=lr.HAC(2)) for x in ("lag(x, time=t)", "lag(x)"))
    assert_allclose(*(fit.se.to_numpy() for fit in fits))
