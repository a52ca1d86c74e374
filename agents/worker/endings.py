"""How work ends early. Each is raised in the run's thread, and closes its sandbox on the way."""


class Interrupted(Exception):
    pass


class Stopped(Interrupted):
    """A person or a budget asked for it."""


class Failed(Interrupted):
    """The message is for people."""


class OutOfTime(Failed):
    pass


class ShutDown(Failed):
    pass


class CodeAtFault(Failed):
    """The run did its job, and found that the branch needs work."""
