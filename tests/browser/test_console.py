from playwright.sync_api import expect

from tests.browser.test_accessibility import NAME, problems_on, problems_on_each_screen


def record(server, title):
    entries = [{"key": "1", "kind": "prompt", "text": title}]
    return f"/sessions/{server.dev.record(key=title, title=title, entries=entries)['id']}"


def act_on(page, title, action):
    page.goto("/admin/agent_sessions/session/")
    page.get_by_label(f"Select {title}").check()
    expect(page.get_by_text("1 of")).to_be_visible()
    page.get_by_label("Action:").select_option(label=action)
    page.get_by_role("button", name="Go", exact=True).click()
    page.get_by_role("button", name=action).click()
    expect(page.get_by_role("status")).to_contain_text("1 session")


def test_an_admin_sets_a_policy_previews_and_purges(page, server):
    old, held, active = (record(server, title) for title in ("Old work", "Evidence", "New work"))
    act_on(page, "Old work", "Archive")
    act_on(page, "Evidence", "Archive")
    act_on(page, "Evidence", "Put on hold")

    page.goto("/")
    page.get_by_role("link", name="Admin console").click()
    page.get_by_role("main").get_by_role("link", name="Retention").click()
    page.get_by_role("link", name="Add a policy").click()
    page.get_by_label("Purge after days").fill("0")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("button", name="Preview cleanup").click()

    expect(page.get_by_text("Delete forever: 1 session, with 1 entry")).to_be_visible()
    expect(page.get_by_role("link", name="Old work")).to_be_visible()
    assert list(problems_on(page)) == []
    server.dev.get(old, expect=200)

    page.get_by_role("button", name="Confirm cleanup").click()

    expect(page.get_by_role("status")).to_contain_text("Deleted 1 session forever")
    for path, status in {old: 404, held: 200, active: 200}.items():
        server.dev.get(path, expect=status)


def test_the_console_passes_axe_and_fits_the_screen(page, server):
    record(server, NAME)
    page.goto("/admin/")
    tasks = [link.get_attribute("href") for link in page.locator(".overview a").all()]
    forms = [
        "billing/budget/add",
        "workspaces/workspace/1/change",
        "workspaces/membership/1/delete",
    ]

    problems = list(problems_on_each_screen(page))
    for address in [*tasks, *(f"/admin/{form}/" for form in forms)]:
        assert page.goto(address).ok, address
        problems += problems_on_each_screen(page)

    assert len(tasks) > 10
    assert problems == []
