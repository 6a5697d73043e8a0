"""Other people's forms, and our own once edited. Imported only when such a text is read.

`forms` chooses a reader. What a reader does not understand it refuses, and where two readings are
sensible it takes neither.
"""
