"""The customary letters of small polyominoes and polycubes."""

from collections.abc import Iterator, Mapping

from polyenum._packing.records import from_digits

PENTOMINOES = {
    "F": ".##/##./.#.",
    "I": "#/#/#/#/#",
    "L": "#./#./#./##",
    "N": ".#/.#/##/#.",
    "P": "##/##/#.",
    "T": "###/.#./.#.",
    "U": "#.#/###",
    "V": "#../#../###",
    "W": "#../##./.##",
    "X": ".#./###/.#.",
    "Y": ".#/##/.#/.#",
    "Z": "##./.#./.##",
}

TETROMINOES = {
    "I": "####",
    "J": "#../###",
    "L": "..#/###",
    "O": "##/##",
    "S": ".##/##.",
    "T": ".#./###",
    "Z": "##./.##",
}

# Layers from the bottom up. Which screw is A follows David Goodger's Polyform Puzzler.
SOMA = {
    "V": "#./##",
    "L": "#../###",
    "T": ".#./###",
    "Z": "##./.##",
    "A": "#./##|../.#",
    "B": "#./##|#./..",
    "P": "#./##|../#.",
}


def records(pictures: Mapping[str, str]) -> Iterator[tuple[str, bytes]]:
    for letter, picture in pictures.items():
        layers = [layer.split("/")[::-1] for layer in picture.split("|")]
        digits = "".join(map("".join, layers)).replace("#", "1").replace(".", "0")
        yield letter, from_digits(digits, len(layers[0][0]), len(layers[0]), len(layers))
