"""Configs and flags: what wins, what is refused, and that the manual lists them all."""

import json
import re
import subprocess
import sys
from pathlib import Path

import h5py
import pytest
from outputs import dataset, names
from program import CUBE, GRIDGEN, ROOT, call, refusal, report, save

PAIR = CUBE | {
    "atoms": [{"element": "C", "frac": [0, 0, 0]}, {"element": "Zn", "frac": [0.5, 0.5, 0.5]}]
}


def config(**keys):
    return save("job/config.json", {"framework": PAIR} | keys)


def radii(*words):
    return list(dataset(report("run", *words, "--shape", 2)["output"], "atoms/radius"))


def test_radii_sets_files_and_overrides():
    Path("job").mkdir()
    Path("job/own.txt").write_text("C 1.1\nZn 2.2\n")
    assert radii(config()) == [1.7, 1.39]
    assert radii(config(radii="UFF")) == [1.7155, 1.231]
    assert radii(config(radii="own.txt")) == [1.1, 2.2]
    assert radii(config(radii={"zn": "0.5"})) == [1.7, 0.5]
    assert radii(config(radii={"Zn": 0, "set": "own.txt"})) == [1.1, 0]
    assert radii(config(radii={"Zn": 0.5}), "--radii", "zero") == [0, 0]
    assert radii(config(radii={"Zn": 0.5}), "--radius", "c=3") == [3, 0.5]
    assert radii(config(), "--radius", "C=3", "--radius", "Zn=4", "--radii", "uff") == [3, 4]


@pytest.mark.parametrize(
    ("grid", "flags", "shape"),
    [
        ({"spacing": 1}, "", [6, 6, 6]),
        ({"spacing": 1}, "--spacing 2", [3, 3, 3]),
        ({"spacing": 1}, "--shape 4", [4, 4, 4]),
        ({"shape": [7, "8", 9]}, "", [7, 8, 9]),
        ({"shape": 7}, "--spacing 3", [2, 2, 2]),
        ({"size": [1, 2, 3]}, "--spacing 1 --cells 1,1,2", [6, 6, 12]),
        ({"cells": [1, 1, 2]}, "--spacing 1 --size 1,2,3", [1, 2, 3]),
    ],
)
def test_a_flag_wins_over_its_key(grid, flags, shape):
    assert report("run", config(grid=grid), *flags.split())["shape"] == shape


@pytest.mark.parametrize(
    ("pores", "flags", "has_pores"),
    [
        (True, "--guest He --blocking", True),
        ({}, "--guest He --blocking", True),
        (False, "--guest He --blocking", False),
        (False, "--probe 1", True),
    ],
)
def test_a_flag_of_the_pores_never_turns_them_off(pores, flags, has_pores):
    result = report("run", config(pores=pores), "--shape", 2, "--cutoff", 5, *flags.split())
    assert ("pores" in result) == has_pores


@pytest.mark.parametrize(
    ("keys", "flags", "has_pores"),
    [
        ({}, "--graph=false", False),
        ({}, "--blocking --graph=false --guest He", False),
        ({"pores": False}, "--labels=false", False),
        ({"pores": {"graph": True, "probes": [1]}}, "--pores=false", False),
        ({"pores": {"graph": True}}, "--graph=false", True),
        ({"pores": {"distribution": False}}, "", True),
    ],
)
def test_a_switch_that_is_off_does_not_turn_the_pores_on(keys, flags, has_pores):
    result = report("run", config(**keys), "--shape", 2, "--cutoff", 5, *flags.split())
    assert ("pores" in result) == has_pores and "graph" not in result.get("pores", {})


def test_a_flag_turns_a_switch_off():
    path = config(nearest=True, view=False, grid={"shape": 2})
    with h5py.File(report("run", path, "--nearest=false", "--no-view=false")["output"]) as file:
        assert "nearest" not in file and "view" in file


def test_paths_in_a_config_are_relative_to_it():
    save("job/in/f.json", CUBE)
    path = config(framework="in/f.json", output="out/deep/f.h5", grid={"shape": 2})
    assert report("run", path)["name"] == "f"
    report("run", path, "-o", "here.h5")
    assert {str(path) for path in Path().rglob("*.h5")} == {"job/out/deep/f.h5", "here.h5"}


