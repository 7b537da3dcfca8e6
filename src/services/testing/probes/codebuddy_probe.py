"""A pytest plugin that runs chosen tests and records the code that each one runs. See contract.ts beside it.

It runs in the project's own Python and needs nothing but pytest. It has no assertions: PYTEST_DONT_REWRITE.
"""

import atexit
import dis
import functools
import gc
import importlib.util
import inspect
import json
import os
import subprocess
import sys
import threading

import pytest

with open(os.environ["CODEBUDDY_PROBE"], encoding="utf-8") as settings_file:
    SETTINGS = json.load(settings_file)
ROOT, ORIGINAL = os.path.join(SETTINGS["root"], ""), os.path.join(SETTINGS["original"], "")
OUTPUT = open(os.path.join(SETTINGS["output"], "%d.jsonl" % os.getpid()), "a", encoding="utf-8")
# In a copy, all that matters is which files are loaded, and that takes no tracer.
TRACES = SETTINGS["measures"] and (ROOT == ORIGINAL or not hasattr(sys, "addaudithook"))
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


def lines_to_trace(code):
    """The lines of a function that may be missed, or None where they are not wanted."""
    if not code.co_flags & IS_FUNCTION:
        return set()
    ranges = None if SETTINGS.get("lines") is None else SETTINGS["lines"].get(FILES[code.co_filename], ())
    if ranges is not None and not any(start <= code.co_firstlineno <= end for start, end in ranges):
        return None
    return {line for _, line in dis.findlinestarts(code) if line and line != code.co_firstlineno}


class Coverage:
    """The functions that were entered, each with the lines of it that have not run. Code is known by its id."""

    def __init__(self):
        self.missed = {}
        self.line_tracers = {}
        self.spawns = False

    def enter(self, code):
        key = id(code)
        if key not in CODE:
            start = code.co_firstlineno if code.co_flags & IS_FUNCTION else 0
            # Keeping the code keeps its id from being used again.
            CODE[key] = (FILES[code.co_filename], start, lines_to_trace(code), code)
        lines, tracers = CODE[key][2], self.line_tracers
        missed = self.missed[key] = lines and set(lines)
        if not lines:
            tracers[key] = None
            return None

        def on_line(frame, event, arg):
            missed.discard(frame.f_lineno)
            if not missed:
                tracers[key] = None
            return on_line

        tracers[key] = on_line
        return on_line


def describe(coverages):
    ran = {}
    for coverage in coverages:
        for key, missed in list(coverage.missed.items()):
            file, start = CODE[key][:2]
            functions = ran.setdefault(file, {})
            functions[start] = None if missed is None else sorted(missed.intersection(functions.get(start, missed)))
    return {"ran": ran, "spawns": any(coverage.spawns for coverage in coverages)}


FILES, CODE, SHARED_FIXTURES, PARAMETERS, FOREIGN = {}, {}, {}, {}, set()
current = Coverage()
collecting = None
reports = []


def is_own(code):
    name = code.co_filename
    if name not in FILES:
        FILES[name] = project_file(name)
    if not FILES[name]:
        FOREIGN.add(name)
    return bool(FILES[name])


def is_import(code):
    return code.co_name == "<module>" and FILES[code.co_filename] != collecting


def begin_import(code):
    """A module is imported once, so what runs meanwhile may matter to any test. Gives the function that ends it."""
    global current
    outer, own = current, Coverage()
    current = own
    own.enter(code)

    def end():
        global current
        current = outer
        write(kind="import", file=FILES[code.co_filename], **describe([own]))

    return end


def on_call(frame, event, arg):
    """It runs for every call of every function, so its first lines decide how slow the tests get."""
    code = frame.f_code
    if code.co_filename in FOREIGN:
        return None
    tracers = current.line_tracers
    if id(code) in tracers:
        return tracers[id(code)]
    if not is_own(code):
        return None
    if not is_import(code):
        return current.enter(code)
    end = begin_import(code)

    def on_event(frame, event, arg):
        if event == "return":
            end()
        return on_event

    return on_event


