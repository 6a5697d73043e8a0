"""The plain text of shapes and boards: what `str` prints, and the way back from it.

`characters` draws a picture, and `layers`, `meshes` and `checkers` read one. `plain` puts these
together for a whole shape or board. Nothing here knows of titles, comments or files.
"""
