"""Zips and notes as people really save them."""

import random
import stat
import struct
from contextlib import suppress
from zipfile import ZIP_BZIP2, ZipInfo

import pytest

from memory.models import NoteVersion
from tests.memory.notes.steps import seen_by, stored
from tests.memory.notes.zips import imported, skipped, zipped
from workspaces.errors import Invalid

TEXT = "---\nproject: web\n---\nCafé — naïve\n"
FLAGS, SIZE = 8, 24  # where they are in an entry of a zip's directory


def with_header(content, offset, value):
    start = content.index(b"PK\x01\x02") + offset
    return content[:start] + value + content[start + len(value) :]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(cast, encoding, line_end):
    imported(cast.member, {"A.md": TEXT.replace("\n", line_end).encode(encoding)})
    assert (stored("A").text, stored("A").project) == (TEXT, cast.web)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (TEXT.encode("cp1252"), "Line 4 is not UTF-8"),
        ("Plain".encode("utf-16-le"), "NUL"),
        ("---\ntitle: a: b\n---\n", "Line 2"),
        ("---\nproject: web\n\nNever closed", "no closing line"),
        ("---\nproject: Kitchen\n---\n", "names Kitchen"),
        ("word " * 41_000, "limit is 200,000"),
        ("word " * 200_000, "limit of 200,000"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_cannot_be_read_is_skipped_with_the_cause(cast, content, cause):
    report = imported(cast.member, {"Bad.md": content, "Good.md": ""})
    assert (report.created, cause in report.skipped[0].reason) == (["Good"], True)


@pytest.mark.parametrize(
    "name", ["Café".encode(), "Cafe\u0301".encode(), "Café".encode("cp437")], ids=str
)
def test_names_that_the_zip_does_not_mark_as_utf8(cast, name):
    stand_in = "x" * len(name)
    content = zipped({f"{stand_in}.md": ""}).replace(stand_in.encode(), name)
    assert imported(cast.member, content).created == ["Café"]


def test_a_vault_zipped_on_a_mac(cast):
    vault = {
        "Work/": "",
        "Work/.obsidian/app.json": "{}",
        "Work/.obsidian/plugins/README.md": "",
        "Work/.trash/Old.md": "",
        "Work/Re\u0301unions/Lundi.MD": "",
        "Work/Réunions/lundi.md": "",
        "Work/Images/": "",
        "Work/Images/a.png": "",
        "Work/Why?.md": "",
        "__MACOSX/Work/._Lundi.md": b"\0\5",
    }
    report = imported(cast.member, vault)
    assert (report.top_folder, report.created, report.folders) == ("Work", ["Réunions/Lundi"], 0)
    assert skipped(report) == {
        "Work/Réunions/lundi.md": "twice",
        "Work/Why?.md": "invalid",
        "Work/Images/a.png": "not_markdown",
        **dict.fromkeys(["Work/.obsidian/", "Work/.trash/", "__MACOSX/"], "hidden"),
    }


@pytest.mark.parametrize(
    ("names", "path"),
    [
        (["Vault\\Ops\\A.md"], "Ops/A"),
        (["./", "./Ops/A.markdown", "./b.png"], "Ops/A"),
        (["Standards/A.md"], "Standards/A"),
        (["Projects/A.md", "Projects/.obsidian/app.json"], "A"),
    ],
)
def test_the_top_of_the_tree_is_found(cast, names, path):
    assert imported(cast.member, dict.fromkeys(names, "")).created == [path]


def test_no_path_leaves_the_tree_and_no_link_is_followed(cast):
    names = ["../A.md", "a/../../B.md", "/C.md", "C:\\D.md", "..\\E.md"]
    link = ZipInfo("Link.md")
    link.external_attr = stat.S_IFLNK << 16
    report = imported(cast.member, dict.fromkeys([*names, link], "Other.md"), into="Projects/web")
    assert sorted(skipped(report).values()) == ["link"] + ["outside"] * 5
    assert seen_by(cast.admin) == set()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda content: content[:-30], "cut short"),
        (lambda content: b"", "not a zip"),
        (lambda content: with_header(content, FLAGS, b"\1"), "encrypted"),
    ],
)
def test_a_zip_that_cannot_be_opened_is_refused(cast, spoil, cause):
    with pytest.raises(Invalid, match=cause):
        imported(cast.member, spoil(zipped({"A.md": TEXT})))


@pytest.mark.parametrize("limit", [{"vault_files": 2}, {"vault_bytes": 2_999}])
def test_a_zip_over_a_limit_stores_nothing(cast, limits, limit):
    limits(**limit)
    with pytest.raises(Invalid, match="limit"):
        imported(cast.member, {f"{name}.md": "a " * 500 for name in "ABC"})
    assert seen_by(cast.admin) == set()


def test_a_header_that_understates_the_size_gains_nothing(cast, limits):
    limits(vault_bytes=2_000)
    lying = with_header(zipped({"A.md": "a " * 50_000}), SIZE, struct.pack("<I", 10))
    assert skipped(imported(cast.member, lying)) == {"A.md": "bad_zip"}
    unbounded = zipped({"A.md": "a"}, packing=ZIP_BZIP2)
    assert skipped(imported(cast.member, unbounded)) == {"A.md": "bad_zip"}


def test_a_damaged_zip_is_refused_or_gives_the_true_text(cast):
    chance = random.Random(7)
    for _ in range(300):
        content = bytearray(zipped({"Café.md": TEXT}))
        content[chance.randrange(len(content))] = chance.randrange(256)
        with suppress(Invalid):
            imported(cast.member, bytes(content), replace=True)
    assert set(NoteVersion.objects.values_list("text", flat=True)) == {TEXT}
