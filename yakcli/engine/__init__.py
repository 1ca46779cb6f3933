"""The engine keeps a game as its setup plus its log, in JSON documents, files and pipes."""
