"""What a note's Markdown becomes, and where its links lead for each reader."""

import re
from dataclasses import replace
from html import unescape

import pytest

from memory.models import Note
from memory.notebook.editing import edit_notebook
from memory.notes.moving import move_note
from memory.notes.rendering import headings_of, parsing, rendered
from memory.notes.resolving import backlinks_of
from sessions.models import Task
from tests.memory.notes.steps import do, stored, write
from workspaces.models import Project

NOTES = "/w/acme/notes"
READ, NEW = f"{NOTES}/read", f"{NOTES}/new/?path="


def html_of(person, text, project=None):
    path = f"Projects/{project.slug}/Draft" if project else "Standards/Draft"
    note = Note(workspace=person.actor.user.memberships.get().workspace, path=path, project=project)
    note.text = text
    return rendered(person.actor, note).html


def links_in(html):
    found = re.findall(r'<a href="([^"]*)"[^>]*>(.*?)</a>', html)
    return [(unescape(re.sub("<.*?>", "", label)), unescape(href)) for href, label in found]


def test_a_wikilink_leads_to_its_note_and_heading(cast):
    write(cast.member, "Standards/Café (old)", "# Log levels")
    text = (
        "[[café (old)]] [[Standards/Café (old)#Log levels|levels]] ![[Café (old)#^block|embed]] "
        "[[#Below]] [file](Caf%C3%A9%20(old).md#Log%20levels) [too](<../Standards/Café (old).md>)"
    )
    note = f"{READ}/Standards/Caf%C3%A9%20(old)"
    assert links_in(html_of(cast.reader, text)) == [
        ("café (old)", note),
        ("levels", f"{note}#section-log-levels"),
        ("embed", note),
        ("Below", "#section-below"),
        ("file", f"{note}#section-log-levels"),
        ("too", note),
    ]
    html, outline = rendered(cast.reader.actor, stored("Standards/Café (old)"))
    assert 'id="section-log-levels"' in html
    assert "section-log-levels" in [heading.anchor for heading in outline]


def test_what_is_hidden_looks_like_what_is_missing(cast):
    text = "[[Plans#Dates]] [[Projects/api/Notebook]] [x](Plans.md) API-1 [[API-1]]"
    missing = html_of(cast.reader, text)
    write(cast.member, "Projects/api/Plans")
    Task.objects.create(project=cast.api, key="API-1", title="Ship")

    assert html_of(cast.reader, text) == missing
    assert links_in(missing)[0][1] == f"{NEW}Standards%2FPlans"
    assert "missing" not in html_of(cast.member, text)


def test_a_task_that_only_a_private_session_named_is_as_private(cast):
    cast.member.start(task="WEB-9", private=True)
    assert links_in(html_of(cast.reader, "WEB-9")) == []
    assert links_in(html_of(cast.member, "WEB-9")) == [("WEB-9", "/p/acme/web/tasks/WEB-9/")]


def test_tasks_agents_tags_and_addresses_link_too(cast):
    for project in (cast.api, cast.web):
        Task.objects.create(project=project, key="OPS-1", title="Ship")
    Task.objects.create(project=cast.api, key="#7", title="Ship")
    text = "OPS-1 [[ops-1]] UTF-8 [[#7]] @Backend [[backend]] @nobody #ops/db (https://a.test/b#c)."
    task, agent = "/p/acme/web/tasks/OPS-1/", f"{NOTES}/folder/Agents/backend"
    assert links_in(html_of(cast.member, text, cast.web)) == [
        ("OPS-1", task),
        ("ops-1", task),
        ("@Backend", agent),
        ("backend", agent),
        ("#ops/db", f"{NOTES}/?q=tag%3Aops%2Fdb"),
        ("https://a.test/b#c", "https://a.test/b#c"),
    ]


def test_code_and_escaped_text_stay_text(cast):
    text = "`[[A]] #a` \\[[A]] \\#a me@backend and/or Node.js ![[a.png]]\n```\n[[A]] @backend\n```"
    html = html_of(cast.member, text, cast.web)
    assert links_in(html) == []
    assert "[[A]] #a me@backend and/or Node.js a.png" in html


@pytest.mark.parametrize(
    ("remote", "address"),
    [
        ("github.com/acme/web", "https://github.com/acme/web/blob/HEAD/src/cart.py"),
        ("git.example.com/acme/web", "/p/acme/web/sessions/lookup/?q=src%2Fcart.py"),
        ("", "/p/acme/web/sessions/lookup/?q=src%2Fcart.py"),
    ],
)
def test_a_path_in_a_projects_note_leads_to_the_file(cast, remote, address):
    Project.objects.filter(pk=cast.web.pk).update(remote_key=remote)
    text = "In src/cart.py. `src/cart.py` [[src/cart.py]] [it](./src/cart.py) [up](../../x/y.py)"
    assert [href for _, href in links_in(html_of(cast.member, text, cast.web))] == [address] * 4
    assert links_in(html_of(cast.member, "`src/cart.py`")) == []


