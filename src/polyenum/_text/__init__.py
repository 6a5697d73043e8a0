"""The plain text of shapes and boards: pictures made of characters, and their inverses."""
