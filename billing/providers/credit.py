"""Asks a provider's documented endpoint how much credit a key has left."""

from decimal import Decimal
from typing import Any, NamedTuple

from billing.models import Provider
from workspaces import outbound

ORIGINS: dict[str, str] = {
    Provider.OPENROUTER: "https://openrouter.ai",
    Provider.DEEPSEEK: "https://api.deepseek.com",
    Provider.MOONSHOT: "https://api.moonshot.ai",
    Provider.MOONSHOT_CN: "https://api.moonshot.cn",
}

_MEANINGS = {
    401: "refused the key",
    403: "does not let this key read the credit",
    429: "asked for fewer requests",
}


class Balance(NamedTuple):
    currency: str
    left: float
    limit: float | None = None  # when what is left is the key's own, and not the account's


class NoAnswer(Exception):
    """Its message never quotes the provider, whose errors may repeat the key."""


def balances(*, provider: str, secret: str) -> list[Balance]:
    """Empty when the provider answers, but tells nothing of this key's credit."""
    try:
        if provider == Provider.OPENROUTER:
            return _openrouter(secret)
        if provider == Provider.DEEPSEEK:
            return _deepseek(secret)
        return _moonshot(secret, provider=provider)
    except outbound.Unreachable as error:
        raise NoAnswer(str(error)) from None
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError):
        name = Provider(provider).label
        raise NoAnswer(f"{name} answered, but not as its documentation says.") from None


def _openrouter(secret: str) -> list[Balance]:
    """Only a management key may see the account's credit. Any other sees its own limit."""
    key = _get("/api/v1/key", provider=Provider.OPENROUTER, secret=secret)["data"]
    if key.get("is_management_key") or key.get("is_provisioning_key"):
        account = _get("/api/v1/credits", provider=Provider.OPENROUTER, secret=secret)["data"]
        left = _amount(account["total_credits"]) - _amount(account["total_usage"])
        return [Balance("USD", round(left, 6))]
    if key["limit"] is None or key["limit_remaining"] is None:
        return []
    return [Balance("USD", _amount(key["limit_remaining"]), _amount(key["limit"]))]


def _deepseek(secret: str) -> list[Balance]:
    answer = _get("/user/balance", provider=Provider.DEEPSEEK, secret=secret)
    infos = answer.get("balance_infos", [])
    by_currency = {info["currency"]: _amount(info["total_balance"]) for info in infos}
    if not by_currency.keys() <= {"USD", "CNY"}:
        raise ValueError
    return [Balance(*each) for each in by_currency.items()]


def _moonshot(secret: str, *, provider: str) -> list[Balance]:
    answer = _get("/v1/users/me/balance", provider=provider, secret=secret)
    if answer["code"] != 0:
        raise NoAnswer("Moonshot answered that it could not read the balance.")
    currency = "CNY" if provider == Provider.MOONSHOT_CN else "USD"
    return [Balance(currency, _amount(answer["data"]["available_balance"]))]


def _get(path: str, *, provider: str, secret: str) -> Any:
    headers = {"Authorization": f"Bearer {secret}", "Accept": "application/json"}
    reply = outbound.call(method="GET", url=ORIGINS[provider] + path, headers=headers)
    if reply.status != 200:
        meaning = _MEANINGS.get(reply.status, "did not give the credit")
        raise NoAnswer(f"{Provider(provider).label} {meaning} (HTTP {reply.status}).")
    return reply.json()


def _amount(value: object) -> float:
    """DeepSeek writes its numbers as strings."""
    amount = Decimal(str(value))
    if not abs(amount) < 10**12:
        raise ValueError
    return float(amount)
