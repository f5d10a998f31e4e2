"""Print the manifest of an argparse program: python argparse_manifest.py SCRIPT NAME [FIRST_WORD ...].

The program is started with --help and stopped at the moment it would parse that, so none of its commands runs.
"""

from __future__ import annotations

import argparse
import contextlib
import importlib.metadata
import itertools
import json
import os
import pathlib
import runpy
import sys
from collections.abc import Iterator
from math import isfinite
from typing import Any

Json = dict[str, Any]
Parser = argparse.ArgumentParser

REPEATABLE = (argparse._AppendAction, argparse._AppendConstAction, argparse._CountAction)
EXITS = (argparse._HelpAction, argparse._VersionAction)


class Reached(BaseException):
    """Not an Exception, so that the program's own handlers let it through."""

    def __init__(self, parser: Parser) -> None:
        self.parser = parser


def intercept() -> None:
    parse_known_args = Parser.parse_known_args

    def stop(parser: Parser, *_args: Any, **_kwargs: Any) -> Any:
        raise Reached(parser)

    def stop_unless_preliminary(parser: Parser, *args: Any, **kwargs: Any) -> Any:
        # A parser without help only picks out a few options before the real one is built.
        return stop(parser) if parser.add_help else parse_known_args(parser, *args, **kwargs)

    Parser.parse_args = stop  # type: ignore[method-assign,assignment]
    Parser.parse_known_args = stop_unless_preliminary  # type: ignore[method-assign,assignment]


def parser_for(script: str, words: list[str]) -> Parser | None:
    sys.argv = [script, *words, "--help"]
    try:
        runpy.run_path(script, run_name="__main__")
    except Reached as reached:
        return reached.parser
    except SystemExit:
        pass
    return None


def subparsers(parser: Parser) -> Iterator[argparse._SubParsersAction[Parser]]:
    return (action for action in parser._actions if isinstance(action, argparse._SubParsersAction))


def children(parser: Parser) -> dict[str, tuple[Parser, str]]:
    """Each subcommand's parser, with the line of help that its parent has for it."""
    found = {}
    for action in subparsers(parser):
        summaries = {choice.dest: text(choice.help) for choice in action._choices_actions}
        found.update({word: (child, summaries.get(word, "")) for word, child in action.choices.items()})
    return found


def text(value: str | None) -> str:
    return "" if value in (None, argparse.SUPPRESS) else " ".join(str(value).replace("%%", "%").split())


def name_of(action: argparse.Action) -> str:
    long = [spelling for spelling in action.option_strings if spelling.startswith("--")]
    return [*long, *action.option_strings, action.dest][0]


def value_type(action: argparse.Action) -> str:
    if action.nargs == 0:
        return "bool"
    if action.type is pathlib.Path or isinstance(action.type, argparse.FileType):
        return "path"
    return "int" if action.type is int else "float" if action.type is float else "str"


def argument(action: argparse.Action) -> Json:
    kind = value_type(action)
    is_plain = isinstance(action.default, (str, int)) or isinstance(action.default, float) and isfinite(action.default)
    has_default = kind != "bool" and is_plain and action.default != argparse.SUPPRESS
    entry = {
        "name": name_of(action),
        "help": text(action.help).replace("%(default)s", str(action.default)),
        "aliases": [spelling for spelling in action.option_strings if spelling != name_of(action)],
        "value_name": action.metavar if isinstance(action.metavar, str) else None,
        "nargs": 1 if action.nargs is None else "+" if action.nargs == argparse.PARSER else action.nargs,
        "type": kind,
        "path_arg": kind == "path",
        "default": action.default if has_default else None,
        "required": action.required and action.nargs not in ("*", argparse.REMAINDER),
        "repeatable": isinstance(action, REPEATABLE),
        "trailing": action.nargs in (argparse.REMAINDER, argparse.PARSER),
        "exits": isinstance(action, EXITS),
        "hidden": action.help == argparse.SUPPRESS,
    }
    if isinstance(action.type, argparse.FileType):
        entry["role"] = "input" if "r" in action.type._mode else "output"
    # A custom type may turn many words into one choice, so the choices then say nothing about words.
    if action.choices is not None and action.type in (None, str, int, float):
        with contextlib.suppress(TypeError):
            if len(action.choices) <= 1000:  # type: ignore[arg-type]
                ordered = sorted(action.choices) if isinstance(action.choices, (set, frozenset)) else action.choices
                entry["choices"] = [str(choice) for choice in ordered]
    return entry


