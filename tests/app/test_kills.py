"""kill -9 at random moments. PLENUM_KILLS sets how many, on one rank and on two."""

import os
import random
import shutil
import time
from pathlib import Path
from xml.etree import ElementTree

import h5py
import pytest
from program import plenum, settings
from results import RESTART, differences, kill, running

SHORT = settings("time.steps=60")


def is_writing() -> bool:
    return any(Path("pieces").glob("*.partial"))


def assert_the_series_opens() -> None:
    for index in Path("pieces").glob("*.xdmf"):
        for item in ElementTree.parse(index).iter("DataItem"):
            name, array = str(item.text).split(":")
            with h5py.File(index.parent / name) as file:
                assert " ".join(map(str, file[array].shape)) == item.get("Dimensions")


@pytest.mark.parametrize(("ranks", "default_kills"), [(1, 12), (2, 3)])
def test_a_killed_run_resumes_to_the_same_files(ranks: int, default_kills: int) -> None:
    wanted = int(os.environ.get("PLENUM_KILLS", default_kills))
    plenum("run", RESTART, *SHORT, "--output", "whole", ranks=ranks)
    resume = ("run", RESTART, *SHORT, "--output", "pieces", "--resume")
    chance = random.Random(5)
    kills = during_a_write = 0
    while kills < wanted:
        with running(*resume, ranks=ranks) as process:
            # Its first line comes once the mesh is made, and before the folder changes.
            assert process.stdout is not None
            process.stdout.readline()
            time.sleep(chance.uniform(0, 0.08))
            while kills % 3 == 0 and process.poll() is None and not is_writing():
                time.sleep(1e-4)
            kill(process)
        assert process.returncode in (0, -9)
        if process.returncode == 0:
            assert differences("whole", "pieces") == []
            shutil.rmtree("pieces")
            continue
        kills += 1
        during_a_write += is_writing()
        assert_the_series_opens()
    plenum(*resume, ranks=ranks)
    assert differences("whole", "pieces") == []
    print(f"{ranks} ranks: {kills} kills, {during_a_write} of them during a write")
