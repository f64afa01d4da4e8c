"""Pictures of results, through Matplotlib."""

from typing import TYPE_CHECKING

import numpy as np
from matplotlib import pyplot
from matplotlib.axes import Axes
from matplotlib.colors import TwoSlopeNorm

from ._result import unit_symbols

if TYPE_CHECKING:
    from ._field import Field
    from ._pores import Pores


def _axes(given: Axes | None) -> Axes:
    return given or pyplot.subplots(layout="constrained")[1]


def _as_text(name: str) -> str:
    """Matplotlib reads what stands between dollar signs as mathematics."""
    return name.replace("$", r"\$")


def draw_plane(field: "Field", axis: str, index: int | None, ax: Axes | None) -> Axes:
    if axis not in ("a", "b", "c"):
        raise ValueError(f"`axis` must be 'a', 'b' or 'c', not {axis!r}")
    across = "abc".index(axis)
    first, second = (k for k in range(3) if k != across)
    planes = field.shape[across]
    index = planes // 2 if index is None else index
    values = field.values.take(index, across)
    rows, columns = field.shape[first], field.shape[second]

    # The first axis runs along x, and the second keeps its angle to it.
    u, v = field.step[first], field.step[second]
    u_length = np.linalg.norm(u)
    steps = np.array([[u @ u, 0], [u @ v, np.linalg.norm(np.cross(u, v))]]) / u_length
    corners = (np.moveaxis(np.indices((rows + 1, columns + 1)), 0, -1) - 0.5) @ steps
    centres = corners[:-1, :-1] + steps.sum(axis=0) / 2

    ax = _axes(ax)
    low, high = float(values.min()), float(values.max())
    if field.quantity.startswith("energy/"):  # walls are shown as far above 0 as wells are below
        high = min(high, max(-low, 1))
    norm = TwoSlopeNorm(0, min(low, -1e-6), max(high, 1e-6))
    x, y = np.moveaxis(corners, -1, 0)
    mesh = ax.pcolormesh(x, y, values, cmap="RdBu", norm=norm, rasterized=True)
    if low < 0 < high and min(values.shape) > 1:
        ax.contour(*np.moveaxis(centres, -1, 0), values, [0], colors="black", linewidths=0.6)
    units = unit_symbols(field.units).strip()
    bar = pyplot.colorbar(mesh, ax=ax, label=f"{field.quantity} ({units})")
    bar.ax.set_yscale("linear")
    names = "abc" if field.is_periodic else "xyz"
    is_square = abs(steps[1, 0]) < 1e-6 * u_length
    ax.set(
        aspect="equal",
        xlabel=f"along {names[first]} (Å)",
        ylabel=f"along {names[second]} (Å)" if is_square else f"across {names[first]} (Å)",
        title=f"{_as_text(field.name)}, plane {index % planes} of {planes} along {names[across]}",
    )
    return ax


def _draw_distribution(pores: "Pores", ax: Axes) -> None:
    for count, probe in enumerate(pores.probes):
        sizes = probe.distribution
        width = 2 * sizes.diameter[0] if sizes.diameter.size else 1  # the first bin starts at 0
        edges = width * np.arange(sizes.diameter.size + 1)
        thickness = 1.2 + 1.2 * min(len(pores.probes) - 1 - count, 3)  # curves often coincide
        label = f"probe {probe.radius:g} Å"
        ax.stairs(sizes.fraction / width, edges, linewidth=thickness, label=label)
    for name, style in (("pld", ":"), ("lcd", "--")):
        label = f"{name.upper()} {pores[name]:.2f} Å"
        ax.axvline(pores[name], color="grey", linestyle=style, linewidth=1, label=label)
    ax.set(
        xlabel="pore diameter (Å)",
        ylabel="share of the cell per Å",
        title=_as_text(pores.name),
        xlim=(0, None),
        ylim=(0, None),
    )
    ax.legend()


def _draw_path(pores: "Pores", ax: Axes) -> None:
    cell = pores.cell
    edges = np.array([cell.a, cell.b, cell.c])
    cos_a, cos_b, cos_c = np.cos(np.radians([cell.alpha, cell.beta, cell.gamma]))
    metric = np.outer(edges, edges) * [[1, cos_c, cos_b], [cos_c, 1, cos_a], [cos_b, cos_a, 1]]
    frac, diameter = pores.graph.path[:, :3], pores.graph.path[:, 3]
    steps = np.diff(frac, axis=0, prepend=frac[:1])
    along = np.sqrt(np.abs(((steps @ metric) * steps).sum(axis=1))).cumsum()
    period = " ".join(str(round(cells)) for cells in frac[-1] - frac[0])

    (line,) = ax.plot(along, diameter)
    ax.plot(along[::2], diameter[::2], "o", color=line.get_color(), label="maxima")
    ax.plot(along[1::2], diameter[1::2], "v", color="C1", label="saddles")
    ax.axhline(pores.pld, color="grey", linestyle=":", linewidth=1, label=f"PLD {pores.pld:.2f} Å")
    ax.set(
        xlabel=f"distance along the widest path, over one period [{period}] (Å)",
        ylabel="free diameter (Å)",
        title=_as_text(pores.name),
        ylim=(min(0, 1.1 * pores.pld), max(0, 1.1 * diameter.max())),
    )
    ax.legend()


def draw_pores(pores: "Pores", ax: Axes | None, what: str | None) -> Axes:
    drawings = {
        "distribution": (_draw_distribution, "distribution", pores.probes[0]),
        "path": (_draw_path, "graph", pores),
    }
    if what is not None and what not in drawings:
        raise ValueError(f"`what` must be 'distribution' or 'path', not {what!r}")
    wanted = [drawings[what]] if what else list(drawings.values())
    found = [draw for draw, keyword, holder in wanted if keyword in holder]
    if not found:
        keywords = " or ".join(f"{keyword}=True" for _, keyword, _ in wanted)
        raise ValueError(f"there is nothing to draw; compute the pores with {keywords}")
    if ax is None:
        width, height = pyplot.rcParams["figure.figsize"]
        figure = pyplot.figure(figsize=(width * len(found), height), layout="constrained")
        panels = [figure.add_subplot(1, len(found), n + 1) for n in range(len(found))]
    else:
        panels = [ax]
    for draw, panel in zip(found, panels, strict=False):
        draw(pores, panel)
    return panels[0]
