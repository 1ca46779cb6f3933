"""A scorecard game's strategy: a ranked list of what to hold, and a par for each box.

plan.py says what such a plan means, and needs no NumPy. vocabulary.py lists what its lines may say,
and decisions.py plays it in the kernel. search.py looks for a good one, and measure.py tests that.
"""
