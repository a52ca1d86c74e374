"""Each module has a TARGET. None imports atheris, so the tests run them too."""

import pkgutil

NAMES = [module.name for module in pkgutil.iter_modules(__path__)]
