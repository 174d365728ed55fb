import numpy as np
import pytest


@pytest.fixture
def plants():
    """The rows of a table in which a plant's kind follows from its height and its soil."""
    random = np.random.default_rng(0)
    rows = [["id", "height", "soil", "rain", "kind"]]
    for number in range(150):
        height, soil = round(random.uniform(0, 2), 2), ["clay", "sand", "peat"][number % 3]
        kind = "moss" if soil == "peat" else "tree" if height > 1 else "herb"
        rain = "" if number % 10 == 0 else f"{random.uniform(-5, 5):.1f}"
        rows.append([str(number + 1), f"{height + 0.3 * (height > 1):.2f}", soil, rain, kind])
    return rows
