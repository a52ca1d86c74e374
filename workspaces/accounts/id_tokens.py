"""Checks an OpenID Connect ID token.

allauth would leave the signature to TLS, or else allow the clocks no difference and insist on a
key's id, which is optional.
"""

from typing import Any

CLOCKS_DIFFER_BY = 60  # seconds


class Untrustworthy(Exception):
    """An answer that allauth would take. The message is ours, so it can be logged."""


def subject_of(
    token: str, *, issuer: str, keys: list[dict[str, Any]], client_id: str, nonce: str
) -> str:
    import jwt  # late, so that only those who use OIDC pay its memory

    try:
        header = jwt.get_unverified_header(token)
        claims = jwt.decode(
            token,
            jwt.PyJWK(_key_for(header, keys), header["alg"]).key,
            algorithms=[header["alg"]],
            issuer=issuer,
            audience=client_id,
            leeway=CLOCKS_DIFFER_BY,
            options={"require": ["exp", "iat", "sub"]},
        )
    except (jwt.PyJWTError, NotImplementedError) as error:  # the latter for the algorithm "none"
        raise Untrustworthy(f"its ID token does not verify ({type(error).__name__})") from None
    # With several audiences, only `azp` tells whose token it is.
    if claims.get("azp", claims["aud"]) not in (client_id, [client_id]):
        raise Untrustworthy("its ID token is for another client")
    if claims.get("nonce") != nonce:
        raise Untrustworthy("its ID token is for another sign-in")
    return str(claims["sub"])


def _key_for(header: dict[str, Any], keys: list[dict[str, Any]]) -> dict[str, Any]:
    """What a key or the header leaves out rules nothing out. A published secret proves nothing."""
    wanted = {"use": "sig"} | {name: header[name] for name in ("kid", "alg") if name in header}
    for key in sorted(keys, key=lambda key: key.get("kid") != header.get("kid")):
        fits = all(key.get(name, value) == value for name, value in wanted.items())
        if fits and key["kty"] != "oct":
            return key
    raise Untrustworthy("its ID token does not verify (no published key fits)")
