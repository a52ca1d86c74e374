"""Stands in, on loopback, for an OpenID Connect provider and for GitHub Enterprise's OAuth apps.

It is as strict as they are about the client's secret, the redirect URI, PKCE and a code's one use.
"""

import json
import secrets
import threading
import time
from base64 import b64decode, urlsafe_b64encode
from contextlib import contextmanager
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote_plus, urlencode, urlsplit

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa

CLIENT_ID, CLIENT_SECRET = "watchkeep@acme", "the+client/secret"
DISCOVERY = "/.well-known/openid-configuration"


def new_key():
    return rsa.generate_private_key(public_exponent=65537, key_size=2048)


def published(key, algorithm="RS256", **fields):
    return jwt.get_algorithm_by_name(algorithm).to_jwk(key.public_key(), as_dict=True) | fields


class IdentityProvider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.key = new_key()
        self.reset()

    def reset(self):
        self.id, self.name = 7, "octo"  # of whoever is signed in here
        self.asked, self.grants, self.tokens = [], {}, {}
        self.refuses = None  # an error code
        self.answers = {}  # by path: a status and a body, in place of the right ones
        self.discovery, self.claims = {}, {}  # changes to the right ones
        self.signs_with, self.header = (self.key, "RS256"), {"kid": "one"}
        self.keys = [published(self.key, kid="one", alg="RS256", use="sig")]

    @property
    def environment(self):
        return {
            "WATCHKEEP_OIDC_ISSUER": self.url,
            "WATCHKEEP_OIDC_NAME": "Acme ID",
            "WATCHKEEP_OIDC_CLIENT_ID": CLIENT_ID,
            "WATCHKEEP_OIDC_CLIENT_SECRET": CLIENT_SECRET,
            "WATCHKEEP_GITHUB_URL": f"{self.url}/github",
            "WATCHKEEP_GITHUB_CLIENT_ID": CLIENT_ID,
            "WATCHKEEP_GITHUB_CLIENT_SECRET": CLIENT_SECRET,
        }

    def authorize(self, address):
        """Where a browser that opens this address is sent back to."""
        query = dict(parse_qsl(urlsplit(address).query))
        assert (query["client_id"], query["code_challenge_method"]) == (CLIENT_ID, "S256")
        self.asked.append(query)
        code = secrets.token_hex()
        self.grants[code] = query | {"id": self.id, "name": self.name}
        outcome = {"error": self.refuses} if self.refuses else {"code": code}
        return f"{query['redirect_uri']}?{urlencode(outcome | {'state': query['state']})}"

    def answer(self, path, *, form, authorization):
        person = self.tokens.get(authorization.partition(" ")[2])
        match path:
            case "/.well-known/openid-configuration":
                return 200, self._discovery()
            case "/keys":
                return 200, {"keys": self.keys}
            case "/token":
                if self._client(form, authorization) != (CLIENT_ID, CLIENT_SECRET):
                    return 401, {"error": "invalid_client"}
                if not (grant := self._redeem(form)):
                    return 400, {"error": "invalid_grant"}
                return 200, self._access(grant) | {"id_token": self._id_token(grant)}
            case "/userinfo" if person:
                names = {"preferred_username": person["name"], "email_verified": True}
                return 200, names | {"sub": str(person["id"]), "email": _email(person)}
            case "/github/login/oauth/access_token":  # whose errors come with the status 200
                if (form["client_id"], form["client_secret"]) != (CLIENT_ID, CLIENT_SECRET):
                    return 200, b"error=incorrect_client_credentials"
                if not (grant := self._redeem(form)):
                    return 200, b"error=bad_verification_code"
                return 200, urlencode(self._access(grant)).encode()
            case "/github/api/v3/user" if person:
                return 200, {"id": person["id"], "login": person["name"], "email": _email(person)}
        return 404, {"message": "Not Found"}

    def _discovery(self):
        return {
            "issuer": self.url,
            "authorization_endpoint": f"{self.url}/authorize",
            "token_endpoint": f"{self.url}/token",
            "userinfo_endpoint": f"{self.url}/userinfo",
            "jwks_uri": f"{self.url}/keys",
            "token_endpoint_auth_methods_supported": ["client_secret_basic"],
        } | self.discovery

    def _client(self, form, authorization):
        if "client_secret_post" in self._discovery()["token_endpoint_auth_methods_supported"]:
            return form["client_id"], form["client_secret"]
        pair = b64decode(authorization.removeprefix("Basic ")).decode()
        return tuple(map(unquote_plus, pair.split(":")))

    def _redeem(self, form):
        grant = self.grants.pop(form["code"], None)
        proof = urlsafe_b64encode(sha256(form["code_verifier"].encode()).digest()).rstrip(b"=")
        given = {"code_challenge": proof.decode(), "redirect_uri": form["redirect_uri"]}
        return grant if grant and given.items() <= grant.items() else None

    def _access(self, grant):
        token = f"access-{secrets.token_hex()}"
        self.tokens[token] = grant
        return {"access_token": token, "token_type": "bearer"}

    def _id_token(self, grant):
        claims = {"iss": self.url, "aud": CLIENT_ID, "sub": str(grant["id"])}
        # Its clock is a little ahead.
        claims |= {"nonce": grant["nonce"], "iat": time.time() + 5, "exp": time.time() + 300}
        return jwt.encode(claims | self.claims, *self.signs_with, headers=self.header)


def _email(person):
    return f"{person['name']}@example.com"


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        provider, path = self.server, urlsplit(self.path).path
        if path.endswith("/authorize"):
            return self._send(302, b"", Location=provider.authorize(self.path))
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"] or 0)).decode()))
        authorization = self.headers.get("Authorization", "")
        answer = provider.answers.get(path)
        status, body = answer or provider.answer(path, form=form, authorization=authorization)
        return status and self._send(status, body)  # without a status, it hangs up

    def do_POST(self):
        self.do_GET()

    def _send(self, status, body, **headers):
        is_json = not isinstance(body, bytes)
        self.send_response(status)
        headers["Content-Type"] = f"application/{'json' if is_json else 'x-www-form-urlencoded'}"
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode() if is_json else body)

    def log_message(self, *arguments):
        pass


@contextmanager
def providing():
    with IdentityProvider() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
