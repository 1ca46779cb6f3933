"""`yak strategy`: a short way to play well, which a person can take to a real table."""
