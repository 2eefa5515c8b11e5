#!/usr/bin/env python3
"""Compares the dump_json example with llvm-tblgen on every .td file under some folders.

Usage: compare.py LLVM_TBLGEN DUMP_JSON INCLUDE_ROOT [SUBFOLDER]...

Anonymous records are compared by content. LLVM also keeps those that only an overridden value
or an unused class mentions; the reader never builds them, so ours must be among LLVM's and
include every one on a line that starts with `def :`.
"""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

ANONYMOUS = re.compile(r"anonymous_\d+")


def normalize(dump: bytes) -> tuple[dict[str, Any], set[tuple[int, str]]]:
    """The named records, and the content hash and location of each anonymous one."""
    records = {name: record for name, record in json.loads(dump).items() if name[:1] != "!"}
    hashes: dict[str, int] = {}

    def content(name: str) -> int:
        if name not in hashes:
            hashes[name] = 0  # A record may refer to itself.
            hashes[name] = hash(repr(fields(records[name])))
        return hashes[name]

    def value(item: Any) -> Any:
        if isinstance(item, str):
            return ANONYMOUS.sub("anonymous", item) if "anonymous_" in item else item
        if isinstance(item, list):
            return [value(element) for element in item]
        if not isinstance(item, dict):
            return item
        if item["kind"] == "def":
            name = item["def"]
            return ("def", content(name) if is_anonymous(name) else name)
        return sorted((key, value(part)) for key, part in item.items())

    def is_anonymous(name: str) -> bool:
        return bool(records[name]["!anonymous"] or ANONYMOUS.search(name))

    def fields(record: dict[str, Any]) -> dict[str, Any]:
        result = {key: value(record[key]) for key in sorted(record) if key[0] != "!"}
        result["!superclasses"] = list(dict.fromkeys(record["!superclasses"]))
        return result

    named = {name: fields(record) for name, record in records.items() if not is_anonymous(name)}
    unnamed = records.keys() - named.keys()
    return named, {(content(name), records[name]["!locs"][0]) for name in unnamed}


def difference(path: Path, expected: bytes, actual: bytes) -> str | None:
    (theirs, their_anonymous), (ours, our_anonymous) = normalize(expected), normalize(actual)
    if theirs.keys() != ours.keys():
        return f"only one side has {sorted(theirs.keys() ^ ours.keys())[:5]}"
    for name, record in theirs.items():
        for key in record.keys() | ours[name].keys():
            left, right = record.get(key, "absent"), ours[name].get(key, "absent")
            if left != right:
                return f"{name}.{key}: expected {left!r:.200}, found {right!r:.200}"
    lines = enumerate(path.read_text(encoding="utf-8").split("\n"), 1)
    defs = {f"{path.name}:{number}" for number, line in lines if re.match(r"\s*def\s*:", line)}
    required = {content for content, location in their_anonymous if location in defs}
    allowed = {content for content, _ in their_anonymous}
    found = {content for content, _ in our_anonymous}
    return None if required <= found <= allowed else "an anonymous record differs"


def main() -> int:
    reference, reader, root, *folders = sys.argv[1:]
    compared = failed = 0
    for path in sorted(path for folder in folders or ["."] for path in Path(root, folder).rglob("*.td")):
        arguments = [str(path), f"-I{root}", f"-I{path.parent}"]
        expected = subprocess.run([reference, "--dump-json", *arguments], capture_output=True, check=False)
        if expected.returncode:
            continue
        actual = subprocess.run([reader, *arguments], capture_output=True, check=False)
        if actual.returncode:
            problem: str | None = f"exit status {actual.returncode}: {actual.stderr.decode()[:400]}"
        else:
            problem = difference(path, expected.stdout, actual.stdout)
        compared += 1
        if problem:
            failed += 1
            print(f"{path}: {problem}", flush=True)
    print(f"{compared - failed} of {compared} files agree")
    return int(failed > 0 or compared == 0)


if __name__ == "__main__":
    sys.exit(main())
