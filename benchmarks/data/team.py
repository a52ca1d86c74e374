"""The team whose year of work `data.rows` makes up."""

PROJECTS = {"web": 50, "api": 25, "mobile": 12, "infra": 8, "docs": 4, "labs": 1}  # % of sessions
PEOPLE = ["owner", "dev", *(f"person-{number}" for number in range(18))]  # the first is the admin
AGENTS = ["backend", "frontend", "reviewer"]

USUAL, TENFOLD = 5_000, 50_000  # sessions in the year
ENTRIES_PER_SESSION = 20
SESSIONS_PER_NOTE = 10

TEAM = """
tokens = [{{ name = "dev", user = "dev", kind = "personal" }}]

[[workspaces]]
slug = "acme"
members = {{ owner = "admin", {members} }}
projects = [{projects}]
agents = [{agents}]
""".format(
    members=", ".join(f'{name} = "member"' for name in PEOPLE[1:]),
    projects=", ".join(f'{{ slug = "{slug}" }}' for slug in PROJECTS),
    agents=", ".join(f'{{ name = "{name}" }}' for name in AGENTS),
)
