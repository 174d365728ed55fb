"""Results as sentences. Pages import this, so it stays free of numpy and scipy."""


def los_in_words(first: str, second: str, chance: float) -> str:
    """Names the likelier player first. `chance` is that of `first` being the stronger, from 0 to 1."""
    if chance < 0.5:
        first, second, chance = second, first, 1 - chance
    percent = round(100 * chance)
    if percent == 50:
        return f"{first} and {second} are equally likely to be the stronger"
    return f"{first} is stronger than {second} with probability {'over 99' if percent == 100 else percent}%"
