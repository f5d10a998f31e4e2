"""The calls in C and C++ files, from libclang."""

import os
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

FUNCTIONS = ("FUNCTION_DECL", "CXX_METHOD", "FUNCTION_TEMPLATE")


def calls(root: Path, flags: list[str]) -> Iterator[tuple[str, int, str, str, int]]:
    from clang.cindex import Index, conf

    def place(cursor: Any) -> tuple[str, int]:
        file = cursor.location.file
        path = os.path.relpath(file.name, root) if file else ".."
        return ("", 0) if path.startswith("..") else (path, cursor.location.line)

    def generic(cursor: Any) -> Any:
        """The template that a function is an instance of, or the function itself."""
        while (template := conf.lib.clang_getSpecializedCursorTemplate(cursor)) is not None:
            cursor = template
        return cursor

    os.chdir(root)
    # The wheel has no built-in headers such as stddef.h.
    built_in = subprocess.check_output(["gcc", "-print-file-name=include"], text=True).strip()
    definitions: dict[str, set[tuple[str, int]]] = {}
    uses = set()
    read: set[tuple[str, int]] = set()
    for path in sorted(path for path in root.rglob("*") if path.suffix in (".c", ".cc", ".cpp", ".cxx")):
        unit = Index.create().parse(str(path), [*flags, "-isystem", built_in])
        tops = [top for top in unit.cursor.get_children() if place(top)[0] and place(top) not in read]
        read.update(map(place, tops))
        for cursor in (cursor for top in tops for cursor in top.walk_preorder()):
            kind = kind_of(cursor)
            if kind in FUNCTIONS and cursor.is_definition():
                definitions.setdefault(cursor.get_usr(), set()).add(place(cursor))
            elif kind == "CALL_EXPR" and cursor.referenced is not None and kind_of(cursor.referenced) in FUNCTIONS:
                callee, target = next(cursor.get_children(), cursor), generic(cursor.referenced)
                is_abstract = kind_of(target) == "CXX_METHOD" and target.is_pure_virtual_method()
                uses.add((place(callee), target.spelling, target.get_usr(), place(target) if is_abstract else None))
    lines = {file: Path(file).read_text(errors="replace").split("\n") for (file, _), *_ in uses if file}
    for (file, line), name, symbol, abstract in uses:
        # Operators, and the calls that a macro's body makes, are not written on this line.
        if file and not name.startswith("operator") and re.search(rf"\b{re.escape(name)}\b", lines[file][line - 1]):
            targets = {abstract} if abstract else definitions.get(symbol, {("", 0)})
            if len(targets) == 1:
                yield file, line, name, *next(iter(targets))


def kind_of(cursor: Any) -> str:
    try:
        return str(cursor.kind.name)
    except ValueError:
        # The bindings lack some of the library's kinds.
        return ""
