"""One rule for each kind of input that gives a wrong answer silently if it is guessed at."""

import io
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.model_selection import TimeSeriesSplit

import linreg_lib as lr
from linreg_lib.design import build_design
from tests.library.design_cases import assert_same_fit, every_door, every_model, refusal

pytestmark = pytest.mark.filterwarnings("ignore:Left out")

N = 120
rng = np.random.default_rng(0)
D = pd.DataFrame(rng.uniform(1, 9, (N, 3)), columns=list("xzw")).assign(
    y=lambda d: 2 * d.x + rng.normal(size=N),
    g=rng.choice(list("abc"), N),
    k=np.arange(N) % 20,
)
SORTED = D.sort_values("z")
FRESH = pd.DataFrame({"x": SORTED.x.to_numpy()})

# Rows pair by label only where both sides have real labels.


@every_model
def test_a_default_index_against_a_permutation_is_refused_with_both_cures(model):
    message = refusal(model, FRESH, SORTED.y)
    assert ".to_numpy()" in message and ".loc[data.index]" in message
    expected = model("y ~ x", D)
    for X, y in (FRESH, SORTED.y.to_numpy()), (D[["x"]], SORTED.y.loc[D.index]):
        assert_allclose(model(X, y).coef, expected.coef)


def test_every_argument_is_paired_by_the_one_rule():
    y = SORTED.y.to_numpy()
    fit = lr.ols(FRESH + 1, y, weights=np.ones(N))
    calls = [
        lambda: lr.ols(FRESH, y, weights=SORTED.w),
        lambda: lr.ols(FRESH, y, cov=lr.Cluster(SORTED.k)),
        lambda: lr.ols(SORTED[["x"]], pd.Series(y)),
        lambda: lr.ols("y ~ x", {"x": FRESH.x, "y": SORTED.y}),
        lambda: lr.conformal(lr.ols(FRESH + 1, y), FRESH, SORTED.y),
        lambda: fit.interval(FRESH, weights=SORTED.w),
    ]
    for call in calls:
        assert "mere positions" in refusal(call)


@pytest.mark.parametrize(
    "form", [np.array, lambda x: x.tolist(), lambda x: {"x": x}, lambda x: pl.DataFrame({"x": x})]
)
def test_containers_without_labels_pair_by_position(form):
    X = form(SORTED.x.to_numpy())
    fit = lr.ols(X, SORTED.y, weights=SORTED.w)
    assert_allclose(fit.coef, lr.ols("y ~ x", D, weights="w").coef)
    assert_array_equal(fit.design.encode_response(X, SORTED.y), SORTED.y)
    by_position = fit.interval(X, weights=SORTED.w.to_numpy())
    assert_array_equal(fit.interval(X, weights=SORTED.w), by_position)


def test_index_levels_match_by_name():
    data = D[:100].set_axis(pd.MultiIndex.from_product([range(10)] * 2, names=["i", "t"]))
    assert_same_fit(lr.ols(data[["x"]], data.y.swaplevel().sort_index()), lr.ols("y ~ x", data))


# Columns match by name wherever they have names.


@every_model
@pytest.mark.parametrize("table", [pl.DataFrame, pa.table])
def test_polars_and_arrow_tables(model, table):
    def foreign(names):
        return table({name: D[name].tolist() for name in names})

    for columns in "xz", "xzg":
        expected = model("y ~ " + " + ".join(columns), D, weights="w")
        by_formula = model("y ~ " + " + ".join(columns), foreign(D), weights="w")
        by_table = model(foreign(columns), foreign("y")["y"], weights=foreign("w")["w"])
        for fit in by_formula, by_table, expected:
            assert_same_fit(fit, expected)
            assert_allclose(fit.predict(foreign("gwzx")), expected.fitted)
            assert "no column 'z'" in refusal(fit.predict, foreign("xwg"))


