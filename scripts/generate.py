"""generate.py PROGRAM [--check]: rewrites the text that is made from the source.

Each such part of a file stands between comments that say "begin generated: NAME" and
"end generated". With --check, nothing is written, and a file that is out of date is an error.
"""

import json
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from reference_pages import c_reference, python_reference

ROOT = Path(__file__).resolve().parents[1]
Option = dict[str, Any]  # a row of `gridgen help --json`


def for_mdoc(text: str) -> str:
    text = re.sub(r"`(.*?)`", r"\\(lq\1\\(rq", text)
    return text.replace("Å", r"\(oA")


def sentence(option: Option) -> str:
    default = f" (default: {option['default']})" if option["default"] else ""
    return for_mdoc(f"{option['help']}{default}")


def flag(option: Option) -> str:
    return r"Fl \-" + str(option["name"]).replace("_", "-")


def manual_flags(options: list[Option]) -> list[str]:
    """A list for each set of commands that share flags."""
    lines = []
    for commands in sorted({tuple(o["commands"]) for o in options}, key=lambda c: (len(c), c))[
        ::-1
    ]:
        lines += [f".Ss For {', '.join(commands)}", ".Bl -tag -width Ds -compact"]
        for option in options:
            if tuple(option["commands"]) == commands:
                letter = f"Fl {option['letter']} , " if option["letter"] else ""
                argument = f" Ar {option['argument']}" if option["argument"] else ""
                lines += [f".It {letter}{flag(option)}{argument}", sentence(option)]
        lines.append(".El")
    return lines


def manual_keys(options: list[Option]) -> list[str]:
    lines = [".Bl -tag -width pores.distribution -compact"]
    for option in sorted((o for o in options if o["key"]), key=lambda o: str(o["key"])):
        is_negated = option["name"].startswith("no_")
        form = "" if option["argument"] else "false for " if is_negated else "true for "
        lines += [f".It Ic {option['key']}", f".No {form}{flag(option)} :".replace("No Fl", "Fl")]
        lines.append(sentence(option))
    return [*lines, ".El"]


READING, GRID, PORES, HARDWARE, ADSORPTION = 1, 2, 4, 8, 16  # the groups of gridgen.h
OF_AVERAGES = ["access_limit", "barrier", "blocking", "guest_blocking"]
OF_GUESTS = ["guest", "temperature", "cutoff", "shifted", "tail", "no_charges"]
FURTHER_ARRAYS = ["nearest", "potential", "labels", "probe"]

# For each of Python's functions: the groups that it takes, and those of their options that it has
# no use for. `Atom` is for `Structure`, which has a cell and radii among its own arguments.
FUNCTIONS: dict[str, tuple[int, list[str]]] = {
    "Atom": (READING, ["cell", "radii", "format", "block", "types"]),
    "Read": (READING, []),
    "Frames": (READING, ["block"]),
    "Distance": (READING | HARDWARE, []),
    "Field": (GRID | ADSORPTION | READING | HARDWARE, OF_AVERAGES),
    "Fields": (GRID | ADSORPTION | READING | HARDWARE, ["spacing", *FURTHER_ARRAYS, *OF_AVERAGES]),
    "Energy": (GRID | ADSORPTION | READING | HARDWARE, FURTHER_ARRAYS + OF_AVERAGES),
    "Potential": (GRID | ADSORPTION | READING | HARDWARE, FURTHER_ARRAYS + OF_AVERAGES + OF_GUESTS),
    "Pores": (PORES | READING | HARDWARE, ["pores"]),
    "Adsorption": (ADSORPTION | READING | HARDWARE, ["guest_blocking"]),
    "Screen": (PORES | ADSORPTION | READING | HARDWARE, []),
}


def keywords_of(function: str, options: list[Option]) -> list[Option]:
    groups, unused = FUNCTIONS[function]
    return [o for o in options if o["groups"] & groups and o["name"] not in unused]


def python_type(option: Option) -> str:
    has_numbers = re.search(r"(^|\| )Sequence\[(int|float)\]", option["type"])
    return f"{option['type']}{' | NDArray[Any]' if has_numbers else ''} | None"


def python_keywords(options: list[Option]) -> list[str]:
    lines = []
    for function in FUNCTIONS:
        lines += ["", "", f"class {function}Keywords(TypedDict, total=False):"]
        lines += [f"    {o['name']}: {python_type(o)}" for o in keywords_of(function, options)]
    return [*lines, "", ""]


def python_manual(options: list[Option]) -> list[str]:
    rows = [
        f"| `{option['name']}` | {option['default'] or ''} | {option['help']} |"
        for option in options
        if any(option in keywords_of(function, options) for function in FUNCTIONS)
    ]
    return ["", "| Keyword | Default | Meaning |", "|---|---|---|", *rows, ""]


def python_names(options: list[Option]) -> list[str]:
    keywords = {f: [o["name"] for o in keywords_of(f, options)] for f in FUNCTIONS}
    return python_reference(ROOT / "python/gridgen", keywords)


PARTS: dict[tuple[str, str], Callable[[list[Option]], list[str]]] = {
    ("man/gridgen.1", "flags"): manual_flags,
    ("man/gridgen-config.5", "keys"): manual_keys,
    ("python/gridgen/_keywords.py", "keywords"): python_keywords,
    ("docs/python-reference.md", "names"): python_names,
    ("docs/python-reference.md", "keywords"): python_manual,
    ("docs/c-reference.md", "header"): lambda _: c_reference(ROOT / "include/gridgen.h"),
}


def main(program: str, *flags: str) -> None:
    options = json.loads(subprocess.check_output([program, "help", "--json"]))["options"]
    for (name, part), make_lines in PARTS.items():
        path = ROOT / name
        old = path.read_text()
        found = re.search(rf"(?m)begin generated: {part}\b.*\n((?:.*\n)*?)^.*end generated", old)
        assert found, f"{name} has no part called {part}"
        lines = "".join(line + "\n" for line in make_lines(options))
        new = old[: found.start(1)] + lines + old[found.end(1) :]
        if new != old and "--check" in flags:
            sys.exit(f"{name} is out of date; run `make generated`")
        if new != old:
            path.write_text(new)


if __name__ == "__main__":
    main(*sys.argv[1:])
