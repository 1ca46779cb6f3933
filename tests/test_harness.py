"""Tests of the test setup itself."""

import sys

import pytest

from tests.helpers import ROOT, shell


@pytest.mark.slow
def test_children_get_signals_that_pytest_was_told_to_ignore():
    interrupted = "tests/engine/test_files.py -k ctrl_c_is_silent"
    command = f"{sys.executable} -m pytest -n0 -p no:cacheprovider --timeout 60 {interrupted}"
    result = shell(f"nohup {command} & wait $!", cwd=ROOT)
    assert (result.code, "1 passed" in result.out) == (0, True), result.out
