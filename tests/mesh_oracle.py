"""What `write_stl` writes, as trimesh reads it."""

import io
import itertools

import trimesh

from polyenum._files.stl import write_stl


def mesh_of(thing, **options):
    """A closed surface with one sheet at every edge and corner."""
    file = io.BytesIO()
    write_stl(thing, file, **options)
    mesh = trimesh.load_mesh(io.BytesIO(file.getvalue()), "stl")
    assert mesh.is_volume
    assert (mesh.area_faces > 0).all()
    rims = [{} for _ in mesh.vertices]
    for a, b, c in mesh.faces.tolist():
        rims[a][b], rims[b][c], rims[c][a] = c, a, b
    for rim in rims:
        assert len(set(itertools.accumulate(rim, lambda at, _, rim=rim: rim[at]))) == len(rim)
    return mesh
