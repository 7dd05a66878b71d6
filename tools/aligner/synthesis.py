"""Makes alignment problems with known answers, by doing to aligned text what translators do."""

import itertools
import math
import re
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from random import Random

from benchmarks.alignment.gold import Gold, Indices
from cotext.documents import SectionTag, Side
from tools.aligner.sources import Passage

Block = list[list[str]]  # a bead: each side's sentences

SENTENCE_END = re.compile(r"(?<=\w\w[.!?])\s+(?=[-\"«]?\s?[A-ZÀ-ÝА-Я])|(?<=[.!?])\s+(?=-)")
CLAUSE_END = re.compile(rf"{SENTENCE_END.pattern}|(?<=[:;])\s+")
TAGS: tuple[SectionTag, ...] = ("INT", "OBJ", "MaM", "RES", "CON")


@dataclass(frozen=True)
class Style:
    """What a corpus is like. The numbers are probabilities for each bead or document."""

    cut: float = 0.02
    joined: float = 0.04
    omitted: float = 0.03
    loose: float = 0.0
    captions: float = 0.0
    unrelated: float = 0.0
    excerpts: float = 0.0  # only a part is translated
    sectioned: float = 0.0
    clauses: bool = False  # sentences also end at colons and semicolons
    jitter: float | None = None  # of subtitle times, in seconds
    disguise: Callable[[str], str] = str
    swapped: bool = False


def make_corpus(passages: Sequence[Passage], style: Style, random: Random) -> list[Gold]:
    documents = [_vary(passage, style, random) for passage in passages]
    corpus = [_assemble(blocks, style, random) for blocks in documents]
    for index, gold in enumerate(corpus[:]):
        if len(corpus) > 1 and random.random() < style.unrelated:
            # Of much the same length, so that length does not give it away.
            others = random.sample(
                documents[:index] + documents[index + 1 :], min(3, len(corpus) - 1)
            )
            other = min(others, key=lambda blocks: abs(len(blocks) - len(documents[index])))
            tgt = _assemble(other, style, random).tgt
            alone: list[Indices] = [((i,), ()) for i in range(len(gold.src.sentences))]
            alone += [((), (j,)) for j in range(len(tgt.sentences))]
            corpus[index] = Gold(gold.src, tgt, frozenset(alone))
    return [gold for gold in corpus if gold.src.sentences and gold.tgt.sentences]


def _vary(passage: Passage, style: Style, random: Random) -> list[Block]:
    liberty = math.exp(random.gauss(-0.2, 0.6))  # translators differ within a corpus
    blocks: list[Block] = []
    for pair in passage:
        for block in _split(pair, CLAUSE_END if style.clauses else SENTENCE_END):
            while random.random() < min(0.6, style.loose * liberty):
                side = random.randrange(2) if style.jitter is None else random.random() < 0.8
                donor = random.choice(passage)[side].split()
                block[side][0] = _reword(block[side][0], donor, random)
            while random.random() < min(0.4, style.cut * liberty):
                _cut(block[random.randrange(2)], style, random)
            chance = style.joined * liberty * (1.6 if len(block[0][0]) < 70 else 0.7)
            if blocks and random.random() < min(0.4, chance):
                block = _join(blocks.pop(), block, style, random)
            elif blocks and style.clauses and random.random() < 0.07:
                for side in random.choice([[0], [1], [0, 1]]):
                    blocks[-1][side][-1], block[side][0] = _weaken(
                        blocks[-1][side][-1], block[side][0], random
                    )
            blocks.append(block)
    return _add_captions(_omit(blocks, style, random), passage, style, random)


def _split(pair: tuple[str, str], boundary: re.Pattern[str]) -> list[Block]:
    """The beads within a line, as far as they can be told without aligning."""
    src, tgt = ([part.lstrip("- ") or part for part in boundary.split(line)] for line in pair)
    if min(len(src), len(tgt)) == 1 and max(len(src), len(tgt)) <= 4:
        return [[src, tgt]]
    ratio = len(pair[1]) / len(pair[0])
    if len(src) == len(tgt) and all(
        abs(len(x) * ratio - len(y)) < 6 + 0.3 * len(y) for x, y in zip(src, tgt, strict=True)
    ):
        return [[[x], [y]] for x, y in zip(src, tgt, strict=True)]
    return [[[pair[0]], [pair[1]]]]


