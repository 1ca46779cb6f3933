import pytest


def slow(*cases):
    """Mark some of a test's parameter sets as slow."""
    return [
        pytest.param(*case if isinstance(case, tuple) else [case], marks=pytest.mark.slow)
        for case in cases
    ]
