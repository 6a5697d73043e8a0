"""Half-finished checkpoints of format 1 open, and give the right count."""

import shutil

import pytest

import polyenum as pe

from released_data import CHECKPOINTS
from support import FORMATS

EXPECTED = {
    "fixed": 400_795_844,
    "symmetric": 239_388,
    "filtered": 3_001_127,
    "transfer": 192_622_052,
    "hex": 39_267_086,
    "cube": 9_371_094,
    "stick": 9_979_772,
    "filtered-hex": 76_570,
    "open-range": 425_449,
}


@pytest.mark.parametrize("name", CHECKPOINTS)
def test_it_resumes_to_the_right_count(tmp_path, name):
    path = shutil.copy(FORMATS / f"checkpoint-1.{name}", tmp_path)
    assert pe.count(**CHECKPOINTS[name], checkpoint=path) == EXPECTED[name]


def test_that_of_another_filter_is_refused(tmp_path):
    path = shutil.copy(FORMATS / "checkpoint-1.filtered", tmp_path)
    with pytest.raises(ValueError, match="another job"):
        pe.count(**CHECKPOINTS["filtered"], is_chiral=True, checkpoint=path)