def test_a_polars_enum_keeps_its_order_and_a_null_is_a_gap():
    g = pl.Series([None, *D.g[1:]], dtype=pl.Enum(["c", "a", "b"]))
    table = pl.DataFrame({"y": D.y.to_numpy(), "g": g}).with_columns(unused=pl.struct("y", "g"))
    fit = lr.ols("y ~ g", table)
    assert fit.design.references == {"g": "c"} and list(fit.dropped) == [0]


@pytest.mark.parametrize(
    "form",
    [pa.table, lambda d: pa.table(d).to_pandas(types_mapper=pd.ArrowDtype)],
    ids=["Arrow", "pandas backed by Arrow"],
)
def test_arrow_keeps_a_declared_order(form):
    data = D.assign(g=pd.Categorical(D.g, list("cab"), ordered=True))
    assert_same_fit(lr.ols("y ~ C(g, Poly)", form(data)), lr.ols("y ~ C(g, Poly)", data))


def test_saved_row_numbers_are_refused_in_any_table():
    data = SORTED[["y", "x"]]
    for table in pl.read_csv(io.StringIO(data.to_csv())), pa.table(data):
        assert "had no header" in refusal(lr.ols, "y ~ .", table)
        assert_same_fit(lr.ols("y ~ x", table), lr.ols("y ~ x", D))
    assert "same name" in refusal(lr.ols, "y ~ x", pa.table([D.y, D.x, D.z, D.w], [*"yx", "", ""]))


# Labels are never cast to floats, and an expression sees a column's declared type.

IDS = [None, *(10**18 + k for k in D.k[1:].tolist())]
LONG = pd.read_csv(io.StringIO("id\n" + "\n".join(str(9 * 10**19 + k) for k in D.k.tolist()))).id


@pytest.mark.parametrize(
    "ids",
    [pd.array(IDS, "Int64"), pd.array(IDS, "int64[pyarrow]"), pl.Series(IDS), IDS, LONG],
    ids=["nullable", "arrow", "polars", "list", "20 digits"],
)
def test_long_identifiers_stay_apart(ids):
    assert build_design("y ~ x", D, groups=[ids]).groups[0].max() == 19


def test_identifiers_beyond_64_bits_in_polars():
    table = pl.from_pandas(D).with_columns(id=pl.col("k").cast(pl.Int128) + 10**20)
    fits = (lr.ols("y ~ x", table, cov=lr.Cluster(name)) for name in ("id", "k"))
    assert_allclose(*(fit.se for fit in fits))


@pytest.mark.parametrize("dtype", ["float64", "float32"])
def test_categories_of_floats_are_rounded_as_floats_are(dtype):
    dose = pd.Series([0.3, 0.1 + 0.2, 1 / 3, 1] * 30, dtype=dtype)
    fit = lr.ols("y ~ dose", D.assign(dose=dose.astype("category")))
    assert_allclose(lr.means(fit, "dose").estimate, D.y.groupby(dose.round(3)).mean())
    assert_allclose(fit.predict({"dose": dose}), fit.fitted)


@pytest.mark.parametrize("right", ["I(dose.isin([1 / 3, 1]))", "C(dose, Treatment(2 / 3))"])
def test_a_float_can_name_its_level(right):
    dose = pd.Series([1 / 3, 2 / 3, 1] * 40)
    for column in dose, dose.astype("category"):
        fit = lr.ols(f"y ~ {right}", D.assign(dose=column))
        assert_allclose(fit.coef["Intercept"], D.y[1::3].mean())
        assert_allclose(fit.predict({"dose": dose}), fit.fitted)


@pytest.mark.parametrize("right", ["g + h", "I(g == 'a') + h", "I(np.isin(g, ['a'])) + h"])
def test_a_level_that_no_row_uses_plays_no_part(right):
    data = D.assign(h=["u", "v"] * 60)
    filtered = data.assign(g=pd.Categorical(D.g, list("zabc")))
    incomplete = pd.concat([data, data[:1].assign(g="z", y=np.nan)], ignore_index=True)
    clean = lr.ols(f"y ~ {right}", data)
    for fit in (lr.ols(f"y ~ {right}", table) for table in (filtered, incomplete)):
        pd.testing.assert_frame_equal(lr.means(fit, "h"), lr.means(clean, "h"))
        pd.testing.assert_frame_equal(lr.pairwise(fit, "g"), lr.pairwise(clean, "g"))
        pd.testing.assert_frame_equal(lr.slopes(fit), lr.slopes(clean))


