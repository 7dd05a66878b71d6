"""A made-up translation task that cannot be solved without tags and context.

Words translate one by one. `it` translates by the row's section, and `you` by how the window's
first sentence addressed the listener.
"""

import random

import pyarrow as pa

from cotext.release.manifest import Manifest
from cotext.release.schemas import described, schema_of
from cotext.release.writer import writing_release

WORDS = {"cat": "кот", "dog": "пёс", "sun": "свет", "tea": "чай", "ice": "лёд", "oak": "дуб"}
ADDRESSES = {"sir": ("сэр", "вы"), "pal": ("друг", "ты")}
BY_SECTION = {"INT": "он", "RES": "она"}
TOY = {
    "examples.source": "en",
    "examples.target": "ru",
    "sources": [{"config": "en-ru"}],
    "vocabulary.algorithm": "bpe",
    "model.encoder_layers": 1,
    "model.width": 32,
    "model.feed_forward": 64,
    "model.heads": 2,
    "training.updates": 6,
    "training.update_tokens": 256,
    "training.precision": "fp32",
    "training.log_every": 2,
    "validation.every": 1000,
    "validation.rows": 8,
}


def window(generator, number):
    address, section = generator.choice(list(ADDRESSES)), generator.choice(list(BY_SECTION))
    words = WORDS | {address: ADDRESSES[address][0], "you": ADDRESSES[address][1]}
    words["it"] = BY_SECTION[section]
    first, second, third = generator.choices(list(WORDS), k=3)
    sentences = [[address], [first], [second], ["you", third, "it", "."]]
    pairs = [
        {"en": " ".join(sentence), "ru": " ".join(words.get(word, word) for word in sentence)}
        for sentence in sentences
    ]
    tags = {"domain": "M", "corpus": generator.choice(["MED", "SCI"]), "section": section}
    return {"id": str(number), "translation": pairs[3], "context": pairs[:3], "slot": 3, **tags}


def contrastive(row):
    right = [pair["ru"] for pair in (*row["context"], row["translation"])]
    you, rest = right[3].split(" ", 1)
    wrong = [*right[:3], f"{'ты' if you == 'вы' else 'вы'} {rest}"]
    return row | {"original": "en", "candidates": [right, wrong], "correct": 0, "distance": 3}


def mirrored(row):
    """The same item with the other address, so that a model without context gets half."""
    address = "pal" if row["context"][0]["en"] == "sir" else "sir"
    name, you = ADDRESSES[address]
    translation = row["translation"] | {"ru": you + row["translation"]["ru"][2:]}
    context = [{"en": address, "ru": name}, *row["context"][1:]]
    return row | {"translation": translation, "context": context}


def write_toy_release(folder):
    generator, langs = random.Random(0), ("en", "ru")
    train, validation, test = (
        [window(generator, n) for n in range(size)] for size in (600, 40, 40)
    )
    items = [contrastive(each) for row in test[:10] for each in (row, mirrored(row))]
    monolingual = [
        {"id": row["id"], "text": row["translation"]["ru"]}
        | {"context": [pair["ru"] for pair in row["context"]]}
        for row in train
    ]
    synthetic = [row | {"synthetic": "ru" if n < 10 else "en"} for n, row in enumerate(train[:50])]
    configs = {
        "en-ru": ("subtitles", langs, {"train": train, "validation": validation, "test": test}),
        "en-ru-backtranslated": ("subtitles", langs, {"train": synthetic}),
        "ru-monolingual": ("subtitles-monolingual", ("ru",), {"train": monolingual}),
        "en-ru-contrastive": (
            "contrastive",
            langs,
            {"validation.deixis": items, "test.deixis": items},
        ),
    }
    with writing_release(folder) as writer:
        for name, (kind, languages, splits) in configs.items():
            columns = {field.name: field.type for field in schema_of(kind, languages)}
            if kind == "subtitles":
                columns |= dict.fromkeys(("domain", "corpus", "section"), pa.string())
            schema = described(columns)
            for split, rows in splits.items():
                table = pa.Table.from_pylist(rows, schema)
                writer.write(name, split, kind, languages, schema, [table])
        manifest = Manifest(cotext_version="0", recipe={}, configs=writer.configs, sources={})
        return writer.commit(manifest, {"README.md": ""})