def test_a_move_rewrites_markdown_links(cast):
    write(cast.member, "Standards/Log files")
    text = '[a](Log%20files.md#Top "t") [b](<./Log files.md>) `[c](Log%20files.md)` [d](//x/Log.md)'
    write(cast.member, "Standards/Index", text)

    do(move_note, cast.member, path="Standards/Log files", to="Decisions/Logs (100%)")

    name, index = "Logs%20%28100%25%29.md", stored("Standards/Index")
    assert index.text == text.replace("Log%20files.md#", f"{name}#").replace(
        "./Log files.md", f"Decisions/{name}"
    )
    assert backlinks_of(cast.member.actor, stored("Decisions/Logs (100%)")) == [index.path]
    assert rendered(cast.member.actor, index).html.count(f"{READ}/Decisions/Logs%20(100%25)") == 2


def test_tables_and_task_lists(cast):
    write(cast.member, "Standards/A")
    html = html_of(cast.member, "| n |\n| -: |\n| [[A\\|a]] |\n\n- [x] one\n- [ ] two\n- [y] no")
    assert '<td class="align-right">' in html
    assert links_in(html) == [("a", f"{READ}/Standards/A")]
    assert re.findall(r'<input[^>]*aria-label="(.*?)"[^>]*> (\w+)', html) == [
        ("Done", "one"),
        ("To do", "two"),
    ]


def test_headings_have_ids_of_their_own_and_skip_no_level(cast):
    text = "---\ntags: a\n---\n## Main\n##### *Été* [[A|b]]\n#\n```\n# no\n```\n## Main"
    assert headings_of(text) == [
        (1, "Main", "section-main"),
        (2, "Été b", "section-été-b"),
        (1, "Main", "section-main--2"),
    ]
    html = html_of(cast.member, text)
    assert re.findall(r'<h(\d) id="(.*?)"', html) == [
        (str(heading.level + 1), heading.anchor) for heading in headings_of(text)
    ]
    assert "tags" not in html


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("> [!tip]- Start *here*\n> Go.", '"callout">\n<p>Start <em>here</em><br>\nGo.'),
        ("> [!WARNING]\n> Hot.", '"callout">\n<p>Warning<br>\nHot.'),
        ("==Mind **it**== now", "<mark>Mind <strong>it</strong></mark> now"),
        ("a==b or c==d, x == y == z, `==e==`", "a==b or c==d, x == y == z, <code>==e==</code>"),
    ],
)
def test_obsidian_s_callouts_and_highlights(cast, text, shown):
    assert shown in html_of(cast.member, text)


def test_nothing_runs_and_nothing_loads(cast):
    text = (
        '<script>x</script> <img src="//a.test/1"> ![chart](https://a.test/2) [j](javascript:x) '
        '![d](data:image/png;base64,AA) [![badge](//a.test/3)](https://a.test/4) [[" on="x|<b>]]'
    )
    html = html_of(cast.member, text)
    assert set(re.findall(r"<(\w+)", html)) == {"p", "a"}
    assert links_in(html) == [
        ("chart", "https://a.test/2"),
        ("badge", "https://a.test/4"),
        ("<b>", f"{NEW}Standards%2F%22+on%3D%22x"),
    ]


def test_more_links_take_no_more_queries(cast, django_assert_max_num_queries):
    actor, note = cast.member.actor, Note(workspace=cast.acme, project=cast.web, path="A")
    rendered(actor, note)
    for number in range(5):
        write(cast.member, f"Standards/N{number}")
        Task.objects.create(project=cast.web, key=f"WEB-{number}", title="Ship")
    for count in (5, 600):
        note.text = " ".join(f"[[N{n}]] WEB-{n} @backend #t{n} src/{n}.py" for n in range(count))
        with django_assert_max_num_queries(5):
            assert len(links_in(rendered(actor, note).html)) == 4 * count + 5


def test_text_that_takes_too_long_is_shown_as_typed(cast, monkeypatch):
    monkeypatch.setattr(parsing, "MOST_SECONDS", 0.01)
    text = "<b>" + "![" * 99_000
    assert html_of(cast.member, text).endswith(f"&lt;b&gt;{text[3:]}</pre>")
    assert headings_of(text) == []


def test_no_depth_of_nesting_loses_text(cast):
    assert all("the end" in html_of(cast.member, "- " * depth + "the end") for depth in (15, 60))


def test_links_are_limited_in_number_and_length(cast, settings):
    settings.LIMITS = replace(settings.LIMITS, links_per_note=3)
    text = f"[long] [a] [a] [a]\n\n[a]: https://a.test\n[long]: https://a.test/{'x' * 2_000}"
    assert links_in(html_of(cast.member, text)) == [("a", "https://a.test")] * 2


def test_a_notebook_links_to_what_each_reader_can_open(cast):
    write(cast.member, "Standards/Logging")
    Project.objects.filter(pk=cast.docs.pk).update(remote_key="github.com/acme/docs")
    text = "[[Logging]] @backend #ops [[docs/Notebook]] a/b.py"
    edit_notebook(actor=cast.member.actor, project=cast.docs, text=text)

    def links_for(person):
        page = person.read("/p/acme/docs/notebook/")
        return links_in(re.search(r'id="notebook">(.*?)</div>', page, re.DOTALL)[1])

    assert len(links_for(cast.reader)) == 5
    assert links_for(cast.anonymous) == [
        ("docs/Notebook", "/p/acme/docs/notebook/"),
        ("a/b.py", "/p/acme/docs/sessions/lookup/?q=a%2Fb.py"),
    ]
