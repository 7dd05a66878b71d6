"""Small invented inputs in the raw formats, and what tests need to know of a build."""

import gzip
from pathlib import Path

import cotext

SAMPLE = Path(cotext.__file__).parent / "corpora" / "sample" / "abstracts"


def sentences(number):
    """Three sentence pairs that no other `number` shares."""
    return [
        (
            f"We followed {number + 100} children with asthma in {number + 2} rural clinics.",
            f"Nous avons suivi {number + 100} enfants asthmatiques "
            f"dans {number + 2} cliniques rurales.",
        ),
        (
            f"Hospital admissions fell by {number + 10}% during the intervention period.",
            f"Les admissions à l'hôpital ont baissé de {number + 10} % "
            "pendant la période d'intervention.",
        ),
        (
            f"The programme should continue for {number + 3} months in the region.",
            f"Le programme devrait continuer pendant {number + 3} mois dans la région.",
        ),
    ]


def abstract_texts(texts, labels):
    return "".join(
        f'<AbstractText Label="{label}">{text}</AbstractText>'
        for text, label in zip(texts, labels, strict=True)
    )


def record(pmid, text=None, version=1, french=True, title="", extra="", labels=None):
    """A PubMed record that holds `sentences(text)`, by default those of its PMID."""
    english, translated = zip(*sentences(pmid if text is None else text), strict=True)
    labels = labels or (
        ["METHODS", "RESULTS", "CONCLUSION"],
        ["Méthodes", "Résultats", "Conclusion"],
    )
    other = abstract_texts(translated, labels[1])
    return (
        f'<PubmedArticle>\n<MedlineCitation Owner="NLM"><PMID Version="{version}">{pmid}</PMID>'
        f"<Article>{title}<Abstract>{abstract_texts(english, labels[0])}</Abstract>"
        "<Language>fre</Language></Article>"
        + (f'<OtherAbstract Type="Publisher" Language="fre">{other}</OtherAbstract>' * french)
        + f"{extra}</MedlineCitation></PubmedArticle>\n"
    )


def deletion(pmid, version=1):
    return f'<DeleteCitation><PMID Version="{version}">{pmid}</PMID></DeleteCitation>'


def pubmed(*records, prolog=""):
    return f"{prolog}<PubmedArticleSet>\n{''.join(records)}</PubmedArticleSet>\n"


def write(folder, files):
    """Writes text or bytes under each name, compressed where the name says so."""
    for name, content in files.items():
        data = content.encode() if isinstance(content, str) else content
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(gzip.compress(data, mtime=0) if name.endswith(".gz") else data)
    return folder


def build(tmp_path, files, recipe="abstracts", **options):
    options = {"langs": "en,fr", "workers": 1, "output": tmp_path / "release"} | options
    return cotext.build(recipe, write(tmp_path / "raw", files), **options)


def rows(release, config=None, split=None):
    return release.table(config or release.default_config, split).to_pylist()


def pairs(release, split=None):
    return [tuple(row["translation"].values()) for row in rows(release, split=split)]


def dropped(release, source, unit):
    return release.manifest.sources[source].counts[unit].dropped


def contents(folder):
    files = (file for file in Path(folder).rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def shards_in_card(folder):
    words = (Path(folder) / "README.md").read_text("utf-8").split()
    return [word for word in words if word.endswith(".parquet")]
