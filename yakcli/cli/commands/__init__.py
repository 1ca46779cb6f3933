"""Each command, or group of commands, has a file here that is named for it."""