def monitor():
    """From Python 3.12, code can be watched without a tracer, and that of others not at all. Says whether it is."""
    monitoring = getattr(sys, "monitoring", None)
    free = [tool for tool in (3, 4) if monitoring and not monitoring.get_tool(tool)]
    if not free:
        return False
    tool, events, imports = free[0], monitoring.events, {}

    def on_start(code, offset):
        if id(code) in current.missed:
            return None
        if not is_own(code):
            return monitoring.DISABLE
        if is_import(code):
            imports[id(code)] = begin_import(code)
            monitoring.set_local_events(tool, code, events.PY_RETURN)
        elif current.enter(code):
            monitoring.set_local_events(tool, code, events.LINE)

    def on_line(code, line):
        missed = current.missed.get(id(code))
        if missed:
            missed.discard(line)

    def on_throw(code, offset, error):
        on_start(code, offset)

    def on_end(code, offset, value):
        if id(code) in imports:
            imports.pop(id(code))()

    monitoring.use_tool_id(tool, "codebuddy")
    everywhere = {
        events.PY_START: on_start,
        events.PY_RESUME: on_start,
        events.PY_THROW: on_throw,
        events.PY_UNWIND: on_end,
    }
    for event, callback in {**everywhere, events.LINE: on_line, events.PY_RETURN: on_end}.items():
        monitoring.register_callback(tool, event, callback)
    monitoring.set_events(tool, sum(everywhere))
    # Python clears this module before the last code has run.
    atexit.register(monitoring.set_events, tool, 0)
    return True


def start_tracing():
    global current
    current = Coverage()
    if TRACES and not IS_MONITORED:
        threading.settrace(on_call)
        sys.settrace(on_call)
    return current


def stop_tracing():
    """Tracing slows pytest's own work too, so it is on only while the project's code may run."""
    sys.settrace(None)


def notice_spawns(owner, name):
    """An audit hook would do, but Python then calls it at each step of the tracer, which doubles its time."""
    spawn = getattr(owner, name, None)

    @functools.wraps(spawn)
    def noticed(*args, **kwargs):
        current.spawns = True
        return spawn(*args, **kwargs)

    if spawn:
        setattr(owner, name, noticed)


def note_load(name):
    file = isinstance(name, str) and project_file(name)
    if file:
        write(kind="import", file=file, ran={file: {0: []}})


def on_audit(event, args):
    if event == "exec":
        note_load(getattr(args[0], "co_filename", None))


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
    global current
    outer, test = current, metafunc.definition
    PARAMETERS[path_of(test), names_of(test)[1]] = start_tracing()
    yield
    stop_tracing()
    current = outer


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
    shared.append(PARAMETERS.get((test["file"], group), Coverage()))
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


@pytest.hookimpl(trylast=True)
def pytest_sessionfinish():
    """No test is left to notice garbage, and pytest and Python would search for it several times more."""
    if hasattr(gc, "freeze"):
        gc.freeze()


def message_of(report):
    crash = getattr(report.longrepr, "reprcrash", None)
    return "%s\n%s:%d" % (crash.message, crash.path, crash.lineno) if crash else str(report.longrepr)[-2000:]


# So far only pytest is loaded, which is never garbage. Searching it for some takes a third of a short run.
if hasattr(gc, "freeze"):
    gc.freeze()
if ROOT != ORIGINAL:
    sys.path[:] = [in_copy(entry) if entry else entry for entry in sys.path]
    sys.meta_path.insert(0, CopyFinder)
IS_MONITORED = TRACES and monitor()
if TRACES:
    notice_spawns(subprocess.Popen, "__init__")
    for each in ("system", "fork", "posix_spawn", "posix_spawnp"):
        notice_spawns(os, each)
elif SETTINGS["measures"]:
    for each in list(sys.modules.values()):
        note_load(getattr(each, "__file__", None))
    sys.addaudithook(on_audit)
