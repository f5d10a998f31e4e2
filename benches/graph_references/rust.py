"""A crate's calls, from the SCIP index that rust-analyzer writes."""

import re
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

# The numbers of the fields that are read, from scip.proto.
DOCUMENTS, PATH, OCCURRENCES, RANGE, SYMBOL, ROLES = 2, 1, 2, 1, 2, 3
IS_DEFINITION = 1
OPENS_CALL = re.compile(rb"\s*(::<.*>)?\(")


def number(data: bytes, at: int) -> tuple[int, int]:
    """A protobuf varint, and the position after it."""
    end = at
    while data[end] & 0x80:
        end += 1
    return sum((byte & 0x7F) << 7 * index for index, byte in enumerate(data[at : end + 1])), end + 1


def fields(message: bytes) -> dict[int, list[bytes]]:
    found, at = defaultdict(list), 0
    while at < len(message):
        key, start = number(message, at)
        value, at = number(message, start)
        if key & 7 == 2:
            start, at = at, at + value
        found[key >> 3].append(message[start:at])
    return found


def calls(root: Path, flags: list[str]) -> Iterator[tuple[str, int, str, str, int]]:
    with tempfile.NamedTemporaryFile() as index:
        subprocess.run(["rust-analyzer", "scip", ".", "--output", index.name, *flags], cwd=root, check=True)
        documents = fields(Path(index.name).read_bytes())[DOCUMENTS]
    functions, uses = defaultdict(list), []
    for document in map(fields, documents):
        file = document[PATH][0].decode()
        lines = (root / file).read_bytes().split(b"\n")
        for occurrence in map(fields, document[OCCURRENCES]):
            span = occurrence[RANGE][0]
            row, at = number(span, 0)
            start, at = number(span, at)
            end, _ = number(span, at)
            symbol, text = occurrence[SYMBOL][0], lines[row]
            if occurrence[ROLES] and occurrence[ROLES][0][0] & IS_DEFINITION:
                if symbol.endswith(b"().") and re.search(rb"fn\s+$", text[:start]):
                    functions[symbol].append((file, row + 1, text[start:end].decode()))
            elif OPENS_CALL.match(text, end):
                uses.append((file, row + 1, symbol))
    for file, line, symbol in uses:
        # Functions of one name inside different functions, tests or examples share a symbol.
        if len(functions[symbol]) == 1:
            def_file, def_line, name = functions[symbol][0]
            yield file, line, name, def_file, def_line
        elif not functions[symbol]:
            yield file, line, "", "", 0