def test_stored_settings_repeat_the_run():
    flags = ["--size", "3,4,5", "--spacing", 0.3, "--radius", "C=0.1", "--nearest", "--no-view"]
    report("run", config(radii="uff"), *flags, "-o", "first.h5")
    with h5py.File("first.h5") as file:
        stored = json.loads(file.attrs["settings"])
    report("run", config(**stored), "-o", "second.h5")
    assert Path("first.h5").read_bytes() == Path("second.h5").read_bytes()


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"spacing": 0.1}, '"spacing", inside "grid"'),
        ({"gird": {}}, 'did you mean "grid"'),
        ({"grid": {"output": "x"}}, '"output", at the top level'),
        ({"grid": 0.1}, "grid: must be an object"),
        ({"grid": {"spacing": "0,1"}}, "decimal point"),
        ({"grid": {"spacing": 1, "Spacing": 2}}, "repeated"),
        ({"grid": {"spacing": 1}, "grid.spacing": 2}, "repeated"),
        ({"grid": {"size": [1, 1, 1], "cells": 2}}, "cannot both"),
        ({"grid": {"size": [1, 1, 10001]}}, "limit of 10000"),
        ({"grid": {"origin": [0, 0, 2e7]}}, "limit of 10000000"),
        ({"grid": {"origin": [0, 0]}}, "one number or three"),
        ({"grid": {"shape": [1, 9000, 9000]}}, "2^26"),
        ({"grid": {"shape": [9000, 8000, 8000]}}, "2^37"),
        ({"grid": {"cells": 3000}}, "limit of 65535"),
        ({"grid": {"cells": 2e6, "shape": 2}}, "coordinate"),
        ({"radii": "cdcc"}, "neither a set"),
        ({"radii": {"sett": "uff"}}, "radii: sett"),
        ({"radii": {"C": 101}}, "limit of 100"),
        ({"view": "maybe"}, "true or false"),
        ({"threads": 1.5}, "whole number"),
        ({"output": ""}, "output"),
        ({"framework": 3}, "framework"),
    ],
)
def test_bad_config(keys, cause):
    message = refusal("run", config(**keys))
    assert "job/config.json" in message and cause in message
    assert names() == ["job"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "command is missing"),
        ("rnu", "gridgen run"),
        ("run", "argument is missing"),
        ("run cube.json more.json", "too many"),
        ("run cube.json --spacng 1", "--spacing"),
        ("run cube.json --spac 1", "unknown flag"),
        ("run cube.json --spacing", "needs a value"),
        ("run cube.json -o --json", "needs a value"),
        ("run cube.json --json=yes", "no value"),
        ("run cube.json --spacing 1 --shape 2", "cannot both"),
        ("run cube.json --origin 0,5,0,0", "decimal comma"),
        ("run cube.json --radius Zn", "Zn=1.39"),
        ("info cube.json --spacing 1", "does not take"),
    ],
)
def test_bad_usage(words, cause):
    save("cube.json", CUBE)
    assert cause in refusal(*words.split())


@pytest.mark.parametrize(
    ("words", "unused"),
    [
        ("run cube.json --shape 2 --temperature 77 --no-charges", "--temperature --no-charges"),
        ("run cube.json --shape 2 --cutoff 5 --blocking", ""),
        ("run job/config.json --temperature 77", ""),
        ("run ion.json --shape 2 --potential --force-field uff --tail", "--tail"),
        ("batch cube.json -o out --no-grids --potential --labels", "--potential --labels"),
        ("batch cube.json -o out --config table.json --compress --probe 1", "--compress"),
        ("batch cube.json -o out --no-grids --labels --quiet", ""),
        ("info field.h5 --radii uff", "--radii"),
        ("export field.h5 late.xmf2 --field distance", "--field"),
    ],
)
def test_a_flag_that_does_nothing_gets_a_warning(words, unused):
    report("run", save("cube.json", CUBE), "--shape", 2, "-o", "field.h5")
    config(adsorption={"guests": ["He"], "cutoff": 5}, grid={"shape": 2})
    save("ion.json", CUBE | {"atoms": [CUBE["atoms"][0] | {"charge": 0.5}]})
    save("table.json", {"grids": False, "nearest": True})
    done = call(*words.split())
    assert done.returncode == 0
    assert re.findall(r"warning: .*?(--[a-z-]+)", done.stderr) == unused.split()


def test_quiet_leaves_only_errors():
    save("-odd.json", CUBE | {"cell": CUBE["cell"] | {"colour": 1}})
    assert "warning" in call("run", "--", "-odd.json").stderr
    done = call("run", "--quiet", "--json", "--", "-odd.json")
    assert done.stderr == "" and len(json.loads(done.stdout)["warnings"]) == 1


def test_the_manual_has_every_command_and_is_made_from_the_present_table():
    commands = re.findall(r"^  (\w+) ", call("--help").stdout, re.M)
    section = (ROOT / "man/gridgen.1").read_text().split(".Sh COMMANDS")[1].split(".Sh ")[0]
    assert set(re.findall(r"^\.It Cm (\w+)", section, re.M)) == set(commands)
    check = [sys.executable, "-B", ROOT / "scripts/generate.py", GRIDGEN, "--check"]
    done = subprocess.run(check, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
