"""The one error that every interface shows to its user as it stands."""


class InputError(ValueError):
    """Something that the user gave is wrong. The message is one line and names the cause."""
