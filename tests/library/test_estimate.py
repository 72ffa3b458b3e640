"""What holds for every estimator: it is frozen, repeatable, and honest about dependent columns."""

import pickle
from functools import partial

import numpy as np
import pandas as pd
import pytest

import linreg_lib as lr
from tests.library.inference_cases import close, sample

DATA = sample().assign(y=lambda d: d.y.abs(), a=lambda d: d.w + np.sin(d.firm))
MODELS = {
    "ols": lambda right, data=DATA, **k: lr.ols(f"y ~ {right}", data, **k),
    "absorbed": lambda right, data=DATA, **k: lr.ols(f"y ~ {right} | firm", data, **k),
    "glm": lambda right, data=DATA, **k: lr.glm(f"y ~ {right}", data, family="quasipoisson", **k),
    "iv": lambda right, data=DATA, **k: lr.iv(f"y ~ {right} + [w ~ a]", data, **k),
}
every_model = pytest.mark.parametrize("model", MODELS.values(), ids=MODELS)


def arrays_in(value):
    """Every array that can be reached by public attributes."""
    if isinstance(value, np.ndarray):
        yield value
    elif isinstance(value, tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from arrays_in(item)
    elif hasattr(value, "__dataclass_fields__"):
        yield from arrays_in({k: v for k, v in vars(value).items() if k[0] != "_"})


@every_model
@pytest.mark.parametrize("copy", [lambda fit: fit, lambda fit: pickle.loads(pickle.dumps(fit))])
def test_nothing_in_a_fit_can_be_edited(model, copy):
    fit = copy(model("x + g", weights="w", cov=lr.Cluster("firm", kind="CR2")))
    arrays = list(arrays_in(fit))
    assert len(arrays) > 15 and not any(array.flags.writeable for array in arrays)
    with pytest.raises(ValueError, match="read-only"):
        fit.solution.coef[1] = 99
    for edit in (fit.design.names.sort, fit.design.terms.clear, fit.design.levels["g"].pop):
        with pytest.raises(TypeError, match="never changes"):
            edit()
    with pytest.raises(AttributeError):
        fit.solution.rss = 0


@every_model
def test_a_refit_is_a_fit_to_those_rows(model):
    keep, cov = (DATA.firm > 4).to_numpy(), lr.Cluster("firm")
    fit = model("x + z", cov=cov)
    close(
        fit.refit(fit.design.take(keep)).conf_int(), model("x + z", DATA[keep], cov=cov).conf_int()
    )


@every_model
def test_a_level_is_a_coverage(model):
    with pytest.raises(lr.DataError, match="0.95"):
        model("x").conf_int(0.05)


@every_model
def test_habits_from_other_packages_get_a_hint(model):
    fit = model("x")
    habits = {"params": "coef", "bse": "se", "pvalues": "p", "rsquared": "r2", "coef_": "coef"}
    for theirs, ours in habits.items():
        with pytest.raises(AttributeError, match=rf"\.{ours}\b"):
            getattr(fit, theirs)


@every_model
def test_rank_is_judged_at_the_precision_in_which_columns_came(model):
    data = DATA.astype({"x": "float32", "z": "float32"}).assign(total=lambda d: d.x + d.z)
    with pytest.raises(lr.DataError, match="'x', 'z', 'total' are linearly dependent"):
        model("x + z + total", data)
    close(model("x + z", data).se, model("x + z").se, 1e-5)


def test_so_it_is_for_arrays():
    X = DATA[["x", "z"]].to_numpy("float32")
    with pytest.raises(lr.DataError, match="linearly dependent"):
        lr.ols(np.c_[X, X.sum(axis=1)], DATA.y)


@every_model
@pytest.mark.parametrize("cov", ["classical", "HC1", lr.Cluster("firm", kind="CR2")], ids=str)
def test_later_dependent_columns_are_dropped(model, cov):
    data = DATA.assign(total=DATA.x + 3 * DATA.z, seven=7.0)
    with pytest.warns(UserWarning, match="Dropped.*'total', 'seven'"):
        fit = model("x + z + total + seven + g", data, cov=cov, aliased="drop")
    plain = model("x + z + g", cov=cov)
    assert fit.aliased == ["total", "seven"] and fit.coef[fit.aliased].isna().all()
    assert (fit.k, fit.df_resid) == (plain.k, plain.df_resid)
    close(fit.conf_int().dropna(), plain.conf_int(), 1e-7)
    close(fit.f_test.statistic, plain.f_test.statistic, 1e-7)
    close(fit.predict(data), plain.predict(data), 1e-7)
    assert fit.predict(data.assign(total=data.total + 1)).isna().all()

    # The data tell us the effect of raising x and the total together, and not that of x alone.
    L = pd.DataFrame([{"x": 1, "total": 1}, {"x": 1}], columns=fit.coef.index).fillna(0)
    estimate, se, _ = fit.combine(L.to_numpy(float))
    close([estimate[0], se[0]], [plain.coef["x"], plain.se["x"]], 1e-7)
    assert np.isnan([estimate[1], se[1]]).all()


@pytest.mark.parametrize("cell", ["a0", "a1", "c2"])
def test_an_empty_cell_alone_has_no_prediction(cell):
    data = DATA.assign(h=(DATA.firm % 3).astype(str))
    empty, fitting = (data.g + data.h == cell), partial(lr.ols, "y ~ g * h")
    with pytest.raises(lr.DataError, match='aliased="drop"'):
        fitting(data[~empty])
    with pytest.warns(UserWarning, match="Dropped"):
        bands = fitting(data[~empty], aliased="drop").interval(data, "mean")
    assert bands.isna().all(axis=1).equals(empty)
    close(bands.fit[~empty], data.groupby(["g", "h"]).y.transform("mean")[~empty])


def test_a_misspelt_option_is_refused():
    with pytest.raises(lr.DataError, match="'drop'"):
        lr.ols("y ~ x", DATA, aliased="Drop")
