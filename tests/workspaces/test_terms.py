from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from workspaces.text.terms import search_terms


def test_words_are_stemmed_and_stop_words_dropped():
    assert search_terms("The team's tests are running tests") == ["team", "test", "run", "test"]


def test_a_path_gives_itself_and_its_parts():
    assert search_terms("(src/auth.ts).") == ["src/auth.ts", "src", "auth.ts", "auth", "ts"]


@pytest.mark.parametrize(
    ("document", "query"),
    [
        ("Café", "cafe"),
        ("Straße", "STRASSE"),
        ("resetPassword", "reset passwords"),
        ("resetPassword", "resetpassword"),
        ("RESET_PASSWORD", "reset password"),
        ("HTTPServer", "http server"),
        ("See ADR-0005.", "adr-0005"),
        ("C:\\web\\auth.ts", "auth.ts"),
        ("部署前先运行数据库迁移", "迁移"),
        ("部署前先运行数据库迁移", "数据库"),
        ("运行pytest之前", "pytest"),
        ("データベースを移行する", "データベース"),
        ("데이터베이스를 이전", "데이터베이스"),
        ("हिन्दी में", "हिन्दी"),
    ],
)
def test_a_document_holds_every_term_of_a_query_for_it(document, query):
    assert set() < set(search_terms(query)) <= set(search_terms(document))


def test_languages_keep_their_symbols():
    assert search_terms("C, C++ and C#") == ["c", "c++", "c#"]


@pytest.mark.parametrize("text", ["", "'", '"', "*", "AND", "-", "___", "\0", "x" * 5_000])
def test_what_is_no_word_gives_no_terms(text):
    assert search_terms(text) == []


def test_threads_do_not_disturb_each_other():
    prefixes = [f"{a}{b}{c}" for a in "bcdfg" for b in "aeiou" for c in "klmnp"]
    with ThreadPoolExecutor(8) as pool:
        terms = pool.map(search_terms, (f"{prefix}testing" for prefix in prefixes))
    assert list(terms) == [[f"{prefix}test"] for prefix in prefixes]


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters(exclude_categories=())))
def test_no_term_is_empty_or_holds_a_space(text):
    assert all(term.split() == [term] for term in search_terms(text))


def test_a_pile_of_marks_hides_no_word_around_it():
    assert search_terms("cart " + "\u0316\u0301" * 50_000 + " total") == ["cart", "total"]
