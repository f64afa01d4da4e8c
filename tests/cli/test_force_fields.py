"""Force-field files, as people and RASPA write them."""

import json

import pytest
from guests import SITES, adsorption, crystal, own_force_field, random_crystal
from outputs import dataset
from program import refusal, report, save
from pytest import approx
from structures import cif

TABLE = "".join(f"{name} {sigma} {epsilon}\n" for name, (sigma, epsilon) in SITES.items())


def raspa2(entries=None, head="truncated\n# tail\nno", rule="Lorentz-Berthelot"):
    entries = entries or [
        f"{name}_ lennard-jones {e} {s} // note" for name, (s, e) in SITES.items()
    ]
    return "\n".join(
        ["# rule", head, "# count", str(len(entries)), "# type", *entries, "#", rule, ""]
    )


def raspa3(sites=SITES, **members):
    listed = [
        {"name": name, "type": "lennard-jones", "parameters": [e, s]}
        for name, (s, e) in sites.items()
    ]
    return json.dumps(
        {"SelfInteractions": listed, "MixingRule": "Lorentz-Berthelot"} | members, indent=1
    )


@pytest.fixture
def host():
    cell, frac, _ = random_crystal(0, count=3, edge=6)
    return crystal(cell, frac, list(SITES))


def with_file(host, text, *flags, guest="CH4"):
    return adsorption(host, guest, "--force-field", save("given", text), *flags)


@pytest.mark.parametrize("text", [TABLE, raspa2(), raspa3()], ids=["table", "raspa2", "raspa3"])
@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace(" ", "\t").replace("\n", " \r").rstrip().encode(),
        lambda text: ("\n\n" + text + "\n\n").encode(),
    ],
    ids=["windows", "tabs", "blank lines"],
)
def test_every_format_gives_the_same_however_it_is_saved(host, text, saved):
    found = with_file(host, saved(text), "--cutoff", 12.8)
    assert found["guests"] == adsorption(host, "CH4", *own_force_field())["guests"]
    assert found["force_field"] == "given"


def test_a_header_may_give_the_order_of_a_tables_columns(host):
    swapped = "element,epsilon (K),sigma (Å)\n" + "".join(
        f"{name.upper()},{e},{s}\n" for name, (s, e) in SITES.items()
    )
    assert with_file(host, swapped) == with_file(host, TABLE)


@pytest.mark.parametrize(
    "comment",
    [
        "steps in the design of my force field",
        "Parameters: epsilon from Bai 2013, sigma from the same",
        "sigma (A), epsilon (K); assignment by element",
    ],
)
def test_a_sentence_is_no_header(host, comment):
    assert with_file(host, f"# {comment}\n{TABLE}") == with_file(host, TABLE)


def test_a_gas_in_a_table_is_neither_a_label_nor_an_element():
    def henry(text, guest="CH4"):
        return with_file(oxide, text, guest=guest)["guests"][0]["henry"]

    oxide = save("a.cif", cif("O1 O 0 0 0\nO2 O 0.5 0 0\nCO1 Co 0 0.5 0"))
    elements, gases = "O 3 80\nCo 2.5 7\n", "O2 3.5 107\nCO 3.7 92\nn2 3.8 71\n"
    assert henry(elements + gases) == henry(elements)
    for name, site in [("O2", "3.5:107"), ("CO", "3.7:92"), ("N2", "3.8:71")]:
        assert henry(elements + gases, name) == henry(elements, f"mine:{site}")
    assert henry("O1 3 80\nO2 3 80\nO 3.5 9\nCo 2.5 7") == approx(henry(elements), rel=1e-5)
    flags = ["--guest", "He", "--force-field", save("given", "O 3 80\nCO 3.7 92")]
    assert "no parameters for Co" in refusal("adsorption", oxide, *flags)


def test_raspa2s_overrides_are_not_ignored(host):
    rules = save("force_field_mixing_rules.def", raspa2())
    save("force_field.def", "# rules\n0\n# interactions\n0\n# mixing\n0\n")
    assert adsorption(host, "CH4", "--force-field", rules)["cutoff"] == 12
    save("force_field.def", "# rules\n0\n# interactions\n1\nO CH4 lennard-jones 115 3.47\n")
    assert "force_field.def" in refusal(
        "adsorption", host, "--guest", "CH4", "--force-field", rules
    )


def test_doubled_atoms_share_the_charge_of_their_type():
    charges = [{"name": "Zn", "charge": 0.4}, {"name": "O", "charge": -0.4}]
    flags = ["--force-field", save("given", raspa3(PseudoAtoms=charges)), "--shape", 2]
    volts = []
    for oxygen in ("O1 O 0.3 0 0", "O1 O 0.3 0 0.008\nO2 O 0.3 0 -0.008"):
        path = save("a.cif", cif(f"Zn1 Zn 0 0 0\n{oxygen}"))
        assert report("run", path, "--potential", "--guest", "N2", *flags)["atoms"] == 2 + len(
            volts
        )
        volts.append(dataset("a.h5", "potential")[0, 1, 1])
    assert volts[1] == approx(volts[0], abs=0.002)


