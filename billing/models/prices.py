from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models


def _rate(name: str, *, otherwise: str = "") -> "models.DecimalField[Any, Any]":
    return models.DecimalField(
        name,
        max_digits=11,
        decimal_places=6,
        null=bool(otherwise),
        blank=bool(otherwise),
        validators=[MinValueValidator(0), MaxValueValidator(10_000)],
        help_text="Dollars for a million tokens."
        + (f" Empty: as {otherwise}." if otherwise else ""),
    )


class Price(models.Model):
    """The operator's price for a model, which wins over its list price."""

    model = models.CharField(
        max_length=200,
        unique=True,
        help_text="As the Usage page shows it. It also applies to PROVIDER/MODEL.",
    )
    input = _rate("input")
    output = _rate("output")
    cache_read = _rate("cache read", otherwise="input")
    cache_write = _rate("cache write", otherwise="input")
    cache_write_1h = _rate("cache write for an hour", otherwise="cache write")

    class Meta:
        ordering = ["model"]

    def __str__(self) -> str:
        return self.model


class Repricing(models.Model):
    """A model whose price changed, until its lines in the ledger have followed."""

    model = models.CharField(max_length=200, unique=True)
    due_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.model
