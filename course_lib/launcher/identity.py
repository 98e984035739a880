"""Keep a browser tab to the folder that it was opened from.

A tab outlives its server. Its cookie is good for the next server on that port, whatever folder that one serves, so
the tab could save its lesson over another. But a tab also sends its first token with every request.
"""

import hashlib
import os
import secrets
from pathlib import Path
from typing import Any

from jupyter_server.auth.identity import PasswordIdentityProvider

from course_lib.launcher.workspace import holds_solutions

DIGEST_LENGTH = 16


def new_token(folder: Path) -> str:
    """A digest of the folder and its edition, and then a secret."""
    digest = hashlib.sha256(os.fsencode(folder.resolve()) + bytes([holds_solutions(folder)]))
    return digest.hexdigest()[:DIGEST_LENGTH] + secrets.token_hex(24)


class FolderIdentity(PasswordIdentityProvider):
    """Refuses a request that carries another folder's token, whatever its cookie."""

    def get_user(self, handler: Any) -> Any:
        token = self.get_token(handler)
        if token and not token.startswith(self.token[:DIGEST_LENGTH]):
            return None
        return super().get_user(handler)
