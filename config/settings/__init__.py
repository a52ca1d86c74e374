"""Settings. What an operator can change comes from the environment: see docs/settings.md."""

from config.settings.accounts import *
from config.settings.api import *
from config.settings.core import *
from config.settings.logs import *
from config.settings.security import *
from config.settings.storage import *
