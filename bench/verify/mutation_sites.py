"""Prints every small mutation that can be made in the functions of the Python files under a folder."""

import ast
import copy
import json
import sys
from pathlib import Path

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
PAIRS = [(ast.Eq, ast.NotEq), (ast.Is, ast.IsNot), (ast.In, ast.NotIn), (ast.Lt, ast.GtE), (ast.Gt, ast.LtE)]
PAIRS += [(ast.And, ast.Or), (ast.Add, ast.Sub)]
OPPOSITES = {**dict(PAIRS), **{b: a for a, b in PAIRS}}


def mutations(node):
    """Pairs of a node and the text to put in its place."""
    changed = copy.copy(node)
    if isinstance(node, (ast.If, ast.IfExp)):
        yield node.test, f"(not ({ast.unparse(node.test)}))"
    elif isinstance(node, ast.Compare) and type(node.ops[0]) in OPPOSITES:
        changed.ops = [OPPOSITES[type(node.ops[0])](), *node.ops[1:]]
        yield node, ast.unparse(changed)
    elif isinstance(node, (ast.BoolOp, ast.BinOp)) and type(node.op) in OPPOSITES:
        changed.op = OPPOSITES[type(node.op)]()
        yield node, f"({ast.unparse(changed)})"
    elif isinstance(node, ast.Constant) and isinstance(node.value, int):
        yield node, repr(not node.value if isinstance(node.value, bool) else node.value + 1)
    elif isinstance(node, ast.Return) and node.value and ast.unparse(node.value) != "None":
        yield node, "return None"
    elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        yield node, "pass"


def sites(node, function=None):
    if isinstance(node, FUNCTIONS):
        for statement in node.body:
            yield from sites(statement, node)
    elif not isinstance(node, ast.JoinedStr):
        yield from ((function, *mutation) for mutation in (mutations(node) if function else ()))
        for child in ast.iter_child_nodes(node):
            yield from sites(child, function)


found = []
for file in sorted(Path(sys.argv[1]).rglob("*.py")):
    source = file.read_bytes()
    lines = source.splitlines(keepends=True)

    def offset(line, column):
        return len((b"".join(lines[: line - 1]) + lines[line - 1][:column]).decode().encode("utf-16-le")) // 2

    for function, node, text in sites(ast.parse(source)):
        start, end = offset(node.lineno, node.col_offset), offset(node.end_lineno, node.end_col_offset)
        found.append({"path": file.as_posix(), "start": start, "end": end, "text": text, "function": function.lineno})
print(json.dumps(found))
