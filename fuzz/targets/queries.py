"""Nothing typed into a search of notes or sessions is an error, or asks an index for nothing."""

from fuzz.target import of_text
from memory.notes.search.filters import split_query
from sessions.search.query import MOST_PHRASES, MOST_TERMS, parse
from sessions.search.tokens import tokens_of
from workspaces.text.terms import fold, search_terms

SEEDS = [
    'why is "the cart total" wrong in src/cart.py',
    "path:/Projects/web tag:#deploy “smoke test” resetPassword C++ WEB-12",
    'path:"My plans.md" don\'t 購物車 std::vector café',
]
WORDS = [
    *('"', "“", "”", "path:", "tag:", "/", ".md", "#", "*", "%", "_", "-", "::", ".", "@", "++"),
    *("AND", "NEAR(", "the", "'s", "aB", "ABc", "กา", "कि", "한", "ー", "㍿", "\u0345"),
]


def check(text: str) -> None:
    assert b"\0" not in split_query(text).words.encode()

    query = parse(text)
    assert len(query.terms) <= MOST_TERMS
    assert all(term.split() == [term] for term in query.terms)
    assert max(len(query.phrases), len(query.literals)) <= MOST_PHRASES
    for literal in (*query.phrases, *query.literals):
        assert literal.runs
        assert all(literal.runs)
        list(literal.spans_in(fold(text)))

    assert all(token.isalpha() for token in tokens_of(text, 1).split())


TARGET = of_text(seeds=SEEDS, words=WORDS, check=check, read=search_terms)
