# Writes rustc's call edges for the library crate in DIR, read from rustdoc's links to definitions.
# Usage: python3 truth-rs.py DIR OUT  (OUT.jsonl.gz, OUT.other.jsonl.gz)
import gzip, html, json, os, posixpath, re, subprocess, sys, tempfile
from pathlib import Path

crate, out = Path(sys.argv[1]).resolve(), sys.argv[2]
LINK = re.compile(r'<a href="([^"]*)">([^<]*)</a>')
CALL = re.compile(r'(?<![\w!])(?:\x01([^\x02]*)\x02)?((?:\w+::)*)([a-z_]\w*)\x03?(?:::<[^()]*>)?\(')


def code_of(page: Path) -> str:
    """The page's source text, without comments and strings, with each link kept as \\1href\\2text\\3."""
    code = page.read_text().split('<code>', 1)[1]
    code = re.sub(r'<a href=#\d+ id=\d+ data-nosnippet>\d+</a>', '', code)
    code = re.sub(r'<span class="(?:doccomment|comment|string)">.*?</span>', lambda m: '\n' * m[0].count('\n'), code, flags=re.S)
    return html.unescape(re.sub(r'<[^>]*>', '', LINK.sub('\x01\\1\x02\\2\x03', code)))


def in_trait(file: str, line: int) -> bool:
    """Whether the nearest block that opens above a line, and is indented less, is a trait."""
    *above, own = (crate / 'src' / file).read_text().split('\n')[:line]
    indent = len(own) - len(own.lstrip())
    openers = re.findall(r'^( *)(?:pub(?:\([^)]*\))? )?(?:unsafe )?(trait|impl|fn|mod)\b', '\n'.join(above), flags=re.M)
    return [word for spaces, word in openers if len(spaces) < indent][-1:] == ['trait']


with tempfile.TemporaryDirectory() as target:
    flags = '-Zunstable-options --generate-link-to-definition --document-private-items --cap-lints allow'
    subprocess.run(['cargo', 'doc', '-q', '--lib', '--no-deps', '--target-dir', target], cwd=crate, check=True,
                   env={**os.environ, 'RUSTC_BOOTSTRAP': '1', 'RUSTDOCFLAGS': flags})
    pages = next(Path(target, 'doc/src').iterdir())
    sources = {page.relative_to(pages).as_posix()[:-5]: code_of(page) for page in pages.rglob('*.rs.html')}

truth, other = set(), set()
for file, code in sources.items():
    for call in CALL.finditer(code):
        href, name = call[1], call[3]
        if code[max(0, call.start() - 3):call.start()] == 'fn ':
            continue
        local = re.fullmatch(r'(?:([\w./-]+\.rs)\.html)?#(\d+)(?:-(\d+))?', href or '')
        target_file = local and (posixpath.normpath(posixpath.join(posixpath.dirname(file), local[1])) if local[1] else file)
        lines = sources[target_file].split('\n')[int(local[2]) - 1:int(local[3] or local[2])] if target_file in sources else []
        declared = re.search(rf'\bfn (?:\x01[^\x02]*\x02)?{name}\b', '\n'.join(lines))
        if declared and not in_trait(target_file, int(local[2])):
            truth.add((posixpath.join('src', file), name, posixpath.join('src', target_file)))
        elif href is None or local or 'trait.' in href:
            other.add((posixpath.join('src', file), name))  # inside a macro, switched off, or through a trait
    other.update((posixpath.join('src', file), name) for name in re.findall(r'\b[A-Z]\w*', code))
    other.update((posixpath.join('src', file), name) for name in re.findall(r'(\w+)\x03?!', code))  # a macro is no function
for path in (crate / 'src').rglob('*.rs'):
    if path.relative_to(crate / 'src').as_posix() not in sources:  # a binary, or behind a feature
        other.update((path.relative_to(crate).as_posix(), name) for name in re.findall(r'\w+', path.read_text()))

for suffix, rows, keys in (('', truth, ('file', 'name', 'targetFile')), ('.other', other, ('file', 'name'))):
    with gzip.GzipFile(f'{out}{suffix}.jsonl.gz', 'wb', mtime=0) as stream:
        stream.write(''.join(json.dumps(dict(zip(keys, row))) + '\n' for row in sorted(rows)).encode())
print(len(truth), 'edges,', len(other), 'unscored names')
