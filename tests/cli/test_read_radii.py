"""Files of radii."""

import pytest
from outputs import dataset
from program import CUBE, refusal, report, save


@pytest.mark.parametrize(
    "text",
    [
        "C 1.25\nH 1.1\nD 1.3\n",
        "Radii, in Å\nelement\tradius\n\nc\t1.25\nD\t1.1 # heavy\n",
        '\ufeff"element","radius"\r\n"C",1.25\r\nH,"1,1"\r\n',
        "! ours\nC;1,25\nH = 1.1 Å\n",
    ],
)
def test_radii_file(text):
    atoms = [*CUBE["atoms"], {"element": "H", "frac": [0.5, 0, 0]}]
    flags = ["--radii", save("our.rad", text), "--shape", 2, "--backend", "cpu"]
    report("run", save("a.json", CUBE | {"atoms": atoms}), *flags)
    assert dataset("a.h5", "atoms/radius").tolist() == [1.25, 1.1]


@pytest.mark.parametrize(
    "text, words",
    [
        ("C 1.7\nQq 1\n", 'line 2: "Qq" is not an element'),
        ("C big\n", "line 1: the radius"),
        ("C,1,7\n", "more than one number"),
        ("C 1.7\nC 1.8\n", "line 2: C already has"),
        ("element radius\n", "no radii"),
    ],
)
def test_bad_radii_file(text, words):
    assert words in refusal("info", save("a.json", CUBE), "--radii", save("our.rad", text))
