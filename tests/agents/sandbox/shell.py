def run(sandbox, script, *, most_chars=10_000, check=lambda: None):
    return sandbox.run(["sh", "-c", script], check=check, most_chars=most_chars)


def write(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)
    return path
