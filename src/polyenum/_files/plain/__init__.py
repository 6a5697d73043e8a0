"""The inverses of `str` for solids, meshes and checkered squares. They know no titles or files."""
