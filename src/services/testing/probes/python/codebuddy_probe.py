"""A pytest plugin that runs chosen tests and records the code that each one runs. See ../contract.ts.

It runs in the project's own Python and needs nothing but pytest. It has no assertions: PYTEST_DONT_REWRITE.
"""

import functools
import gc
import inspect
import json
import os
import subprocess
import sys

import pytest

import codebuddy_tracer as tracer
from codebuddy_tracer import SETTINGS, Coverage, describe, start_tracing, stop_tracing, write

SHARED_FIXTURES, PARAMETERS = {}, {}
reports = []
real_path = functools.lru_cache(maxsize=None)(os.path.realpath)


def path_of(node):
    return real_path(str(getattr(node, "path", None) or node.fspath))


def names_of(item):
    """A test's name with its parameters, and without."""
    name = item.nodeid.partition("::")[2]
    return name, name.partition("[")[0]


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(early_config):
    # pytest-cov would take the tracer's place, and write into the project.
    early_config.known_args_namespace.cov_source = []
    start_tracing()
    yield
    stop_tracing()


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report(collector):
    is_file = isinstance(collector, pytest.File)
    tracer.collecting = path_of(collector) if is_file else None
    coverage = start_tracing()
    report = (yield).get_result()
    stop_tracing()
    if is_file:
        write(kind="setup", file=tracer.collecting, **describe([coverage]))
    if report.failed:
        write(kind="test", file=path_of(collector), name="", status="failed", message=message_of(report))


@pytest.hookimpl(tryfirst=True)
def pytest_pycollect_makeitem(collector, name, obj):
    """By now the module is imported. A function that is not chosen is not collected, nor are its parameters made."""
    stop_tracing()
    names = SETTINGS["tests"].get(path_of(collector))
    if names is not None and inspect.isfunction(obj) and not any(name in each for each in names):
        return []
    return None


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_generate_tests(metafunc):
    """What makes a test's parameters counts for that test."""
    outer, test = tracer.current, metafunc.definition
    PARAMETERS[path_of(test), names_of(test)[1]] = start_tracing()
    yield
    stop_tracing()
    tracer.current = outer


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    chosen = SETTINGS["tests"]
    if chosen:
        items[:] = [item for item in items if is_chosen(chosen.get(path_of(item)), item)]


def is_chosen(names, item):
    return names is None or names_of(item)[1] in names


@pytest.hookimpl(hookwrapper=True)
def pytest_fixture_setup(fixturedef):
    """A fixture that tests share is set up once, and counts for each of them."""
    outer = tracer.current
    if fixturedef.scope != "function":
        tracer.current = SHARED_FIXTURES.setdefault(fixturedef.argname, Coverage())
    yield
    tracer.current = outer


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_protocol(item):
    name, group = names_of(item)
    test = {"file": path_of(item), "name": name, "group": group}
    write(kind="start", **test)
    del reports[:]
    os.environ["CODEBUDDY_TEST"] = json.dumps({"file": test["file"], "name": name})
    coverage = start_tracing()
    yield
    stop_tracing()
    os.environ["CODEBUDDY_TEST"] = ""
    shared = [SHARED_FIXTURES[each] for each in getattr(item, "fixturenames", ()) if each in SHARED_FIXTURES]
    shared.append(PARAMETERS.get((test["file"], group), Coverage()))
    failed = [report for report in reports if report.failed]
    status = "failed" if failed else "skipped" if any(report.skipped for report in reports) else "passed"
    message = message_of(failed[0]) if failed else ""
    write(kind="test", status=status, message=message, **test, **describe([coverage] + shared))


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    trace = sys.gettrace()
    stop_tracing()
    yield
    sys.settrace(trace)


def pytest_runtest_logreport(report):
    reports.append(report)


@pytest.hookimpl(trylast=True)
def pytest_sessionfinish():
    """No test is left to notice garbage, and pytest and Python would search for it several times more."""
    if hasattr(gc, "freeze"):
        gc.freeze()


def message_of(report):
    crash = getattr(report.longrepr, "reprcrash", None)
    return "%s\n%s:%d" % (crash.message, crash.path, crash.lineno) if crash else str(report.longrepr)[-2000:]


def notice_spawns(owner, name):
    """An audit hook would do, but Python then calls it at each step of the tracer, which doubles its time."""
    spawn = getattr(owner, name, None)

    @functools.wraps(spawn)
    def noticed(*args, **kwargs):
        tracer.current.spawns = True
        return spawn(*args, **kwargs)

    if spawn:
        setattr(owner, name, noticed)


# So far only pytest is loaded, which is never garbage. Searching it for some takes a third of a short run.
if hasattr(gc, "freeze"):
    gc.freeze()
if tracer.TRACES:
    notice_spawns(subprocess.Popen, "__init__")
    for each in ("system", "fork", "posix_spawn", "posix_spawnp"):
        notice_spawns(os, each)
if tracer.TRACES or tracer.ROOT != tracer.ORIGINAL:
    os.environ["PYTHONPATH"] = os.path.join(os.path.dirname(__file__), "child") + os.pathsep + os.environ["PYTHONPATH"]