def _reword(sentence: str, donor: list[str], random: Random) -> str:
    """Drop a phrase, add one, move one, or put other words in place of some."""
    words = sentence.split()
    if len(words) < 4 or len(donor) < 3:
        return sentence
    donor = [word.lower().strip(".?!:;") or word for word in donor]
    body, mark = (
        [*words[:-1], words[-1].rstrip(".?!:;") or words[-1]],
        sentence[len(sentence.rstrip(".?!:;")) :],
    )
    count = random.randint(1, len(body) // 2)
    start = random.choice([0, len(body) - count, *random.choices(range(len(body) - count), k=2)])
    phrase, rest = body[start : start + count], body[:start] + body[start + count :]
    change = random.choices(["drop", "add", "move", "replace"], [4, 2, 1, 3])[0]
    if change == "drop":
        body = rest
    elif change == "add":
        at = random.choice([start, len(body)])
        body = body[:at] + donor[-count:] + body[at:]
    elif change == "move":
        body = rest + phrase if start < len(rest) / 2 else phrase + rest
    else:
        share = random.uniform(0.2, 0.8)
        body = [random.choice(donor) if random.random() < share else word for word in body]
    text = " ".join(body)
    return (text[0].upper() + text[1:] if sentence[0].isupper() else text) + mark


def _lower(sentence: str) -> str:
    return sentence[:1].lower() + sentence[1:]


def _weaken(first: str, second: str, random: Random) -> tuple[str, str]:
    mark = random.choice(":;")
    capital = mark == ":" and random.random() < 0.5
    return first.rstrip(".,;: ") + mark, second if capital else _lower(second)


def _cut(sentences: list[str], style: Style, random: Random) -> None:
    index = random.randrange(len(sentences))
    words = sentences[index].split()
    commas = [k for k in range(1, len(words)) if words[k - 1][-1] in ",;:"]
    if not commas and len(words) < 12:
        return
    careless = random.random() < 0.12  # a splitter's mistake, rather than a translator's choice
    if careless:
        at = random.randrange(1, len(words))
    elif commas:
        at = max(random.choices(commas, k=2), key=lambda k: min(k, len(words) - k))
    else:
        at = random.randrange(4, len(words) - 4)
    first, second = " ".join(words[:at]).rstrip(",;: "), " ".join(words[at:])
    if careless:
        first += random.choice([".", ".", ""])
    elif style.clauses and random.random() < 0.45:
        first, second = _weaken(first, second, random)
    else:
        subject = words[: random.choice([0, 0, 1, 2, 4])]
        second = " ".join([*subject, second])
        first, second = first + ".", second[0].upper() + second[1:]
    sentences[index : index + 1] = [first, second]


def _join(first: Block, second: Block, style: Style, random: Random) -> Block:
    side, at = random.randrange(2), [len(first[0]) - 1, len(first[1]) - 1]
    block = [first[0] + second[0], first[1] + second[1]]
    if max(map(len, block)) > 4:
        side = len(block[1]) > len(block[0])
    head, tail = block[side][at[side] : at[side] + 2]
    if random.random() < 0.1:
        head, tail = tail, head
    if random.random() < 0.6 and len(words := tail.split()) > 4:
        # One sentence need not say again what the first of two has said.
        said, share = set(head.lower().split()), random.choice([0.15, 0.15, 0.3, 0.6])
        words = words[random.randint(0, round(share * len(words))) :]
        tail = " ".join([word for word in words[:-1] if word.lower() not in said] + words[-1:])
    if random.random() < 0.1 and len(words := head.split()) > 4:
        middle = random.randrange(2, len(words) - 1)
        head, tail = (
            f"{' '.join(words[:middle])} {_lower(tail).rstrip('.')}",
            " ".join(words[middle:]),
        )
    glue = random.choice([",", ",", "", ";"][: 4 - style.clauses])
    glued = f"{head.rstrip('.!?;: ')}{glue} {_lower(tail)}"
    block[side][at[side] : at[side] + 2] = [glued if random.random() < 0.9 else f"{head} {tail}"]
    other, k = block[1 - side], at[1 - side]
    if style.clauses and random.random() < 0.3:
        other[k], other[k + 1] = _weaken(other[k], other[k + 1], random)
    if random.random() < (0.2 if style.clauses else 0.08):
        recut = block[side][:]
        _cut(recut, style, random)
        # Cut where it was joined, it would be two beads again.
        ends = itertools.accumulate(map(len, recut))
        joint = sum(map(len, block[side][: at[side]])) + len(head)
        if all(abs(end - joint) > 20 for end in ends):
            block[side] = recut
    return block


def _omit(blocks: list[Block], style: Style, random: Random) -> list[Block]:
    side, run, lean = random.randrange(2), 0, random.choice([0.5, 0.5, 0.15, 0.85])
    going_on = random.choice([0.0, 0.0, 0.2, 0.6])
    for block in blocks:
        chance = style.omitted
        if style.jitter is not None:
            chance *= 3 if len(block[0][0]) < 14 else 0.4  # subtitlers drop interjections
        run = run + 1 if run and random.random() < going_on else 0
        if not run and random.random() < chance:
            side, run = int(random.random() < lean), 1
        if run:
            block[side] = []
    if style.jitter is None and len(blocks) < 25 and random.random() < style.excerpts:
        count = random.choice([1, random.randint(1, len(blocks) // 2 + 1)])
        first = random.choice([0, random.randrange(len(blocks))])
        for block in blocks[:first] + blocks[first + count :]:
            block[side] = []
    return blocks


def _add_captions(
    blocks: list[Block], passage: Passage, style: Style, random: Random
) -> list[Block]:
    """Scraps that scanning leaves in the text."""
    result = []
    for block in blocks:
        result.append(block)
        if random.random() < style.captions:
            side = random.randrange(2)
            for _ in range(random.choice([1, 1, 1, 2, 3, 6, 15])):
                words = random.choice(passage)[side].split() or ["*"]
                start = random.randrange(len(words))
                scrap = " ".join(words[start : start + random.randint(1, 9)])
                if random.random() < 0.3:
                    scrap = "".join(random.choices("ilmrfV.-*^,' 147", k=random.randint(1, 7)))
                scrap = scrap[0].upper() + scrap[1:] if random.random() < 0.8 else scrap
                result.append([[], [scrap]] if side else [[scrap], []])
    return result


def _assemble(blocks: list[Block], style: Style, random: Random) -> Gold:
    blocks = [[src, [style.disguise(sentence) for sentence in tgt]] for src, tgt in blocks]
    blocks = [block[::-1] for block in blocks] if style.swapped else blocks
    beads: list[Indices] = []
    n = m = 0
    for src, tgt in blocks:
        i, j = tuple(range(n, n + len(src))), tuple(range(m, m + len(tgt)))
        beads += [(i, j)] if i and j else [((x,), ()) for x in i] + [((), (y,)) for y in j]
        n, m = n + len(src), m + len(tgt)
    both = [Side([sentence for block in blocks for sentence in block[side]]) for side in (0, 1)]
    if random.random() < style.sectioned and len(blocks) > 3:
        both = _add_sections(both, blocks, random)
    if style.jitter is not None:
        speech = _speak(blocks, random)
        both = [
            replace(both[side], times=_subtitle(blocks, speech, side, style.jitter, random))
            for side in (0, 1)
        ]
    return Gold(both[0], both[1], frozenset(beads))


def _add_sections(both: list[Side], blocks: list[Block], random: Random) -> list[Side]:
    starts = sorted(
        random.sample(range(1, len(blocks)), min(len(blocks) - 1, random.randint(2, 4)))
    )
    names = sorted(random.sample(TAGS, len(starts) + 1), key=TAGS.index)
    result = []
    for side in (0, 1):
        own = starts[:]
        tags = [name if random.random() < 0.92 else random.choice([*TAGS, "ABS"]) for name in names]
        if random.random() < 0.1:
            lost = random.randrange(len(own))
            del own[lost], tags[lost + 1]
        elif random.random() < 0.05:
            own[random.randrange(len(own))] += random.choice([-1, 1])
        elif random.random() < 0.1:
            own, tags = [], ["ABS"]
        parts = [sum(k >= start for start in own) for k, b in enumerate(blocks) for _ in b[side]]
        result.append(replace(both[side], parts=parts, tags=[tags[part] for part in parts]))
    return result


def _speak(blocks: list[Block], random: Random) -> list[tuple[float, float]]:
    """When each bead is said."""
    clock, spans, pace = 5.0, [], random.choice([0.5, 1, 2])
    for block in blocks:
        pause = random.choices([0.15, 1.2, 6.0], [5, 3 * pace, pace])[0]
        start = clock + random.expovariate(1 / pause)
        letters = max(sum(len(sentence) + 6 for sentence in side) for side in block)
        clock = start + letters / 18 * math.exp(random.gauss(0, 0.3))
        spans.append((start, clock))
    return spans


def _share(start: float, end: float, texts: Sequence[str]) -> list[tuple[float, float]]:
    marks = list(itertools.accumulate((len(text) + 1 for text in texts), initial=0))
    return list(
        itertools.pairwise(start + (end - start) * mark / (marks[-1] or 1) for mark in marks)
    )


def _subtitle(
    blocks: list[Block], speech: list[tuple[float, float]], side: int, jitter: float, random: Random
) -> list[tuple[int, int]]:
    """Group one side's sentences in cues, and estimate their times from the cues'."""
    cues: list[list[tuple[float, float, str]]] = []
    grouping = random.uniform(0.3, 0.9)
    for block, span in zip(blocks, speech, strict=True):
        for (start, end), text in zip(_share(*span, block[side]), block[side], strict=True):
            fits = cues and start - cues[-1][-1][1] < 1 and end - cues[-1][0][0] < 4.5
            if not (fits and random.random() < grouping):
                cues.append([])
            cues[-1].append((start, end, text))
    times: list[tuple[float, float]] = []
    drift, linger = 0.0, random.uniform(0, 3 * jitter)
    for cue, following in itertools.zip_longest(cues, cues[1:]):
        drift = 0.98 * drift + random.gauss(0, 0.15 * jitter)
        early, late = (random.gauss(0, jitter * random.choice([0.5, 0.5, 1, 2])) for _ in range(2))
        start = max(cue[0][0] + drift + early, times[-1][1] if times else 0.0)
        end = min(cue[-1][1] + linger + late, following[0][0] if following else math.inf) + drift
        times += _share(start, max(end, start + 0.4), [text for _, _, text in cue])
    return [(round(1000 * start), round(1000 * end)) for start, end in times]


def unrelated_spelling(sentence: str) -> str:
    """As if in a language that shares only names and numbers with the other."""
    shifted = str.maketrans("aeioubcdfglmnprstv", "ouaeitmlsrbpdgvnkf")
    return re.sub(r"^\w[a-z]+|\b[a-zà-ÿ]+", lambda word: _recase(word[0], shifted), sentence)


def _recase(word: str, table: dict[int, int]) -> str:
    changed = word.lower().translate(table)
    return changed.capitalize() if word[0].isupper() else changed


def other_alphabet(sentence: str) -> str:
    """As if in a script that hides even names, and whose lengths follow the original's loosely."""

    def write(word: re.Match[str]) -> str:
        random = Random(word[0].lower()[:6])
        count = max(1, round(len(word[0]) * random.uniform(0.4, 1.4)))
        return "".join(random.choices("აბგდევზთიკლმნოპრსტუ", k=count))

    return re.sub(r"[^\W\d]+", write, sentence)


def ideographs(sentence: str) -> str:
    """As if in Chinese: a word is a few of 1,500 characters, and only acronyms are kept."""
    random = Random(sentence)
    loose = random.uniform(0, 6)

    def write(word: re.Match[str]) -> str:
        text = word[1]
        if text.isupper() and text.isascii() and len(text) > 1:
            return text
        count = (len(text) > 2) + (len(text) > 4) + (len(text) > 10)
        count = random.choices([count, 0, 3], [8 - loose, 1, 1])[0]
        salt = random.random() < 0.3  # a synonym
        codes = (zlib.crc32(f"{k}{salt}{text.lower()[:6]}".encode()) / 2**32 for k in range(3))
        return "".join([chr(0x4E00 + int(1500 * code**2)) for code in codes][:count])

    return re.sub(r"([^\W\d]+)['’]?\s*", write, sentence) or sentence
