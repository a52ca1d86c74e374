import re

from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.cast import API
from tests.sessions.search.calls import ACME, said, search

PAGE = "/p/acme/web/sessions/search/"


def test_a_result_is_highlighted_and_links_to_its_entry(cast):
    texts = [f"line {number}" for number in range(200)] + ["<script> & the carts"]
    session = cast.member.record(entries=said(*texts))

    page = cast.reader.read(f"{PAGE}?q=cart")

    link = f"/sessions/{session['id']}/?page=2#e201"
    assert "&lt;script&gt; &amp; the <mark>carts</mark>" in page
    assert f'href="{link}"' in page
    assert search(cast.reader, "cart")["results"][0]["url"].endswith(link)


def test_an_empty_page_says_what_to_do(cast):
    assert "Find what was said" in cast.reader.read(PAGE)
    assert "without the filters" in cast.reader.read(f"{PAGE}?q=cart&kind=prompt")


def test_a_wrong_filter_keeps_what_was_typed(cast):
    response = cast.reader.pages.get(f"{PAGE}?q=cart&since=soon")

    assert response.status_code == 400
    assert 'value="cart"' in response.text
    assert "From: Enter a valid date." in response.text


def test_many_results_take_no_more_queries_than_two(cast):
    def queries():
        with CaptureQueriesContext(connection) as made:
            cast.member.read("/w/acme/search/?q=cart")
            search(cast.member, "cart", ACME, limit=50)
        return len(made)

    cast.member.record(entries=said("cart", "a cart"))
    queries()
    few = queries()
    for number in range(1, 13):
        entries = said(*(f"cart {each}" for each in range(4)))
        cast.member.record(API, key=str(number), pull_request=number, entries=entries)

    assert queries() == few


def test_one_session_does_not_fill_the_page(cast):
    loud = cast.member.record(key="loud", entries=said(*(f"cart cart {n}" for n in range(25))))
    quiet = cast.member.record(key="quiet", entries=said("a long line that names the cart once"))

    found = re.findall(r'href="/sessions/([\w-]+)/\?page', cast.reader.read(f"{PAGE}?q=cart"))

    assert found[:5] == [loud["id"]] * 3 + [quiet["id"], loud["id"]]