def test_long_identifiers_as_a_predictor():
    data = D.assign(id=pd.array(IDS, "Int64"))
    design = build_design(f"y ~ C(id) + I(id == {10**18 + 3})", data)
    assert len(design.names) == 21
    assert_array_equal(design.X[:, -1], D.k[1:] == 3)
    assert_array_equal(design.encode(design.variables)[0], design.X)
    merged = data.astype({"id": float})
    assert "dtype={'id': str}" in refusal(lr.ols, "y ~ x", merged, cov=lr.Cluster("id"))


def test_categories_are_not_numbers_until_converted():
    data = D.assign(k=pd.Categorical(10**7 * D.k))
    assert "'k' holds categories" in refusal(lr.ols, "y ~ I(k**3)", data)
    assert_allclose(build_design("y ~ I(k.astype(float)**3)", data).X[:, 0], 1e21 * D.k**3)
    ranked = D.assign(g=pd.Categorical(D.g, list("cab"), ordered=True))
    design = build_design("y ~ I(g > 'c')", ranked)
    assert design.encode({"g": ["a", "c"]})[0].tolist() == [[1], [0]]


def test_dates_keep_the_unit_of_the_fit():
    data = D.assign(when=pd.date_range("2020", periods=N).as_unit("s"))
    design = build_design("y ~ I(when.astype('int64'))", data)
    assert design.X[0, 0] == pd.Timestamp("2020").timestamp()
    for when in data.when.dt.as_unit("ns"), data.when.dt.date:
        assert_array_equal(design.encode({"when": when})[0], design.X)
    assert "pd.to_datetime" in refusal(design.encode, {"when": "01/02/2020"})


