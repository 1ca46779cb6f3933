"""Boards, tables, CSV and plots. Rich is given Text and never markup, so names stay text."""
