"""A game as its setup plus its log; the JSON document; files, locks and pipes."""
