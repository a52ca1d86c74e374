from datetime import timedelta

from django.utils import timezone

from workspaces.models import Project, Token
from workspaces.prepared import prepared


@prepared
def projects(*, slug, before):
    earlier = Project.objects.filter(workspace__slug="acme", created_at__lt=before)
    return earlier.select_related("workspace").filter(slug=slug)


def test_each_call_has_its_own_arguments(cast):
    now = timezone.now()

    assert [str(project) for project in projects(slug="web", before=now)] == ["acme/web"]
    assert [str(project) for project in projects(before=now, slug="api")] == ["acme/api"]
    assert projects(slug="web", before=now - timedelta(days=9_000)) == []
    assert projects(slug="web' OR '%s' = '%s", before=now) == []


def test_rows_are_read_anew_in_one_query(cast, django_assert_num_queries):
    [before] = projects(slug="web", before=timezone.now())
    Project.objects.filter(pk=before.pk).update(name="Shop")

    with django_assert_num_queries(1):
        [after] = projects(slug="web", before=timezone.now())
        assert (after.name, after.workspace.slug) == ("Shop", "acme")
    assert after.created_at == Project.objects.get(pk=before.pk).created_at
    assert before.name != "Shop"


def test_a_uuid_is_written_as_its_column_holds_it(cast):
    names = prepared(lambda *, pk: Token.objects.filter(pk=pk).values_list("name", flat=True))
    token = Token.objects.earliest("created_at")

    assert names(pk=token.pk) == [token.name]