def test_a_written_structure_warns_of_the_types_that_it_loses():
    def warnings(label):
        return report("info", save("a.cif", cif(f"{label} O 0 0 0")), "-o", "b.cif")["warnings"]

    assert warnings("O12") == [] and "Oa1" in warnings("Oa1")[0]


def test_decimal_commas(host):
    assert with_file(host, TABLE.replace(".", ",")) == with_file(host, TABLE)


def settings(found):
    return found["cutoff"], found["shifted"], found["tail"]


def test_a_files_settings_hold_unless_a_flag_is_given(host):
    assert settings(with_file(host, TABLE)) == (12.8, False, False)
    assert settings(with_file(host, raspa2(head="shifted\nyes"))) == (12, True, True)
    own = raspa3(TruncationMethod="shifted", CutOffVDW=9)
    assert settings(with_file(host, own)) == (9, True, False)
    assert settings(with_file(host, own, "--cutoff", 10, "--tail")) == (10, True, True)
    both = raspa2(head="shifted\nyes")
    assert settings(with_file(host, both, "--shifted=false")) == (12, False, True)
    assert settings(with_file(host, both, "--tail=false")) == (12, True, False)


def test_a_file_has_guests_and_pairs_of_its_own(host):
    def henry(text, guest):
        return with_file(host, text, "--cutoff", 12, guest=guest)["guests"][0]["henry"]

    expected = henry(TABLE, "mine:3:90")
    assert henry(TABLE + "water 3 90", "water") == expected
    assert henry(raspa3(SITES | {"CH4_sp3": (3, 90)}), "CH4") == expected


@pytest.mark.parametrize(("guest", "listed"), [("Xe", "Xe"), ("CH4", "CH4_sp3"), ("GAS", "gas")])
def test_a_files_pairs_replace_the_mixing_rule(host, guest, listed):
    pairs = [
        {"names": [name, listed], "parameters": [(90 * e) ** 0.5, (3 + s) / 2]}
        for name, (s, e) in SITES.items()
    ]
    text = raspa3(SITES | {listed: (4, 200)}, BinaryInteractions=pairs)
    (found,) = with_file(host, text, guest=guest)["guests"]
    (expected,) = with_file(host, TABLE, "--cutoff", 12, guest="mine:3:90")["guests"]
    assert found["henry"] == approx(expected["henry"], rel=1e-5)


def test_a_label_wins_over_its_element_and_carbon_is_not_calcium():
    def boltzmann(rows, *entries):
        found = with_file(save("a.cif", cif(rows)), raspa2(entries), guest="He")
        return found["guests"][0]["boltzmann"]

    carbon, other = "C_ lennard-jones 50 3.4", "lennard-jones 900 4"
    plain = boltzmann("C1 C 0 0 0", carbon)
    assert boltzmann("Ca1 C 0 0 0", carbon, f"Ca_ {other}") == plain
    assert (
        boltzmann("Cx1 C 0 0 0", carbon, f"Cx {other}")
        == boltzmann("C1 C 0 0 0", f"C {other}")
        != plain
    )
    flags = ["--guest", "He", "--force-field", save("given", raspa2([carbon]))]
    assert "no parameters for Ca" in refusal(
        "adsorption", save("a.cif", cif("Ca1 Ca 0 0 0")), *flags
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("O 3 80", ["no parameters for", "C", "Zn"]),
        ("# nothing", ["no sites"]),
        ("C 50 3.4", ["line 1", "swapped"]),
        ("C 3.4 50\nO 3", ["line 2", "epsilon"]),
        ("C 3.4 50\nc 3.5 50", ["twice"]),
        ("C 3.4 50 1", ["more than two numbers"]),
        ("C 0.34 50", ["every sigma", "convert"]),
        ("C 3.4 0.105", ["every epsilon", "convert"]),
        ("# sigma/nm epsilon/kJ\nC 0.34 0.4", ["convert"]),
        (
            raspa2(["C_ buckingham 1 2 3", "O_ morse 1 2 3"], rule="Jorgensen"),
            ["C_ (buckingham)", "O_ (morse)", "Jorgensen"],
        ),
        (raspa2().replace("\n3\n", "\n4\n"), ["states 4", "lists 3"]),
        (raspa2(rule=""), ["mixing rule"]),
        (raspa2(["C_ lennard-jones 50"]), ["two numbers"]),
        (
            raspa3(MixingRule="Jorgensen", ComputePolarization=True),
            ["Jorgensen", "ComputePolarization"],
        ),
        (raspa3(CutOff=60), ["CutOff"]),
        (raspa3(PseudoAtoms=[{"name": "CH4", "charge": 0.5}]), ["must be neutral", "0.5 e"]),
        (raspa3()[:-9], ["given"]),
        ('{"SimulationType": "MonteCarlo"}', ["force_field.json"]),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_what_cannot_be_obeyed_is_refused_all_at_once(host, text, words):
    message = refusal("adsorption", host, "--guest", "CH4", "--force-field", save("given", text))
    assert [word for word in words if word not in message] == []


def test_stored_settings_need_no_file(host):
    given = save("given", raspa3(TruncationMethod="shifted", CutOff=9))
    first = report("run", host, "--guest", "CH4", "--force-field", given, "--shape", 2)
    given.unlink()
    again = save("again.json", first["settings"] | {"framework": str(host)})
    assert report("run", again)["adsorption"] == first["adsorption"]
