"""The C kernel: array loops for solving and playing scorecard games.

The kernel knows no particular game. It is given the dice and the card as arrays, which tables.py
describes, so read that first. points.py, probability.py, distribution.py and play.py each check
their arrays and then call the C file of the same name.
"""
