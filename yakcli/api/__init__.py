"""The public library: one function or class for each question that a command answers.

Import these names from `yakcli`, which loads each module on first use.
"""
