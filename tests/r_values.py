"""Values from R. Each entry of the files in reference/ names the call that produced it."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd

import coursekit as ck
from tests.nist import OUTSIDE

EXTERNAL_TABLES = ("saheart", "eyedata")  # tables that the project may not contain


def load_reference(name):
    directory = OUTSIDE.parent / "reference" if name in EXTERNAL_TABLES else Path(__file__).with_name("reference")
    return json.loads((directory / f"{name}.json").read_text(encoding="utf-8"))


def load_table(name):
    data = pd.read_csv(OUTSIDE / f"{name}.csv") if name in EXTERNAL_TABLES else ck.load(name)
    if name == "advertising":
        data["RadioLevel"] = pd.cut(data.Radio, [-np.inf, 15, 30, np.inf], labels=["low", "mid", "high"])
    return data


def extract_formulas(call):
    return re.findall(r"lm\((.*?), (?:data|family)", call)


def assert_close(actual, expected, rtol=1e-9):
    np.testing.assert_allclose(np.asarray(actual, float), np.asarray(expected, float), rtol=rtol, atol=0)
