"""What a phone computes, by another library than the server's."""

import time
from base64 import b32decode

from cryptography.hazmat.primitives.hashes import SHA1
from cryptography.hazmat.primitives.twofactor.totp import TOTP


def code_of(key, *, seconds_ahead=0):
    totp = TOTP(b32decode(key.replace(" ", "")), 6, SHA1(), 30)
    return totp.generate(time.time() + seconds_ahead).decode()
