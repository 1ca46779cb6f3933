"""The kernel holds the array loops, in C. It takes dice and cards as data, and knows no game.

Each Python file here checks its arrays and then calls the C file of the same name.
"""
