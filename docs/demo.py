"""Shows the first document of each config of pairs, as `load_dataset` reads it back."""

import sys

import datasets

datasets.disable_progress_bars()
release = sys.argv[1]

print(f'\nload_dataset("{release}", "en-fr")')
for row in datasets.load_dataset(release, "en-fr", split="train[:6]"):
    print(f"  <{row['section']}>", *row["translation"].values(), sep="\n    ")

print(f'\nload_dataset("{release}", "en-ru-partial-copy")')
for row in datasets.load_dataset(release, "en-ru-partial-copy", split="train[:4]"):
    window = list(zip(row["context_origin"], row["context"], strict=True))
    window.insert(row["slot"], ("the row", row["translation"]))
    print(*(f"  {origin:>7}  {pair['en']} / {pair['ru']}" for origin, pair in window), "", sep="\n")
