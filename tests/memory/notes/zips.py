"""Zips as people and their programs make them."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from memory.notes.vaults.exporting import export_notes
from memory.notes.vaults.importing import import_notes
from tests.memory.notes.steps import do


def zipped(files, *, packing=ZIP_DEFLATED):
    content = BytesIO()
    with ZipFile(content, "w", packing) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def unzipped(content):
    with ZipFile(BytesIO(content)) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def imported(caller, files, **options):
    content = files if isinstance(files, bytes) else zipped(files)
    return do(import_notes, caller, file=BytesIO(content), **options)


def exported(caller):
    return b"".join(do(export_notes, caller))


def skipped(report):
    return {each.file: each.code for each in report.skipped}
