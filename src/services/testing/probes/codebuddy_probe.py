"""A pytest plugin that runs chosen tests and records the code that each one runs. See contract.ts beside it.

It runs in the project's own Python and needs nothing but pytest.
"""

import dis
import importlib.util
import json
import os
import sys
import threading

import pytest

with open(os.environ["CODEBUDDY_PROBE"], encoding="utf-8") as settings_file:
    SETTINGS = json.load(settings_file)
ROOT, ORIGINAL = os.path.join(SETTINGS["root"], ""), os.path.join(SETTINGS["original"], "")
OUTPUT = open(os.path.join(SETTINGS["output"], "%d.jsonl" % os.getpid()), "a", encoding="utf-8")
IS_FUNCTION = 0x1  # CO_OPTIMIZED, which the code of modules and class bodies lacks


def write(**record):
    OUTPUT.write(json.dumps(record) + "\n")
    OUTPUT.flush()


def project_file(name):
    """The real path of one of the project's own source files, or None."""
    if not name.endswith(".py"):
        return None
    real = os.path.realpath(name)
    for root in (ROOT, ORIGINAL):
        if real.startswith(root) and "site-packages" not in real[len(root) :]:
            return real
    return None


class Coverage:
    """The functions that were entered, each with the lines of it that have not run."""

    def __init__(self):
        self.functions = {}
        self.spawns = False

    def enter(self, code):
        if id(code) not in LINES:
            lines = {line for _, line in dis.findlinestarts(code) if line and line != code.co_firstlineno}
            # Keeping the code keeps its id from being used again.
            LINES[id(code)] = (code, lines if code.co_flags & IS_FUNCTION else set())
        missed = set(LINES[id(code)][1])

        def on_line(frame, event, arg):
            missed.discard(frame.f_lineno)
            return on_line

        entry = self.functions[id(code)] = (missed, on_line, code)
        return entry


def describe(coverages):
    ran = {}
    for coverage in coverages:
        for missed, _, code in list(coverage.functions.values()):
            start = code.co_firstlineno if code.co_flags & IS_FUNCTION else 0
            functions = ran.setdefault(FILES[code.co_filename], {})
            functions[start] = sorted(missed.intersection(functions.get(start, missed)))
    return {"ran": ran, "spawns": any(coverage.spawns for coverage in coverages)}


FILES, LINES, SHARED_FIXTURES = {}, {}, {}
current = Coverage()
collecting = None
reports = []


def on_call(frame, event, arg):
    code = frame.f_code
    try:
        if not FILES[code.co_filename]:
            return None
    except KeyError:
        FILES[code.co_filename] = None
        FILES[code.co_filename] = project_file(code.co_filename)
        return on_call(frame, event, arg)
    entry = current.functions.get(id(code))
    if entry is None:
        if code.co_name == "<module>" and FILES[code.co_filename] != collecting:
            return trace_import(code)
        entry = current.enter(code)
    return entry[1] if entry[0] else None


def trace_import(code):
    """A module is imported once, so what runs meanwhile may matter to any test."""
    global current
    outer, own = current, Coverage()
    current = own
    own.enter(code)

    def on_event(frame, event, arg):
        global current
        if event == "return":
            current = outer
            write(kind="import", file=FILES[code.co_filename], **describe([own]))
        return on_event

    return on_event


def start_tracing():
    global current
    current = Coverage()
    if SETTINGS["measures"]:
        threading.settrace(on_call)
        sys.settrace(on_call)
    return current


def stop_tracing():
    """Tracing slows pytest's own work too, so it is on only while the project's code may run."""
    sys.settrace(None)


def on_audit(event, args):
    if event in ("subprocess.Popen", "os.system", "os.fork", "os.posix_spawn"):
        current.spawns = True


def in_copy(path):
    """The counterpart, in the scratch copy, of a path in the user's working tree."""
    real = os.path.join(os.path.realpath(path), "")
    if not real.startswith(ORIGINAL) or "site-packages" in real[len(ORIGINAL) :]:
        return path
    return os.path.normpath(ROOT + real[len(ORIGINAL) :])


class CopyFinder:
    """An editable install leads to the working tree, also when the tests run in a copy."""

    @classmethod
    def find_spec(cls, name, path=None, target=None):
        for finder in sys.meta_path:
            spec = finder is not cls and hasattr(finder, "find_spec") and finder.find_spec(name, path, target)
            if spec:
                moved = in_copy(spec.origin) if spec.has_location else spec.origin
                return spec if moved == spec.origin else importlib.util.spec_from_file_location(name, moved)
        return None


def path_of(node):
    return os.path.realpath(str(getattr(node, "path", None) or node.fspath))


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
    global collecting
    is_file = isinstance(collector, pytest.File)
    collecting = path_of(collector) if is_file else None
    coverage = start_tracing()
    report = (yield).get_result()
    stop_tracing()
    if is_file:
        write(kind="setup", file=collecting, **describe([coverage]))
    if report.failed:
        write(kind="test", file=path_of(collector), name="", status="failed", message=message_of(report))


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
    global current
    outer = current
    if fixturedef.scope != "function":
        current = SHARED_FIXTURES.setdefault(fixturedef.argname, Coverage())
    yield
    current = outer


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_protocol(item):
    name, group = names_of(item)
    test = {"file": path_of(item), "name": name, "group": group}
    write(kind="start", **test)
    del reports[:]
    coverage = start_tracing()
    yield
    stop_tracing()
    shared = [SHARED_FIXTURES[each] for each in getattr(item, "fixturenames", ()) if each in SHARED_FIXTURES]
    failed = [report for report in reports if report.failed]
    status = "failed" if failed else "skipped" if any(report.skipped for report in reports) else "passed"
    message = message_of(failed[0]) if failed else ""
    write(kind="test", status=status, message=message, **test, **describe([coverage] + shared))


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    tracer = sys.gettrace()
    stop_tracing()
    yield
    sys.settrace(tracer)


def pytest_runtest_logreport(report):
    reports.append(report)


def message_of(report):
    crash = getattr(report.longrepr, "reprcrash", None)
    return "%s\n%s:%d" % (crash.message, crash.path, crash.lineno) if crash else str(report.longrepr)[-2000:]


if ROOT != ORIGINAL:
    sys.path[:] = [in_copy(entry) if entry else entry for entry in sys.path]
    sys.meta_path.insert(0, CopyFinder)
if hasattr(sys, "addaudithook"):
    sys.addaudithook(on_audit)
