from django.conf import settings
from django.contrib.auth.models import AbstractUser
from django.db import models
from django.db.models.functions import Lower
from django.utils.crypto import salted_hmac


class User(AbstractUser):
    """A person. A superuser is the server's operator, which gives no role in any workspace."""

    sign_in_round = models.PositiveIntegerField(default=0, db_default=0, editable=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Lower("username"),
                name="one_user_per_name",
                violation_error_message="That username is taken.",
            )
        ]

    def get_session_auth_hash(self) -> str:
        """A sign-in ends when this changes: with the password, as in Django, with the round, and
        when the operator starts to require two factors."""
        of_password = super().get_session_auth_hash()
        is_required = settings.SIGN_IN.requires_two_factor
        if not (self.sign_in_round or is_required):
            return of_password
        state = f"{of_password} {self.sign_in_round} {is_required}"
        return salted_hmac("watchkeep.sign_in", state, algorithm="sha256").hexdigest()
