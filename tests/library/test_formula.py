"""Formulas give formulaic's columns, repeat them on new rows, and refuse what would mislead."""

import pickle

import numpy as np
import pandas as pd
import pytest
from formulaic import model_matrix

import linreg_lib as lr
from linreg_lib.design import build_design
from tests.library.design_cases import refusal, small

rng = np.random.default_rng(0)
DATA = pd.DataFrame(rng.uniform(1, 9, (60, 3)), columns=["y", "x", "z"]).assign(
    g=rng.choice(list("cab"), 60), h=rng.choice(list("uv"), 60), k=rng.choice([4, 6, 10], 60)
)
FORMULAS = """
    1; x + z; 0 + x; x - 1; -1 + x; .; . - k; (. - k - z)**2; g; 0 + g; 0 + g + h; x + g; g + x
    x*g; x:g; g/x; g/h; g:h; 0 + g:h; g*h; g*h*x; g + g:h:x; x:z + x:z:g; g:h + g:C(k); z:x + x
    (x + z + g)**2 - x:z; (x + g + h)**3; (x + z):g; C(k); x + C(x > 4); log(x) + np.sqrt(z)
    I(x**2) + {x * z}; C(g, Treatment('b')) * x; C(g, contr.treatment(base='c'))
    C(g, levels=['b', 'c', 'a']); C(g, Sum) * h; C(g, Helmert); C(k, Poly); C(g, Diff)
    center(x) * scale(z); I(center(x)**2); standardize(x); poly(x, 3)
    poly(x, 2) * g; poly(x, 2):poly(z, 2); bs(x, df=6); bs(log(x), df=4):h
    bs(x, knots=[3, 6], degree=1); cr(x, df=4, constraints='center')
    cc(x, df=4, constraints='center', lower_bound=0, upper_bound=10); x + np.maximum(x - 4, 0)
"""


@pytest.mark.parametrize(
    "right", [f.strip() for f in FORMULAS.strip().replace("\n", ";").split(";")]
)
def test_columns_match_formulaic_and_replay(right):
    design = build_design(f"log(y) ~ {right}", DATA)
    y, X = model_matrix(f"log(y) ~ {right}", DATA, context={})
    assert design.names == list(X.columns)
    np.testing.assert_allclose(design.X, X.to_numpy(float)[:, design.intercept :], atol=1e-13)
    np.testing.assert_array_equal(design.y, y["log(y)"])
    spans = {str(t): list(at) for t, at in X.model_spec.term_indices.items() if str(t) != "1"}
    assert list(map(list, design.terms.values())) == list(spans.values())

    restored = pickle.loads(pickle.dumps(design))
    for rows in ([41], [7, 3, 3]):
        new = DATA.iloc[rows, ::-1]
        np.testing.assert_allclose(restored.encode(new)[0], design.X[rows], atol=1e-13)
        np.testing.assert_array_equal(restored.encode_response(new), design.y[rows])


def test_reference_levels_are_stated():
    ordered = DATA.assign(h=pd.Categorical(DATA.h, ["w", "v", "u"]))
    design = build_design("y ~ g + h + C(k, Treatment(10))", ordered)
    assert design.references == {"g": "a", "h": "v", "C(k, Treatment(10))": 10}
    assert build_design("y ~ 0 + g", DATA).references == {}


def test_levels_keep_their_identity():
    names = build_design("y ~ C(k)", DATA.astype({"k": float})).names
    assert names == ["Intercept", "C(k)[T.6]", "C(k)[T.10]"]
    assert len(build_design("y ~ C(k)", DATA.assign(k=DATA.k + 2**60)).names) == 3


def test_transforms_learn_from_complete_rows_only():
    data = small(x=[1, 2, np.nan, 4, 5, 6, 7, 1000], y=[*range(7), None]).set_axis([0, 1] * 4)
    with pytest.warns(UserWarning, match="x: 1"):
        design = build_design("y ~ center(x)", data)
    assert design.encode({"x": 10})[0].item() == pytest.approx(10 - 25 / 6)


def test_similar_names_have_their_own_state():
    data = small(**{"price ($)": lambda d: d.x, "price (€)": lambda d: 100 * d.z})
    before = np.random.get_state()[1].copy()  # noqa: NPY002
    design = build_design("y ~ center(`price ($)`) + center(`price (€)`)", data)
    assert design.encode({"price ($)": 0, "price (€)": 0})[0].tolist() == [[-4.5, -462.5]]
    np.testing.assert_array_equal(np.random.get_state()[1], before)  # noqa: NPY002


@pytest.mark.parametrize("spline", ["bs(x, df=6)", "bs(x, knots=[4], degree=2)", "cr(x, df=4)"])
def test_splines_continue_along_their_tangent(spline):
    fit = lr.ols(f"y ~ {spline}", DATA)
    for edge, outwards in ((DATA.x.min(), -1), (DATA.x.max(), 1)):
        inside, at, *beyond = fit.predict({"x": edge + outwards * np.array([-1e-6, 0, 1, 50])})
        slope = (at - inside) / 1e-6
        np.testing.assert_allclose((np.array(beyond) - at) / [1, 50], slope, rtol=1e-4)


