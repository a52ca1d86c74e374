from django.contrib import admin
from django.http import HttpRequest, HttpResponse

from billing.actions.prices import remove_price, set_price
from billing.models import Price
from workspaces.console.audiences import as_operator
from workspaces.console.menu import MenuItem, Section
from workspaces.console.rows import OperatorRows, Question, RowForm, Values
from workspaces.console.site import console

RATES = ["input", "output", "cache_read", "cache_write", "cache_write_1h"]


class RatesForm(RowForm):
    class Meta:
        fields = RATES


class NewPriceForm(RowForm):
    class Meta:
        fields = ["model", *RATES]


@admin.register(Price, site=console)
class Prices(OperatorRows):
    menu_item = MenuItem(
        Section.SERVER, 3, "Prices", "Dollars for a million tokens, in place of the list price."
    )
    when_empty = "Costs are estimated from list prices. Add one for a model that is unpriced."
    add_form, add_label = NewPriceForm, "Add a price"
    change_form = RatesForm
    delete_label = "Remove the price"
    list_display = ["model", *RATES]
    search_fields = ["model"]
    search_help_text = "Model"

    def store(self, request: HttpRequest, row: Price | None, values: Values) -> HttpResponse:
        scope: Values = {"model": row.model} if row else {}
        set_price(actor=as_operator(request), **scope, **values)
        return self.done(request, "Saved. Stored usage is estimated again in the background.")

    def question(self, request: HttpRequest, row: Price) -> Question:
        return Question(
            title=f"Remove the price of {row}?",
            button="Remove",
            consequences=["Its usage is estimated again from the list price, or becomes unpriced."],
        )

    def remove(self, request: HttpRequest, row: Price) -> None:
        remove_price(actor=as_operator(request), price=row)
