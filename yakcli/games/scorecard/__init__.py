"""Scorecard games have throws, holds and a card of tricks: Yakzee, Yahtzee and Yatzy."""
