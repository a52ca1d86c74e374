from django.db import models

from memory.models.notes import Note


class NoteTerms(models.Model):
    """What search reads of a note: its terms in order, each as a hash of four bytes."""

    note = models.OneToOneField(Note, models.CASCADE, primary_key=True, related_name="terms")
    titles = models.BinaryField()  # of its name and its headings
    words = models.BinaryField()  # of its path and its text

    class Meta:
        verbose_name_plural = "note terms"

    def __str__(self) -> str:
        return f"terms of {self.note_id}"