def entry_for(parser: Parser, summary: str) -> Json:
    actions = [action for action in parser._actions if not isinstance(action, argparse._SubParsersAction)]
    # Subparsers take every word that follows, so a positional after them can never be given.
    reachable = itertools.takewhile(lambda action: action in actions, parser._actions)
    groups = [
        {"title": text(group.title), "options": [name_of(a) for a in group._group_actions if a.option_strings]}
        for group in parser._action_groups[2:]
    ]
    exclusive = [
        {"arguments": [name_of(action) for action in group._group_actions], "required": group.required}
        for group in parser._mutually_exclusive_groups
    ]
    return {
        "description": summary or text(parser.description),
        "doc": text(parser.description) if summary else "",
        "options": {name_of(action): argument(action) for action in actions if action.option_strings},
        "positionals": [argument(action) for action in reachable if not action.option_strings],
        "groups": groups,
        "exclusive": exclusive,
        "aliases": [],
        "subcommand_required": any(action.required for action in subparsers(parser)),
        "no_abbreviations": not parser.allow_abbrev,
    }


def identity(parser: Parser, word: str, entry: Json) -> object:
    """Equal for two registrations of one command: the same arguments, handed to the same code."""
    handlers = [value for value in parser._defaults.values() if callable(value)]
    if not handlers:
        # An alias leads to the very same parser, which is named after the command.
        return parser.prog
    # Closures of one function may differ in what they hold, so they must share their name as well.
    code = tuple((getattr(h, "__code__", h), word if getattr(h, "__closure__", None) else "") for h in handlers)
    constants = sorted((key, repr(value)) for key, value in parser._defaults.items() if not callable(value))
    return code, json.dumps([entry["options"], entry["positionals"], entry["exclusive"], constants])


def collect(parser: Parser, summary: str, path: list[str], entries: Json, seen: dict[object, Json]) -> None:
    entry = entry_for(parser, summary)
    below = children(parser)
    is_plain_group = entry["subcommand_required"] and not entry["positionals"] and list(entry["options"]) == ["--help"]
    if not is_plain_group:
        first = seen.setdefault(identity(parser, path[-1], entry), entry)
        if first is entry:
            entries[" ".join(path)] = entry
        else:
            first["aliases"].append(" ".join(path))
    for word, (child, line) in below.items():
        collect(child, line, [*path, word], entries, seen)


def version_of(name: str) -> str | None:
    try:
        return importlib.metadata.version(name)
    except (importlib.metadata.PackageNotFoundError, ValueError):
        return None


def main() -> None:
    script, name, *unlisted = sys.argv[1:]
    # Whatever the program prints must not end up in the manifest.
    output = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    sys.path[0] = os.path.dirname(os.path.realpath(script))
    intercept()
    root = parser_for(script, [])
    if root is None:
        sys.exit("the program does not use argparse")
    about = {"format_version": 1, "program": name, "version": version_of(name), "grammar": "argparse"}
    entries: Json = {"": {**entry_for(root, ""), **about}}
    seen: dict[object, Json] = {}
    for word in dict.fromkeys([*children(root), *unlisted]):
        # Some programs build only the part of their tree that the first word asks for.
        found = children(parser_for(script, [word]) or root).get(word) or children(root).get(word)
        if found:
            collect(*found, [word], entries, seen)
    with output:
        json.dump(entries, output)


if __name__ == "__main__":
    main()
