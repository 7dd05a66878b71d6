"""Small subtitle files in each format, and builds from them."""

import io
import json
import zipfile
from xml.sax.saxutils import escape

from tests import raw_files

SPEECH = [
    ("The lamp in the old tower has gone out.", "Лампа в старой башне погасла."),
    ("Did you check all 12 wires?", "Ты проверил все 12 проводов?"),
    ("Yes.", "Да."),
    (
        "Then bring the long ladder from the shed, please.",
        "Тогда принеси из сарая длинную лестницу.",
    ),
    ("We have only 40 minutes before the boat comes.", "У нас всего 40 минут до прихода лодки."),
    ("Hurry up!", "Поторопись!"),
]


def clock(ms):
    return f"{ms // 3_600_000:02}:{ms // 60_000 % 60:02}:{ms // 1000 % 60:02},{ms % 1000:03}"


def spans(count):
    return [(3000 * n, 3000 * n + 2000) for n in range(1, count + 1)]


def document(texts, times=None, tokenised=False):
    def words(text):
        tokens = (f'<w id="0">{escape(token)}</w>' for token in text.split())
        return "\n".join(tokens) if tokenised else escape(text)

    sentences = (
        f'<s id="{n}">\n<time id="T{n}S" value="{clock(start)}" />\n{words(text)}\n'
        f'<time id="T{n}E" value="{clock(end)}" />\n</s>\n'
        for n, (text, (start, end)) in enumerate(
            zip(texts, times or spans(len(texts)), strict=True), 1
        )
    )
    head = '<?xml version="1.0" encoding="utf-8"?>\n<document id="1">\n'
    return f"{head}{''.join(sentences)}<meta><source><year>1999</year></source></meta>\n</document>"


def link_group(links, film=7, versions=(1, 2), langs=("en", "ru")):
    """`links` are xtargets, or xtargets and an overlap."""
    paths = [f"{lang}/1999/{film}/{n}.xml.gz" for lang, n in zip(langs, versions, strict=True)]
    lines = (
        f'<link id="SL0" xtargets="{link}" />\n'
        if isinstance(link, str)
        else '<link id="SL0" xtargets="{}" overlap="{}" />\n'.format(*link)
        for link in links
    )
    return f'<linkGrp fromDoc="{paths[0]}" toDoc="{paths[1]}">\n{"".join(lines)}</linkGrp>\n'


def alignment(*groups):
    return f'<?xml version="1.0" encoding="utf-8"?>\n<cesAlign>\n{"".join(groups)}</cesAlign>\n'


def one_to_one(count):
    return [f"{n};{n}" for n in range(1, count + 1)]


def speech_of(film, pairs=SPEECH):
    """`pairs` with `film` in each long line, since copies of one text would be one film."""
    return [
        tuple(f"{text[:-1]} {film}{text[-1]}" if len(pair[0]) > 12 else text for text in pair)
        for pair in pairs
    ]


def opus_films(films=(7,), pairs=SPEECH):
    """The first film has `pairs` as they are."""
    files = {"en-ru.xml": alignment(*(link_group(one_to_one(len(pairs)), film) for film in films))}
    for film in films:
        own = pairs if film == films[0] else speech_of(film, pairs)
        files[f"en/1999/{film}/1.xml.gz"] = document([first for first, _ in own])
        files[f"ru/1999/{film}/2.xml.gz"] = document([second for _, second in own])
    return files


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def srt(texts, times=None):
    cues = zip(texts, times or spans(len(texts)), strict=True)
    return "".join(
        f"{n}\n{clock(start)} --> {clock(end)}\n{text}\n\n"
        for n, (text, (start, end)) in enumerate(cues, 1)
    )


def srt_film(name="film", pairs=SPEECH):
    return {
        f"{name}.{lang}.srt": srt([pair[side] for pair in pairs])
        for side, lang in enumerate(("en", "ru"))
    }


def numbered_tsv(sizes, prefix="d"):
    """Documents of `sizes` lines, whose texts say where they stand."""
    return "doc_id\tindex\ten\tru\n" + "".join(
        f"{prefix}{d}\t{n}\tline {n} of {prefix}{d}\tстрока {n} из {prefix}{d}\n"
        for d, size in enumerate(sizes)
        for n in range(size)
    )


def contrastive_set(source, *candidates, correct=0):
    return json.dumps([{"src": source, "dst": candidates, "true_ind": correct, "ctx_dist": 1}])


def build(tmp_path, files, settings="completions = []", **options):
    """The `subtitles` recipe with `settings`."""
    text = f'extends = "subtitles"\n[subtitles]\n{settings}'
    recipe = raw_files.write(tmp_path, {"recipe.toml": text}) / "recipe.toml"
    return raw_files.build(tmp_path, files, recipe, **{"langs": "en,ru"} | options)


def english(pairs):
    return [pair["en"] for pair in pairs]
