"""A message that names an option carries it as data, with its file and line before it."""

import io

import pytest

import polyenum as pe
from polyenum._checks.advice import spell


def spelled(error):
    return spell(error, lambda option: f"<{option.name} {option.value}>")


@pytest.mark.parametrize(
    ("text", "option"),
    [
        ("[[0, 1], [1, 1]]", "<format matrix> or <format coordinates>"),
        ("XOO\nOOX", "<filled X> or <filled O>"),
        ("@@", "<filled @>"),
        ("222\n202", "<filled 2>"),
        ("X\n.X.\nXXX\n.X.", "<format grid>"),
        ("#./.#\n##/##", "<family polyking>"),
        ('[{"shape": "[[0,0]]", "cells": [[0, 0]]}]', "<family None>"),
    ],
)
def test_an_error_keeps_its_options_apart_from_the_name_of_the_file(text, option):
    file = io.StringIO(text)
    file.name = "format=.txt"
    with pytest.raises(pe.ShapeError) as error:
        pe.load(file)
    assert spelled(error.value).startswith("format=.txt, line 1: ")
    assert option in spelled(error.value)
