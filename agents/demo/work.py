"""The made-up work of the sample workspace."""

from agents.demo.script import Job, edit, read, run, search

CART_ROUNDING = Job(
    project="shop",
    agent="backend",
    prompt="Fix the cart total that is off by a cent when a discount applies",
    moves=(
        search(
            "def total",
            "src/cart.py:41:    def total(self):",
            says="I will start where the total is computed.",
        ),
        read(
            "src/cart.py",
            "41  def total(self):\n42      amount = sum(line.price for line in self.lines)",
        ),
        run(
            "make test",
            "FAILED tests/test_cart.py::test_discount - 17.98 != 17.99\n1 failed, 212 passed",
            fails=True,
        ),
        edit(
            "src/cart.py",
            "amount = sum(line.price for line in self.lines)\n"
            "return round(amount * (1 - self.discount), 2)",
            "cents = sum(line.cents for line in self.lines)\n"
            "return cents - discount_on(cents, self.discount)",
            says="The discount is applied to a `float`. I will sum in cents and round once.",
        ),
        run("make test", "213 passed in 8.4s"),
    ),
    summary="The total is right now.\n\n- `Cart.total` stays in **integer cents**.\n"
    "- The discount is rounded once, in `discount_on`.\n\nAll 213 tests pass.",
)

CART_REVIEW = Job(
    project="shop",
    agent="reviewer",
    kind="review",
    prompt="Review the fix for the cart total",
    moves=(
        run("git diff main...HEAD --stat", "src/cart.py | 4 ++--\n1 file changed"),
        search(r"\.total\(\)", "src/checkout.py:77\nsrc/receipts.py:19"),
    ),
    summary="Approved. Both callers already expect cents.",
)

WEBHOOK_RETRIES = Job(
    project="payments",
    agent="backend",
    prompt="Make the refund webhook safe to deliver twice",
    moves=(
        read(
            "payments/webhooks.py",
            "18  def refunded(event):\n19      Refund.objects.create(**event.data)",
        ),
        edit(
            "payments/webhooks.py",
            "Refund.objects.create(**event.data)",
            "Refund.objects.get_or_create(event_id=event.id, defaults=event.data)",
            says="A second delivery makes a second refund. The event's id can be the key.",
            learns="The payment provider repeats a webhook that has no answer within 5 seconds.",
        ),
        run("make test", "96 passed in 4.1s"),
    ),
    summary="A repeated `refund.created` event now finds the first refund and changes nothing.",
)

FRAMEWORK_UPGRADE = Job(
    project="shop",
    agent="frontend",
    prompt="Upgrade the date picker to its next major version",
    moves=(
        run(
            "pnpm up date-picker@latest",
            "ERR_PNPM_PEER_DEP_ISSUES  Unmet peer dependency: calendar-core@^4",
            fails=True,
        ),
        read(
            "package.json",
            '"calendar-core": "3.9.2"',
            learns="`calendar-core` is pinned to 3.x, as the booking widget needs its old API.",
        ),
    ),
    summary="I could not upgrade it: it needs `calendar-core` 4, which is pinned to 3.",
    status="failed",
)

ORDER_EXPORT = Job(
    project="shop",
    agent="backend",
    prompt="Add a CSV export to the orders page",
    moves=(
        search(
            "class OrderList", "src/orders/views.py:23", says="First, how orders are listed today."
        ),
        read("src/orders/views.py", "23  class OrderList(ListView):\n24      paginate_by = 50"),
        read(
            "src/orders/models.py",
            "12  class Order(Model):\n13      objects = LiveOrders()",
            learns="`Order.objects` hides cancelled orders. Reports must use `Order.all_objects`.",
        ),
        edit(
            "src/orders/views.py",
            "    paginate_by = 50",
            "    paginate_by = 50\n\n\ndef export(request):\n"
            "    return stream_csv(Order.all_objects.iterator())",
            says="Some shops have a million orders, so the export has to stream.",
        ),
        edit(
            "src/orders/urls.py",
            "urlpatterns = [",
            'urlpatterns = [\n    path("export.csv", views.export),',
        ),
        run(
            "make test",
            "FAILED tests/test_routes.py::test_all_need_sign_in\n1 failed, 213 passed",
            fails=True,
        ),
        read("tests/test_routes.py", "31  def test_all_need_sign_in(client):"),
        edit(
            "src/orders/views.py", "def export(request):", "@staff_required\ndef export(request):"
        ),
        run("make test", "214 passed in 8.9s"),
        run("make lint", "All checks passed."),
        run("git commit -am 'Export orders as CSV'", "2 files changed, 7 insertions(+)"),
    ),
    summary="Staff can download all orders from `/orders/export.csv`. The file is streamed.",
)

SLOW_LEDGER = Job(
    project="payments",
    agent="backend",
    prompt="Find out why the ledger page takes four seconds",
    moves=(
        run(
            "make profile PAGE=/ledger",
            "4.1 s, 1,204 queries",
            says="I will measure before I change anything.",
        ),
        read("payments/ledger.py", "52  for entry in Entry.objects.filter(account=account):"),
        search("entry.invoice", "templates/ledger.html:14"),
        edit(
            "payments/ledger.py",
            "Entry.objects.filter(account=account)",
            'Entry.objects.filter(account=account).select_related("invoice")',
            says="Each row fetches its own invoice.",
        ),
        run("make profile PAGE=/ledger", "0.9 s, 4 queries"),
        run(
            "make explain QUERY=ledger",
            "Seq Scan on entry (rows=2104410)",
            learns="Add indexes on `entry` concurrently, or payments block during the deploy.",
        ),
        edit(
            "payments/models.py",
            "indexes = []",
            'indexes = [Index(fields=["account", "booked_at"])]',
        ),
        run("make migrations", "Created 0042_entry_account_booked_at.py"),
        run("make profile PAGE=/ledger", "0.08 s, 4 queries"),
        run("make test", "97 passed in 4.3s"),
    ),
    summary="From 4.1 s to 0.08 s: one join in place of 1,200 queries, and an index.",
)

LIVE_JOBS = [
    [ORDER_EXPORT, CART_ROUNDING],
    [SLOW_LEDGER, WEBHOOK_RETRIES],
]  # one list for each script

# Days ago, pull request, its state afterwards, job.
HISTORY = [
    (6, 41, "merged", CART_ROUNDING),
    (5, 41, "merged", CART_REVIEW),
    (3, 42, "closed", FRAMEWORK_UPGRADE),
    (1, 17, "ready", WEBHOOK_RETRIES),
]
