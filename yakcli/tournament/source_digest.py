"""A source digest tells installed yakclis apart. A cluster's machines are asked for it by name."""

from hashlib import sha256
from pathlib import Path

import yakcli


def _source_digest() -> str:
    """Digest the Python and the C, but not an editor's hidden files."""
    root, digest = Path(yakcli.__file__).parent, sha256()
    for path in sorted([*root.rglob("[!.]*.py"), *root.rglob("[!.]*.[ch]")]):
        digest.update(path.relative_to(root).as_posix().encode())
        digest.update(sha256(path.read_bytes()).digest())
    return digest.hexdigest()[:12]


# The source can change, and the results with it, while the version stays the same.
BUILD = f"{yakcli.__version__} (source {_source_digest()})"
