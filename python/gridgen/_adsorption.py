"""How strongly one structure holds its guests."""

from typing import TYPE_CHECKING, Any

from ._inputs import StructureLike, structure_of
from ._keywords import AdsorptionKeywords
from ._options import options_for, takes
from ._pores import Section, analyse

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Adsorption(Section):
    """What `gridgen adsorption --json` gives under `adsorption`, as attributes.

    They are the settings, and `guests`, which has a `Result` for each guest. If there is only one
    guest, its values, such as `henry`, are attributes too. So are the command's other keys, such as
    `density`.
    """

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_") and name not in self and name not in self._analysis:
            guests = self["guests"]
            if len(guests) == 1 and name in guests[0]:
                return guests[0][name]
        return super().__getattr__(name)


@takes(AdsorptionKeywords)
def adsorption(structure: StructureLike, **keywords: "Unpack[AdsorptionKeywords]") -> Adsorption:
    """Henry coefficients in mol/kg/Pa and heats of adsorption in kJ/mol, over the open pores.

    For example:

        found = gridgen.adsorption("HKUST-1.cif", guest=["Kr", "Xe"])
        found.guests[1].henry / found.guests[0].henry  # the selectivity for xenon
    """
    options = options_for("adsorption", AdsorptionKeywords, keywords)
    if not options.guest_count():
        raise ValueError("the guest is missing; name one, as in guest='CH4'")
    return Adsorption(analyse(structure_of(structure, options), options), "adsorption")
