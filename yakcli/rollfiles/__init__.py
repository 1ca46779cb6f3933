"""Files of rolls: plain lines, JSON, and tables as people save or paste them."""
