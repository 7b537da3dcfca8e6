"""Prints, for each measured function, the tests during which a line of its own body ran."""

import ast
import json
import sys
from pathlib import Path

from coverage import CoverageData

data = CoverageData(sys.argv[1])
data.read()
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def lines_of(function):
    return set(range(function.body[0].lineno, function.end_lineno + 1))


def test_of(context):
    """`tests/a.py::Class::test[case]|run` as `tests/a.py::Class::test`."""
    return context.split("[")[0].split("|")[0]


result = []
for file in sorted(data.measured_files()):
    contexts = data.contexts_by_lineno(file)
    for function in ast.walk(ast.parse(Path(file).read_text(encoding="utf-8"))):
        # The body of a one-line function shares its line with the `def`, which runs without it.
        if not isinstance(function, FUNCTIONS) or function.body[0].lineno == function.lineno:
            continue
        inner = [lines_of(node) for node in ast.walk(function) if isinstance(node, FUNCTIONS) and node is not function]
        own = lines_of(function).difference(*inner)
        tests = {test_of(context) for line in own for context in contexts.get(line, []) if context}
        path = Path(file).relative_to(Path.cwd()).as_posix()
        result.append({"path": path, "line": function.lineno, "name": function.name, "tests": sorted(tests)})
print(json.dumps(result))
