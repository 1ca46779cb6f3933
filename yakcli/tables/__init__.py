"""This package reads files of rolls: plain lines, JSON, and saved or pasted tables."""