def test_floats_that_differ_by_rounding_are_one_level():
    design = build_design("y ~ C(dose)", D.assign(dose=[0.3, 0.1 + 0.2, 1.0] * (N // 3)))
    assert design.names == ["Intercept", "C(dose)[T.1]"]
    assert design.encode({"dose": np.float32([0.3, 1])})[0].tolist() == [[0], [1]]


# An index of dates or periods is the time order.

DAYS = pd.date_range("2020", periods=N)


@pytest.mark.parametrize(
    "index",
    [DAYS, DAYS.to_period(), pd.Index(DAYS.date), pd.MultiIndex.from_arrays([D.g, DAYS])],
    ids=["dates", "periods", "date objects", "a level"],
)
def test_dates_give_the_order(index):
    shuffled = D.set_axis(index).iloc[SORTED.index]
    assert_array_equal(build_design("y ~ x", shuffled).periods, SORTED.index)
    ordered, fit = (lr.ols("y ~ x", data, cov=lr.HAC(4)) for data in (D, shuffled))
    assert_allclose(fit.se, ordered.se)
    assert fit.design.dated and not ordered.design.dated


@pytest.mark.parametrize(
    "form",
    [
        lambda dates: dates - dates[0],
        lambda dates: dates.astype(str),
        lambda dates: dates.strftime("%Y/%m/%d"),
        lambda dates: dates.tz_localize("America/New_York").astype(str),
        lambda dates: pd.period_range("1990", periods=len(dates), freq="Q").astype(str),
        lambda dates: dates.astype("timestamp[ns][pyarrow]"),
        pd.CategoricalIndex,
    ],
    ids=["durations", "text", "slashes", "zoned text", "quarters", "Arrow", "categories"],
)
def test_dates_in_other_forms_give_the_order(form):
    shuffled = D.set_axis(form(pd.date_range("2020", periods=N))).sort_values("z")
    fit, expected = (lr.ols("y ~ lag(x)", data, cov=lr.HAC(3)) for data in (shuffled, D))
    assert_allclose([fit.coef, fit.se], [expected.coef, expected.se])


@pytest.mark.parametrize("form", ["%m/%d/%Y", "%d.%m.%y", "%d %b %Y"])
def test_other_dates_in_text_are_refused_only_where_order_matters(form):
    data = D.set_axis(DAYS.strftime(form))[::-1]
    assert_same_fit(fit := lr.ols("y ~ x", data), lr.ols("y ~ x", D))
    assert np.isnan(fit.summary().statistics["durbin_watson"])
    for message in (
        refusal(lr.ols, "y ~ lag(x)", data),
        refusal(lr.ols, "y ~ x", data, cov=lr.HAC(2)),
        refusal(lr.lasso, "y ~ x", data, folds=lr.TimeFolds()),
        refusal(lr.durbin_watson, fit),
        lr.check(fit).loc["Uncorrelated errors", "evidence"],
    ):
        assert "pd.to_datetime" in message
    timed = data.assign(t=np.arange(N)[::-1])
    assert_allclose(lr.ols("y ~ lag(x, time=t)", timed).coef, lr.ols("y ~ lag(x)", D).coef)


@pytest.mark.parametrize("form", ["300{}-01", "1:{}0000", "1.1.{}", "2020-0{}"])
def test_codes_do_not_pass_for_the_dates_beside_them(form):
    index = pd.MultiIndex.from_product([[form.format(j) for j in (1, 2, 3, 4)], DAYS[:30]])
    fits = (lr.ols("y ~ x", D.set_axis(v), cov=lr.HAC(1)) for v in (index, index.droplevel(0)))
    assert_allclose(*(fit.se for fit in fits))


@pytest.mark.parametrize("form", ["3{:03}-01", "1:{}000"])
def test_an_index_of_codes_leaves_the_rows_in_order(form):
    data = D.set_axis([form.format(j) for j in SORTED.index])
    assert_allclose(*(lr.ols("y ~ lag(x)", table).coef for table in (data, D)))


def test_a_missing_date_matters_only_where_order_does():
    data = D.set_axis(DAYS.where(D.k > 0))
    assert_same_fit(lr.ols("y ~ x", data), lr.ols("y ~ x", D))
    assert "date in the index is missing" in refusal(lr.ols, "y ~ x", data, cov=lr.HAC(2))


def test_a_date_can_be_compared():
    fit = lr.ols('y ~ I(t >= "2020-03-01")', D.assign(t=DAYS))
    assert_allclose(fit.coef, lr.ols(np.arange(N) >= 60, D.y).coef)


def test_a_splitter_is_not_given_dates_out_of_order():
    dated, folds = D.set_axis(pd.date_range("2020", periods=N)), TimeSeriesSplit()
    assert "order of their dates" in refusal(lr.lasso, "y ~ x", dated[::-1], folds=folds)
    assert_same_fit(*(lr.lasso("y ~ x", data, folds=folds) for data in (dated, D)))


def test_years_as_unordered_categories_are_in_order_of_value():
    years = pd.Categorical(2000 + D.k, 2000 + rng.permutation(20))
    assert_array_equal(build_design("y ~ x", D, groups=[years]).groups[0], D.k)


# Rank is judged at the precision in which columns came.


@pytest.mark.parametrize("dtype", ["float32", "Float32", "float32[pyarrow]"])
def test_a_sum_of_float32_columns_is_dependent(dtype):
    data = D.astype({"x": dtype, "z": dtype}).assign(s=lambda d: d.x + d.z)
    for arguments in ("y ~ x + z + s", data), (data[list("xzs")], data.y):
        assert "linearly dependent" in refusal(lr.ols, *arguments)
    assert build_design("y ~ w + log(x)", data).precision.tolist() == [2**-52, 2**-23]


def test_float32_rounding_is_followed_through_transforms():
    far = (D[["x", "z"]] + 1000).astype("float32")
    data = far.assign(s=far.x + far.z, p=far.x * far.z, y=D.y)
    for right in "center(x) + center(z) + scale(s)", "log(x / 1000) + log(z / 1000) + log(p / 1e6)":
        assert "dependent" in refusal(lr.ols, f"y ~ {right}", data)
    assert lr.ols("y ~ poly(x, 3) * center(z)", data).k == 8


@pytest.mark.parametrize("shift", [0, 1000])
def test_the_minimum_norm_fit_does_not_fit_float32_rounding(shift):
    fine = D[["x", "z"]] + shift
    tables = (X.assign(s=X.x + X.z) for X in (fine, fine.astype("float32")))
    assert_allclose(*(lr.min_norm(X, D.y).coef for X in tables), rtol=1e-3)


# A total is recognised wherever it stands.

PARTS = D[["g", "x", "y"]].round(1)


def summary_row(label, values):
    return pd.DataFrame([{"g": label, **values[["x", "y"]]}])


TOTAL = PARTS[["x", "y"]].sum()
SIGNED = PARTS.assign(y=PARTS.y - PARTS.y.mean() + 0.01)
SUBTOTALS = [summary_row(f"{g} total", part[["x", "y"]].sum()) for g, part in PARTS.groupby("g")]


@every_model
@pytest.mark.parametrize(
    "pieces",
    [
        [PARTS[:50], summary_row("Total", TOTAL), PARTS[50:]],
        [PARTS, summary_row("Total", TOTAL), summary_row("Average", TOTAL / N)],
        [summary_row("World", TOTAL.round()), PARTS],
        [PARTS, *SUBTOTALS, summary_row("Grand Total", TOTAL)],
        [PARTS, summary_row("Total", TOTAL / [1, N])],
        [PARTS[:4], summary_row("Total", PARTS[["x", "y"]][:4].sum() / [4, 1])],
        [SIGNED, summary_row("World", SIGNED[["x", "y"]].sum())],
        [PARTS, *(row.assign(g="Total") for row in SUBTOTALS), summary_row("Total", TOTAL)],
        [PARTS, summary_row("Total", TOTAL), PARTS, summary_row("Total", TOTAL)],
        [PARTS, *SUBTOTALS, summary_row("Overall total", TOTAL)],
        [PARTS[9:], summary_row("Total (120 firms)", TOTAL)],
        [PARTS, summary_row("U.S. total", TOTAL / [1, N])],
    ],
)
def test_totals(model, pieces):
    data = pd.concat(pieces, ignore_index=True)
    assert "If it holds totals" in refusal(model, "y ~ x", data)
    labelled = data.set_index("g")
    assert "If it holds totals" in refusal(model, labelled[["x"]], labelled.y)


def test_sound_data_are_not_totals():
    codes = {"x": [1, -1] * 4 + [1, 1], "y": [1, 1, -1, -1] * 2 + [1, 1]}
    assert lr.ols("y ~ x", codes).n == 10
    assert lr.ols("y ~ x + g", D.assign(g=["total", "partial"] * 60, y=D.x**2)).n == N
    assert lr.ols("y ~ g", D.assign(g=np.where(D.y > 14, "total knee", "partial knee"))).n == N
    shade = D.assign(g=["light", "heavy", "total shade"] * 40, x=[25, 75, 100] * 40)
    assert lr.ols("y ~ x", shade).n == N
    assert lr.ols("y ~ g", D.assign(note=np.where(D.y == D.y.max(), "total loss", ""))).n == N


def test_a_level_is_a_coverage():
    assert "0.95" in refusal(lr.ols("y ~ x", D).conf_int, 0.05)


# A few recurring labels are a category, digits or not.


@every_door
@pytest.mark.parametrize(
    "levels",
    [["< 5", "5-24", "25-29"], ["0.0cwt", "0.2cwt", "0.4cwt"], ["1", "2", "3+"], ["1", "2", "3"]],
)
def test_recurring_labels(model, call, levels):
    assert len(call(model, D.assign(g=levels * (N // 3)), "g").coef) == 3


@pytest.mark.parametrize(
    "levels",
    [[f"{j} Infantry Brigade" for j in range(15)], ["K", "1", "2", "3", "4", " "]],
)
def test_numbered_names_are_categories(levels):
    assert lr.ols("y ~ g", D.assign(g=np.resize(levels, N))).k == len({*levels} - {" "})


def test_a_series_with_an_empty_name_has_none():
    assert list(lr.ols(D.x.rename(""), D.y).coef.index) == ["Intercept", "x1"]


@pytest.mark.parametrize(
    "cells",
    [
        *(cells * 40 for cells in (["4", "6", "?"], ["4", "6", " "], ["3,5", "4", "4,5"])),
        *(D.x.map(form.format) for form in ("{}", "${:.2f}", "Rs. {:.1f}", "{:.1f}/10")),
        *(D.x.map(form.format) for form in ("{:.1f} square metres", "{:.1f} l/100km")),
    ],
)
def test_misread_numbers(cells):
    assert "numbers as text" in refusal(lr.ols, "y ~ g", D.assign(g=cells))


def test_a_blank_among_numbers_is_quoted_with_a_cure_that_works():
    file = "y,kids\n" + "".join(f"{y},{k % 4}\n" for k, y in enumerate(D.y)) + "3.0, \n"
    assert "na_values=[' ']" in refusal(lr.ols, "y ~ kids", pd.read_csv(io.StringIO(file)))
    assert lr.ols("y ~ kids", pd.read_csv(io.StringIO(file), na_values=[" "])).k == 2


def test_an_empty_last_column():
    filtered = D[D.k > 2]
    with pytest.warns(UserWarning, match="index_col=False"):  # a shifted table could look the same
        fit = lr.ols("y ~ x", filtered.assign(notes=np.nan))
    assert_same_fit(fit, lr.ols("y ~ x", filtered))
    for first in (1.5, 2.5, 3.5), (1, 2, 3), (2105, 1850, 3200), (2001, 2002, 2003), (0, 1, 0):
        shifted = pd.read_csv(io.StringIO("x,y,z\n{},2,3,\n{},4,1,\n{},5,7,\n".format(*first)))
        assert "index_col=False" in refusal(lr.ols, "y ~ x", shifted)
    for first in (0, 1, 2), (0, 50, 100):
        shifted = pd.read_csv(io.StringIO("x,y,z\n{},2,3,\n{},4,1,\n{},5,7,\n".format(*first)))
        with pytest.warns(UserWarning, match="index_col=False"):
            lr.ols("y ~ x", shifted)


# Advice can be followed.


@pytest.mark.parametrize("right", ["g * h", "g + inner"], ids=["an empty cell", "nested factors"])
def test_a_column_that_no_formula_can_name(right):
    h = np.where((D.k % 2 == 0) | (D.g == "c"), "u", "v")
    data = D.assign(h=h, inner=D.g + h)
    assert 'aliased="drop"' in refusal(lr.ols, f"y ~ {right}", data)
    fit = lr.ols(f"y ~ {right}", data, aliased="drop")
    assert_allclose(fit.fitted, data.groupby("inner").y.transform("mean"))


@pytest.mark.parametrize("right", ["g + cr(x, df=4)", "cr(x, df=4) + g"])
def test_a_spline_beside_all_the_levels_of_a_factor(right):
    assert_allclose(lr.ols(f"y ~ 0 + {right}", D).fitted, lr.ols(f"y ~ {right}", D).fitted)


def test_knots_stay_inside_a_capped_variable():
    capped = D.assign(x=D.x.clip(3, 6))
    assert lr.ols("y ~ bs(x, df=7)", capped).k == 8
    assert "strictly between 3 and 6" in refusal(lr.ols, "y ~ bs(x, knots=[4, 6])", capped)


# A transform means what it says, or is refused.


@pytest.mark.parametrize(
    ("term", "advice"),
    [
        ("cc(k, df=5)", "lower_bound=0, upper_bound=12"),
        ("scale(x, z)", "scale(x) + scale(z)"),
        ("standardize(x, z)", "scale(x) + scale(z)"),
        ("I(g.isin(['a', 'd']))", "never 'd'"),
        ("factor(k)", "C(g)"),
        ("as.factor(k)", "C(g)"),
        ("ns(x, 3)", "cr(x"),
        ("relevel(g, 'b')", "Treatment("),
    ],
)
def test_transforms_that_are_refused(term, advice):
    assert advice in refusal(lr.ols, f"y ~ {term}", D)


def test_transforms_that_mean_what_they_say():
    cycle = build_design("y ~ cc(k, df=5, lower_bound=0, upper_bound=12)", D)
    january, december, again = cycle.encode({"k": [1, 12, 13]})[0]
    assert np.allclose(january, again) and not np.allclose(january, december)
    assert set(build_design("y ~ np.add(x > 5, z > 5)", D).X[:, 0]) == {0, 1, 2}
    raw = build_design("y ~ poly(x, 3, raw=True)", D)
    assert_allclose(raw.X[:, raw.names.index("poly(x, 3, raw=True)[3]") - 1], D.x**3)
    twice = build_design("y ~ I(center(x) * center(x))", D)
    assert_allclose(twice.encode(D[:2])[0], twice.X[:2])


def test_levels_that_could_be_taken_for_something_else():
    design = build_design("y ~ g:x", D.assign(g=D.g.map({"a": "__a", "b": "b:c", "c": "{0}"})))
    assert design.names[1:] == ["g[__a]:x", "g[b:c]:x", "g[{0}]:x"]


def test_the_response_before_the_predictors():
    assert "(X, y), not (y, X)" in refusal(lr.ols, D.y, D[["x", "z"]])


# Limits come before the work.


def test_more_columns_than_rows_are_never_built():
    ids = np.arange(20_000)
    data = {"y": 1.0, "g": ids % 149, "h": ids % 150}
    tracemalloc.start()
    message = refusal(lr.ols, "y ~ C(g) * C(h)", data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert "lr.ridge" in message and peak < 50e6


@pytest.mark.parametrize(
    "right",
    [
        "I(" + "(" * 3000 + "x" + ")" * 3001,
        "(x + " * 3000 + "z" + ")" * 3000,
        f"I({'x + ' * 400}z)",
    ],
    ids=["brackets in a term", "brackets round terms", "a long sum"],
)
def test_deep_formulas_are_refused_in_words(right):
    assert "nest" in refusal(lr.ols, f"y ~ {right}", D)


@pytest.mark.parametrize("label", ["Subtotal", "Sub total", "grand_total", "Total, both sexes"])
def test_subtotals_are_refused_by_any_name(label):
    rows = D[["x", "y"]].abs().assign(name="part")
    sums = rows[["x", "y"]].groupby(np.arange(N) // 40).sum().assign(name=label)
    assert "sum of the others" in refusal(lr.ols, "y ~ x", pd.concat([rows, sums]))


def test_a_giant_whose_name_starts_with_total_is_data():
    giant = pd.DataFrame({"x": [20 * D.x.max()], "y": [9 * D.y.max()], "g": ["TotalEnergies"]})
    assert lr.ols("y ~ x", pd.concat([D, giant], ignore_index=True)).n == N + 1


@pytest.mark.parametrize("dtype", [float, "category"])
def test_a_computed_float_is_named_as_it_would_be_typed(dtype):
    data = D.assign(dose=pd.Series(np.arange(1, 4).repeat(40) * 0.1).astype(dtype))
    assert lr.ols("y ~ C(dose)", data).coef.index[-1] == "C(dose)[T.0.3]"


@pytest.mark.parametrize("dtype", ["float32", "Float32", "float16"])
@pytest.mark.parametrize("test", ["dose > 0.1", "dose == 0.3", "dose.isin([0, 0.1])"])
def test_narrow_floats_are_compared_as_they_were_typed(dtype, test):
    data = D.assign(dose=[0, 0.1, 0.2, 0.3] * 30)
    fits = (lr.ols(f"y ~ I({test})", table) for table in (data.astype({"dose": dtype}), data))
    assert_allclose(*(fit.coef for fit in fits))


def test_two_spellings_of_a_third_are_one_level():
    data = D.assign(a=pd.Categorical([1 / 3, 1 - 2 / 3, 2 / 3, 1] * 30))
    assert lr.ols("y ~ I(a.isin([1 / 3, 1]))", data).design.X.sum() == 90
