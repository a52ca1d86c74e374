import pytest
from django.core.exceptions import ImproperlyConfigured

from config import environment


@pytest.mark.parametrize(
    ("name", "url"),
    [
        ("REDIS_URL", "redis://:horse/battery@127.0.0.1/0"),
        ("REDIS_URL", "redis://127.0.0.1:99999"),
        ("REDIS_URL", "redis://127.0.0.1/0?unknown=1"),
        ("REDIS_URL", "redis://127.0.0.1/0?socket_timeout=long"),
        ("DATABASE_URL", "postgres://app:horse/battery@127.0.0.1/app"),
        ("DATABASE_URL", "postgres://app:horse@127.0.0.1"),
    ],
)
def test_an_address_that_cannot_work_is_named_but_not_quoted(monkeypatch, tmp_path, name, url):
    monkeypatch.setenv(name, url)
    with pytest.raises(ImproperlyConfigured, match=f"{name} must look like") as refusal:  # noqa: PT012
        environment.redis_url()
        environment.database(tmp_path, threads=1)
    assert "horse" not in str(refusal.value)


@pytest.mark.parametrize(
    "url", ["http://[::1", "https://example.com:port", "https://example.com?team=a", "https://a#b"]
)
def test_a_public_address_whose_links_could_not_work_is_refused(monkeypatch, url):
    monkeypatch.setenv("WATCHKEEP_URL", url)
    with pytest.raises(ImproperlyConfigured, match="WATCHKEEP_URL must look like"):
        environment.public_url()


@pytest.mark.parametrize("url", ["http://[::1]:8000", "https://example.com", "http://web_1:8000"])
def test_a_public_address_may_end_in_a_slash(monkeypatch, url):
    monkeypatch.setenv("WATCHKEEP_URL", f"{url}/")

    assert environment.public_url() == url
