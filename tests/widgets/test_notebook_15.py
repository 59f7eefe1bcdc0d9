import numpy as np
import pandas as pd
import pytest

import coursekit as ck
from tests.r_values import load_reference
from tests.widgets.inspection import find_defects

R = load_reference("advertising")
SCENES = {
    "explore": {
        "First predictor alone": lambda r: r["k"] == 2 and r["r2"] == pytest.approx(R["tv"]["r2"]),
        "Several predictors": lambda r: r["k"] == 4 and r["r2"] == pytest.approx(R["full"]["r2"]),
    }
}


@pytest.mark.parametrize(
    "name", ["Prix (€)", "$a_$ <img src=x onerror=alert(1)>", "a'] + [open('x', 'w')] + ['b", "`", "{n}", 7]
)
def test_column_name_is_escaped_and_the_code_gives_the_same_fit(ads, name):
    data = ads.rename(columns={"TV": name}).assign(g=["<img src=x>", "$b"] * 100)
    demo = ck.widgets.explore(data, predictors=[name, "g"], model="HC3")
    assert "<img" not in demo.readouts.value and not find_defects(demo)
    fit = eval(demo.numbers["code"], {"ck": ck, "data": data})
    assert (fit.r2, fit.covariance) == (demo.numbers["r2"], "HC3")
    assert eval(demo.code(), {"ck": ck, "data": data}).numbers == demo.numbers


@pytest.mark.parametrize("call", ["explore()", "explore(subset)", "explore(data=subset)", "explore(columns)"])
def test_code_names_the_callers_variable(ads, call):
    namespace = {"ck": ck, "pd": pd, "data": ads[:20], "subset": ads[:50], "columns": ads[:70].to_dict("list")}
    demo = eval(f"ck.widgets.{call}", namespace)
    assert eval(demo.numbers["code"], namespace).n == eval(demo.code(), namespace).numbers["n"] == demo.numbers["n"]


@pytest.mark.parametrize(
    "call", ["ck.widgets.explore(data[:50])", "(lambda data: ck.widgets.explore(data))(data[:50])"]
)
def test_code_for_a_table_with_no_global_name_cannot_run(ads, call):
    demo = eval(call, namespace := {"ck": ck, "data": ads})
    for code in (demo.numbers["code"], demo.code()):
        with pytest.raises(SyntaxError):
            eval(code, namespace)


def test_scenes_keep_the_response_model_and_missing_value_setting(ads):
    ads.loc[3, "TV"] = np.nan
    demo = ck.widgets.explore(ads)
    demo.set(response="TV", missing="drop", model="HC3")
    for scene, predictor_count in zip(demo.scenes, (1, 3), strict=True):
        demo.scene(scene)
        assert (demo.numbers["n"], demo.numbers["k"]) == (199, predictor_count + 1)
        assert demo.numbers["code"].endswith("ads['TV'], covariance='HC3', missing='drop')")


@pytest.mark.parametrize(
    "change",
    [
        lambda d: d.assign(Total=d.TV + d.Radio)[["TV", "Radio", "Total", "Newspaper", "Sales"]],
        lambda d: d.assign(Sales=d.Sales.where(d.market > 3)),
        lambda d: d.mask(np.eye(200, 5, dtype=bool)),
        lambda d: d.assign(Large=d.TV > 100),
        lambda d: d.assign(Constant=1, Empty=np.nan, Infinite=np.inf),
        lambda d: d[["Sales"]].assign(Name=d.market.map("m{}".format), Group=list("ab") * 100),
        lambda d: d[:4],
    ],
)
def test_default_settings_give_a_fit(ads, change):
    assert ck.widgets.explore(change(ads)).numbers["k"] >= 2


@pytest.mark.parametrize("name", ["anscombe", "breast_cancer", "challenger", "diabetes", "gasoline", "puromycin"])
def test_every_data_set_opens_on_a_fit_and_shows_its_columns(name):
    demo = ck.widgets.explore(data := ck.load(name))
    assert demo.numbers and demo.controls["predictors"].rows == min(data.shape[1], 10)


def test_binary_response_selects_the_logistic_model():
    demo = ck.widgets.explore(ck.load("challenger"), predictors="temperature")
    assert demo.numbers["deviance"] == pytest.approx(load_reference("challenger")["binary"]["logit"]["deviance"])
    assert not find_defects(demo)


def test_missing_value_message_names_the_widgets_control(ads):
    ads.loc[3, "TV"] = np.nan
    demo = ck.widgets.explore(ads, predictors="TV", missing="raise")
    assert 'choose "Drop those rows"' in demo.lines[0]
    demo.controls["missing"].value = "drop"
    assert demo.numbers["n"] == 199 and "1 row with missing values dropped" in demo.lines[1]


def test_text_table_and_exact_fit_raise_no_exception():
    assert ck.widgets.explore(pd.DataFrame({"a": list("xyzx"), "b": list("pqrs")})).numbers == {}
    for plots in ("shape", "spread"):
        assert "exact" in ck.widgets.explore({"x": [1, 2, 4, 8], "y": [2, 4, 8, 16]}, plots=plots).lines[1]
