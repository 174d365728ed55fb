import time

import numpy as np
import pytest

from benchmarks import meter
from benchmarks.features.report import Goal, Reading, Report, scaled


def test_the_meter_sees_memory_that_was_freed_again_and_only_its_own():
    idle = meter.call(lambda: time.sleep(0.01))
    assert idle.seconds >= 0.01
    assert meter.call(lambda: np.ones(2**25).sum()).megabytes > idle.megabytes + 200
    assert meter.python("-c", "pass").megabytes < 50
    assert meter.python("-c", "print(input())", text="echo").output == "echo\n"
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        meter.python("-c", "1 / 0")


def test_the_report_names_what_missed_its_goal(capsys):
    share, report = Goal("Share", 70, at_most=False, unit="%"), Report()
    rows = [
        scaled(name, "Python", 10, "rows", lambda size, power=power: meter.Cost(size**power, 1))
        for name, power in (("linear", 1), ("quadratic", 2))
    ]
    report.add("made up", [*rows, Reading(share, "high", 90), Reading(share, "low", 60)])
    report.conclude()
    printed = capsys.readouterr().out
    assert "| at most 12x | 1 of 2 | quadratic (Python) 100x; linear (Python) 10x |" in printed
    assert "| Share | at least 70% | 1 of 2 | low 60%; high 90% |" in printed
