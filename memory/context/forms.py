from django import forms
from django.http import QueryDict

from memory.context.reading import Profile
from workspaces.models.projects import ProjectQuerySet
from workspaces.web.fields import CheckboxesField, Option

LABELS = {"stack": "Stack", "owners": "Owners", "environments": "Environments", "uses": "Uses"}


def _items_field(help_text: str) -> forms.CharField:
    return forms.CharField(required=False, widget=forms.Textarea({"rows": 3}), help_text=help_text)


class ContextForm(forms.Form):
    stack = _items_field("One on each line, such as Django 5.2.")
    owners = _items_field("One on each line, such as @acme/payments (src/checkout/).")
    environments = _items_field(
        "A name and an address on each line, such as staging https://staging.example.com."
    )
    uses = CheckboxesField(
        label="Projects that it uses",
        help_text="A run is told their names and addresses, if its person may read them.",
    )
    from_repository = CheckboxesField(
        label="Use the repository's again",
        help_text="This replaces what is above, and later changes in the repository are followed.",
    )

    def __init__(
        self, data: QueryDict | None, *, profile: Profile, offered: ProjectQuerySet
    ) -> None:
        facts, found = vars(profile.facts), vars(profile.found)
        super().__init__(data, initial=facts | {"uses": [used.slug for used in facts["uses"]]})
        found_text = found | {"uses": "\n".join(used.name for used in found["uses"])}
        choices = {
            "uses": [(project.slug, Option(project.name)) for project in offered],
            "from_repository": [
                (name, Option(label, "; ".join(found_text[name].splitlines())))
                for name, label in LABELS.items()
                if found[name] and found[name] != facts[name]
            ],
        }
        for name, options in choices.items():
            self.fields[name].choices = options  # type: ignore[attr-defined]
            if not options:
                del self.fields[name]
