"""Shows the first document of each config of pairs, as `load_dataset` reads it back."""

import sys

import datasets

datasets.disable_progress_bars()
release = sys.argv[1]

print(f'\nload_dataset("{release}", "en-fr")')
for row in datasets.load_dataset(release, "en-fr", split="train[:6]"):
    print(f"  <{row['section']}>", *row["translation"].values(), sep="\n    ")
