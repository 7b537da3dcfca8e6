"""A pytest plugin that writes down which tests fail, and ends a run that loops or eats memory."""

import json
import os
import sys

if sys.platform == "linux":
    import resource

    resource.setrlimit(resource.RLIMIT_CPU, (int(os.environ["TRUTH_CPU_SECONDS"]),) * 2)
    resource.setrlimit(resource.RLIMIT_AS, (4 << 30,) * 2)

outcomes = {}


def pytest_runtest_logreport(report):
    test = report.nodeid.split("[")[0]
    outcomes[test] = outcomes.get(test, False) or report.failed


def pytest_sessionfinish(exitstatus):
    if exitstatus in (0, 1):
        with open(os.environ["TRUTH_FILE"], "w", encoding="utf-8") as file:
            json.dump(outcomes, file)
