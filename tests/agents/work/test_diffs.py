from agents.models import Diff
from agents.work.diffs import file_diffs


def drawn(text, *paths):
    files = [{"path": path, "added": 1, "removed": 0} for path in paths]
    return {file.path: file for file in file_diffs(Diff(text=text, files=files))}


def test_lines_that_look_like_headers_stay_in_their_file():
    text = (
        "diff --git a/a.sql b/a.sql\nindex 1..2 100644\n--- a/a.sql\n+++ b/a.sql\n@@ -1 +1 @@\n"
        "--- comment\r\n+diff --git a/x b/x\n\\ No newline at end of file\n"
    )
    (file,) = drawn(text, "a.sql").values()
    assert [(line.kind, line.text) for line in file.lines] == [
        ("gap", "@@ -1 +1 @@"),
        ("removed", "-- comment"),
        ("added", "diff --git a/x b/x"),
        ("gap", "No newline at end of file"),
    ]


def test_odd_names_renames_and_binaries_find_their_counts():
    text = (
        'diff --git "a/caf\\303\\251\\t" "b/caf\\303\\251\\t"\n@@ -0,0 +1 @@\n+one\n'
        "diff --git a/x b/y b/x b/y\nBinary files a/x b/y and b/x b/y differ\n"
        "diff --git a/old b/new\nsimilarity index 100%\nrename from old\nrename to new\n"
    )
    files = drawn(text, "café\t", "x b/y", "new")
    assert [file.lines[-1].text[:11] for file in files.values()] == [
        *("one", "Binary file", "rename from")
    ]


def test_a_long_file_is_folded():
    text = "diff --git a/a b/a\n@@\n" + "+x\n" * 600 + "diff --git a/b b/b\n@@\n+x\n"
    assert [file.is_unfolded for file in drawn(text, "a", "b").values()] == [False, True]
