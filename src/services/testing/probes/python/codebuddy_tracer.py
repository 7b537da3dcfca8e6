"""Records which of the project's functions and lines run, and keeps a scratch copy to its own code."""

import atexit
import dis
import importlib.util
import json
import os
import sys
import threading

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


FILES, CODE, FOREIGN = {}, {}, set()
current = Coverage()
# The test file that is being imported, and in a process that a test started, that test.
collecting = parent_test = None


def is_own(code):
    name = code.co_filename
    if name not in FILES:
        FILES[name] = project_file(name)
    if not FILES[name]:
        FOREIGN.add(name)
    return bool(FILES[name])


def is_import(code):
    return code.co_name == "<module>" and not parent_test and FILES[code.co_filename] != collecting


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


def follow_child(test):
    """In a process that a test started, all that runs counts for that test."""
    global parent_test
    parent_test = json.loads(test)
    coverage = start_tracing()
    if TRACES:
        atexit.register(lambda: write(kind="child", ran=describe([coverage])["ran"], **parent_test))


if ROOT != ORIGINAL:
    sys.path[:] = [in_copy(entry) if entry else entry for entry in sys.path]
    sys.meta_path.insert(0, CopyFinder)
IS_MONITORED = TRACES and monitor()
if SETTINGS["measures"] and not TRACES:
    for each in list(sys.modules.values()):
        note_load(getattr(each, "__file__", None))
    sys.addaudithook(on_audit)
