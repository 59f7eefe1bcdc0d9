import pytest

from tests.browser.lab import CHROMIUM


@pytest.fixture(scope="session", autouse=True)
def _require_chromium():
    if CHROMIUM is None:
        pytest.skip("Chromium is not on PATH, so the browser tests cannot run")