@pytest.mark.parametrize("spline", ["cr(x", "cc(x, lower_bound=0, upper_bound=10"])
def test_a_cubic_spline_spans_the_constant_exactly_once(spline):
    with_intercept = lr.ols(f"y ~ {spline}, df=4)", DATA)
    without = lr.ols(f"y ~ 0 + {spline}, df=5)", DATA)
    np.testing.assert_allclose(with_intercept.fitted, without.fitted)


def test_a_polynomial_of_too_high_a_degree_is_not_noise():
    assert "poly(k, 3)[3]" in refusal(lr.ols, "y ~ poly(k, 3)", DATA)
    assert lr.ridge("y ~ poly(k, 3)", DATA, penalty=1).coef.iloc[-1] == 0


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        ("I((x > 2) + (x > 6))", [0, 0, 1, 1, 1, 1, 2, 2]),
        ("I(~flag)", [1, 1, 1, 1, 0, 0, 0, 0]),
        ("I(flag & (g == 'c'))", [0, 0, 0, 0, 1, 1, 0, 0]),
        ("I(g.map({'a': 1, 'b': 2, 'c': 5}))", [1, 1, 2, 2, 5, 5, 1, 2]),
        ("I(when.dt.day)", range(1, 9)),
        ("I(2 * log)", range(2, 18, 2)),
        ("I(Diff - 1)", range(8)),
        ("x.clip(3, 6)", [3, 3, 3, 4, 5, 6, 6, 6]),
    ],
)
def test_expressions(term, expected):
    data = small(flag=lambda d: d.x > 4, when=pd.date_range("2024", periods=8), log=lambda d: d.x)
    data["Diff"] = data.x  # also the name of a contrast
    assert build_design(f"y ~ {term}", data).X[:, 0].tolist() == list(expected)


@pytest.mark.parametrize(
    ("formula", "advice"),
    [
        ("y ~ log(x)**2", "I(log(x)**2)"),
        ("y ~ x**0.5", "I(x**0.5)"),
        ("y ~ x - z", "I(x - z)"),
        ("y ~ x + (-z)", "I(-x)"),
        ("y ~ x/z", "I(x/z)"),
        ("y ~ x/100", "I(x / 100)"),
        ("y ~ 'x'", "backticks"),
        ("y - z ~ x", "I(y - z)"),
        ("g ~ x", "data['g'] == 'a'"),
        ("C(g) ~ x", "one column of numbers"),
        ("y ~ log(x, z)", "only 1 argument"),
        ("y ~ ln(x)", "log(x)"),
        ("y ~ log(g)", "'g' holds categories"),
        ("y ~ I(g > 'a')", "'g' holds categories"),
        ("y ~ I(x > 2 and z > 2)", "&"),
        ("y ~ x.fillna(0)", "new column"),
        ("y ~ I(x.mean())", "one value for each row"),
        ("y ~ I(2)", "uses no column"),
        ("y ~ C(g, 'b')", "Treatment("),
        ("y ~ C(g, Treatment('B'))", "'a', 'b', 'c'"),
        ("y ~ C(g, levels=['a', 'b'])", "'c' is not among"),
        ("y ~ C(g.map({'a': 1}))", "row 2"),
        ("y ~ bs(x, dof=4)", "dof"),
        ("y ~ 0", "no predictors"),
        *[(text, "'y ~ x") for text in ("", "y", "~ x", "y ~", "y = x", "y ~ (x", "y ~ x |")],
    ],
)
def test_refusals_give_the_cure(formula, advice):
    assert advice in refusal(build_design, formula, small())


def test_a_comparison_takes_new_levels_but_not_slips():
    design = build_design("y ~ I(g == 'a')", small())
    assert design.encode({"g": ["a", "d"]})[0].tolist() == [[1], [0]]
    assert "'a', 'b', 'c'" in refusal(design.encode, {"g": "A"})
    assert "'a', 'b', 'c'" in refusal(design.encode, {"g": 1})


def test_names_and_cells_are_never_evaluated(tmp_path):
    marker = tmp_path / "ran"
    code = f"open({str(marker)!r}, 'w')"
    names = [code, f"{{{code}}}", f"` + {code} + `", "1", "log(x)", "x:z", "np"]
    data = DATA[["y"]].assign(**{name: rng.normal(size=60) for name in names})
    data["g"] = DATA.h.map({"u": "a", "v": code})
    design = build_design("y ~ .", data)
    assert design.names == ["Intercept", *names, f"g[T.{code}]"]
    np.testing.assert_array_equal(design.encode(data)[0][:, :-1], data[names])
    inside = build_design(f"y ~ abs(`{code}`) + abs(`np`)", data)
    np.testing.assert_array_equal(inside.X, data[[code, "np"]].abs())
    assert not marker.exists()
