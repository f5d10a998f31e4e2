"""For each JSON argv on stdin, print 1 if the toolkit's own parser accepts it and 0 if not. Nothing is run."""

import argparse
import contextlib
import functools
import io
import json
import sys

from zyra import cli

parse_args = argparse.ArgumentParser.parse_args


class Built(BaseException):
    pass


def stop(parser, *_args):
    raise Built(parser)


@functools.cache
def parser_for(first_word):
    try:
        cli.main([first_word])
    except Built as built:
        return built.args[0]


def accepts(argv):
    parser = parser_for(next((word for word in argv if not word.startswith("-")), "run"))
    try:
        with contextlib.redirect_stderr(io.StringIO()), contextlib.redirect_stdout(io.StringIO()):
            parse_args(parser, argv)
    except SystemExit as end:
        return end.code == 0
    return True


argparse.ArgumentParser.parse_args = stop
for line in sys.stdin:
    print(int(accepts(json.loads(line))))
