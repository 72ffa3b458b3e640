"""``lr.table``: its rows and its options."""

import re

import pytest

import linreg_lib as lr

HOUSES = lr.datasets.load("toy_houses")
AMES = lr.datasets.load("ames")


def row(table, label):
    return table.to_frame().loc[label].tolist()


def test_table_lines_up_terms_and_always_states_n_and_the_errors():
    small = lr.ols("price ~ age", HOUSES.head(60))
    big = lr.ols("price ~ size + age", HOUSES, cov="HC3")
    table = lr.table({"Small": small, "Big": big})
    lines = table.to_markdown().splitlines()
    assert lines[0] == "| Term | Small | Big |"
    at = lines.index(f"| size |  | {big.coef['size']:.1f} |")
    assert lines[at + 1] == f"|  |  | ({big.se['size']:.1f}) |"
    for text in (str(table), table.to_html(), table.to_markdown(), table.to_latex()):
        assert re.search(r"Observations\D+60\D+100\b", text)
        assert "classical in Small; HC3 in Big" in text


def test_table_reduces_an_omitted_term_to_one_row():
    fits = [lr.ols(f"price ~ {terms}", AMES) for terms in ("area", "area + neighborhood")]
    table = lr.table(fits, omit=["neighborhood"])
    assert row(table, "neighborhood") == ["no", "yes"]
    assert "Old_Town" not in str(table)
    with pytest.raises(lr.DataError, match="neighborhood"):
        lr.table(fits, omit=["district"])


@pytest.mark.parametrize("fits", [[], {}, None, "fit", [HOUSES]])
def test_table_refuses_what_is_not_a_fit(fits):
    with pytest.raises(lr.DataError, match="lr.ols"):
        lr.table(fits)


def test_an_interaction_has_one_row_however_it_was_written():
    fits = [
        lr.ols(f"price ~ {terms}", AMES) for terms in ("area * central_air", "central_air * area")
    ]
    cells = lr.table(fits).to_frame()
    assert cells["(1)"].equals(cells["(2)"]) and (cells != "").all(axis=None)
    assert row(lr.table(fits, omit="central_air:area"), "central_air:area") == ["yes", "yes"]


def test_two_columns_whose_names_look_like_interactions_keep_their_rows():
    fit = lr.ols(HOUSES[["size", "age"]].set_axis(["a:b", "b:a"], axis=1), HOUSES["price"])
    assert [row(lr.table(fit), name) for name in ("a:b", "b:a")] == [["997.7"], ["550.4"]]


def test_precision_is_even_along_a_row():
    fits = [lr.ols(f"{response} ~ size", HOUSES) for response in ("I(10 * price)", "price")]
    assert row(lr.table(fits), "size") == [f"{fit.coef['size']:.1f}" for fit in fits]
    assert row(lr.table(fits, digits=2), "size") == [f"{fit.coef['size']:.2f}" for fit in fits]


def test_the_options_choose_rows_labels_statistics_and_stars():
    fit = lr.ols("price ~ size * age", HOUSES)
    labels = {"size": "Floor area", "price": "Price"}
    options = {"keep": ["age:size", "size"], "labels": labels, "statistics": ["aic"]}
    table = lr.table(fit, digits=1, stars=True, caption="Prices", **options)
    shown = ["Floor area × age", "", "Floor area", "", "Response", "Observations", "AIC"]
    assert table.to_frame().index.tolist() == shown
    assert row(table, "Floor area") == [f"{fit.coef['size']:.1f}***"]
    assert row(table, "Response") == ["Price"] and row(table, "AIC") == [f"{fit.aic:.1f}"]
    for text in str(table), table.to_html(), table.to_markdown(), table.to_latex():
        assert "Prices" in text and "Not shown" in text
    assert "*" not in str(lr.table(fit))


@pytest.mark.parametrize(
    "option", [{"keep": ["rooms"]}, {"statistics": ["R2"]}, {"digits": -1}, {"stars": "no"}]
)
def test_a_bad_option_is_refused(option):
    with pytest.raises(lr.DataError, match="rooms|statistics|digits|stars"):
        lr.table(lr.ols("price ~ size", HOUSES), **option)


def test_a_label_serves_each_level_of_a_category():
    table = lr.table(lr.ols("price ~ central_air", AMES), labels={"central_air": "Cooling"})
    assert "Cooling[T." in str(table) and "central_air" not in str(table)


def test_different_models_stand_side_by_side():
    women = lr.datasets.load("mroz")
    fits = [
        lr.ols("hours ~ education | age", women),
        lr.glm("works ~ education", women, family="binomial"),
        lr.iv("hours ~ [education ~ mother_education]", women),
    ]
    table = lr.table(fits, digits=3)
    assert row(table, "education") == [f"{fit.coef['education']:.3f}" for fit in fits]
    assert row(table, "Method") == ["Least squares", "Logistic", "Two-stage least squares"]
    assert row(table, "Fixed effects: age") == ["yes", "no", "no"]
    assert row(table, "Deviance") == ["", f"{fits[1].deviance:.3f}", ""]
    assert row(table, "First-stage F")[2] == f"{fits[2].first_stage['education'].statistic:.1f}"


def test_headings_and_labels_must_make_sense():
    fit = lr.ols(HOUSES[["size"]].set_axis([1], axis=1), HOUSES["price"])
    assert "Area" in lr.table([fit], labels={1: "Area"}).to_frame().index
    with pytest.raises(lr.DataError, match="labels must be a dict"):
        lr.table([fit], labels=["Area"])
    with pytest.raises(lr.DataError, match="same heading"):
        lr.table({1: fit, "1": fit})
