"""pvpython docs/picture.py FILE.xmf2 OUT.png: the README's picture, through ParaView."""

import sys

from paraview import simple

PROBE_RADIUS = 1.2  # Å

source = simple.OpenDataFile(sys.argv[1])
view = simple.CreateView("RenderView")
view.ViewSize = [760, 620]
view.UseColorPaletteForBackground = 0
view.Background = [1, 1, 1]
view.OrientationAxesVisibility = 0
field, atoms, cell = (
    simple.ExtractBlock(source, Selectors=[f"/Root/{name}"]) for name in ("field", "atoms", "cell")
)

surface = simple.Contour(field, ContourBy=["POINTS", "distance"], Isosurfaces=[PROBE_RADIUS])
simple.Show(surface, view, ColorArrayName=[None, ""], DiffuseColor=[0.35, 0.6, 0.9], Specular=0.3)

spheres = simple.Glyph(atoms, GlyphType="Sphere", GlyphMode="All Points", ScaleFactor=0.9)
spheres.ScaleArray = ["POINTS", "radius"]
spheres.GlyphType.ThetaResolution = spheres.GlyphType.PhiResolution = 24
simple.ColorBy(simple.Show(spheres, view), ("POINTS", "number"))
colours = {1: (1, 1, 1), 6: (0.35, 0.35, 0.35), 8: (0.9, 0.15, 0.1), 12: (0.3, 0.8, 0.3)}
simple.GetColorTransferFunction("number").RGBPoints = [
    part for number, colour in colours.items() for part in (number, *colour)
]
simple.Show(cell, view, ColorArrayName=[None, ""], DiffuseColor=[0, 0, 0], LineWidth=2)

view.CameraPosition, view.CameraViewUp = [0.1, -0.1, 1], [0, 1, 0]
simple.Render(view)
simple.ResetCamera(view)
simple.GetActiveCamera().Dolly(1.25)
simple.SaveScreenshot(sys.argv[2], view)
