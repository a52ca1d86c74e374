def submit(browser, path, **fields):
    """Open the page in the client, send its form, and return where that leads."""
    browser.get(path).raise_for_status()
    fields["csrfmiddlewaretoken"] = browser.cookies["csrftoken"]
    origin = str(browser.base_url).rstrip("/")
    answer = browser.post(path, data=fields, headers={"Origin": origin})
    assert answer.status_code == 302, answer.text
    return answer.headers["Location"]
