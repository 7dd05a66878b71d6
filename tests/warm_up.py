"""Has numba compile what a build needs and keep it on disk, for every process of the tests."""

import os
from tempfile import TemporaryDirectory

import cotext

if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        os.environ["COTEXT_CACHE"] = f"{folder}/cache"
        cotext.build("sample", output=f"{folder}/release", workers=1)
