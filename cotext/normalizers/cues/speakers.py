"""Tells the names of speakers ("Beth: Go.") from speech that has a colon ("Listen: we wait.")."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from cotext.documents import Cue
from cotext.normalizers.cues.marks import is_closed, without_turn
from cotext.normalizers.cues.translation import OtherTrack
from cotext.normalizers.sentences import opens_sentence

_WORD = r"[\w.'’#&/-]{1,24}"
# A label may have a remark, as in "MAN (on radio):". A time or an address is none.
LABEL = re.compile(
    rf"(?P<name>(?=[^\W\d_]){_WORD}(?:,? {_WORD}){{0,3}})(?: ?[(\[（][^()\[\]]{{1,40}}[)\]）])?"
    r" ?(?:：|:(?![\d/]|(?<=[a-z]:)[a-z])) ?"
)
_COLON = re.compile(r"：|:(?![\d/])")
_QUOTES = tuple("\"'“„«‘「『")
_SHARE_OF_LABELLED_CUES = 0.01  # in a file that names its speakers
_LONGEST_CASELESS_NAME = 12
_USES_OF_A_FREQUENT_WORD = 5

# Each clue votes for or against a label. Where names are common, a possible one is a name.
_CERTAIN, _LIKELY, _POSSIBLE = 3, 2, 0
_IN_CAPITALS = 5
_AS_SPEECH = -3


class _Use(NamedTuple):
    cue: Cue
    reads_as_speech: bool  # it continues a sentence, or introduces a clause or a quotation


class _Vocabulary:
    """How a file uses words where they are no label."""

    def __init__(self, cues: Sequence[Cue], lang: str) -> None:
        self._tokens = Counter(" ".join([cue.text for cue in cues]).split())
        self._lang = lang

    def is_common(self, name: str) -> bool:
        """Whether the first word is also written in lower case."""
        return self._count(name.split()[0].lower()) > 0

    def is_proper(self, name: str) -> bool:
        """Whether speech has it too, and always with its capital, as any German noun has."""
        return self._lang != "de" and self._count(name) > 0 and not self.is_common(name)

    def opens_sentences(self, name: str) -> bool:
        """Whether the first word is a pronoun, an article or the like."""
        word = re.split("[ '’,]", name)[0]
        is_frequent = self._count(word) + self._count(word.lower()) >= _USES_OF_A_FREQUENT_WORD
        return is_frequent or len(word) == 1 or opens_sentence(word, 0, self._lang)

    def _count(self, word: str) -> int:
        return sum(self._tokens[word + mark] for mark in ("", ",", "."))


def speaker_names(cues: Sequence[Cue], lang: str, translation: OtherTrack) -> set[str]:
    """The labels that are names, by the evidence of the whole file and of its translation."""
    if not (uses := _labels(cues)):
        return set()
    speech = _Vocabulary(cues, lang)
    votes = {name: _votes(name, each, speech) for name, each in uses.items()}
    if not translation:
        votes = {name: count + speech.is_proper(name) for name, count in votes.items()}
    doubtful = [name for name in uses if translation and -1 <= votes[name] < _IN_CAPITALS]
    # Where both languages name their speakers, a colon in both says nothing.
    colons_tell = bool(doubtful) and not _names_speakers(translation, set(uses))
    for name in doubtful:
        votes[name] += colons_tell + translation.has_words(name)
    # Comparing times is costly, so only the labels that would otherwise be names are compared.
    for name in _elected(votes, uses, len(cues), speech).intersection(
        doubtful if colons_tell else ()
    ):
        if 2 * sum(translation.shows(_COLON, use.cue) for use in uses[name]) > len(uses[name]):
            votes[name] = _votes(name, uses[name], speech) + _AS_SPEECH
    return _elected(votes, uses, len(cues), speech)


def _elected(
    votes: dict[str, int], uses: dict[str, list[_Use]], cue_count: int, speech: _Vocabulary
) -> set[str]:
    likely = [name for name in uses if votes[name] >= _LIKELY - _is_caseless(name)]
    labelled = sum(len(uses[name]) * (1 + (votes[name] >= _CERTAIN)) for name in likely)
    if labelled < _SHARE_OF_LABELLED_CUES * cue_count:
        return {name for name in uses if votes[name] >= _CERTAIN}
    # A file that writes its names in capitals does not write one of them as "Remember:".
    in_capitals = all(map(_is_shouted, likely))
    return {
        name
        for name in uses
        if votes[name] >= _POSSIBLE
        and not (in_capitals and name.istitle() and speech.is_common(name))
    }


def _labels(cues: Sequence[Cue]) -> dict[str, list[_Use]]:
    uses = defaultdict(list)
    for number, cue in enumerate(cues):
        if ":" not in cue.text and "：" not in cue.text:
            continue
        before = cues[number - 1].text if number else ""
        for line in cue.text.split("\n"):
            said = without_turn(line)
            if label := LABEL.match(said):
                name, rest = label["name"], said[label.end() :]
                continues = (
                    said == line and name[0].islower() and bool(before) and not is_closed(before)
                )
                introduces = rest.startswith(_QUOTES) or rest[:1].islower()
                uses[name].append(_Use(cue, continues or introduces))
            before = line
    return uses


def _votes(name: str, uses: list[_Use], speech: _Vocabulary) -> int:
    if _is_shouted(name):
        return _IN_CAPITALS
    votes = min(len(uses) - 1, 2)
    if 2 * sum(use.reads_as_speech for use in uses) > len(uses):
        votes += _AS_SPEECH
    if _is_caseless(name):
        return votes + _AS_SPEECH * (len(name) > _LONGEST_CASELESS_NAME)
    if " " not in name:
        return votes + 1 - (name[0].isupper() and speech.is_common(name))
    if not any(word[0].islower() for word in name.split()):
        return votes + 1 - speech.opens_sentences(name)
    return votes + _AS_SPEECH * speech.opens_sentences(name)


def _names_speakers(translation: OtherTrack, labels: set[str]) -> bool:
    """Whether it has labels that are plainly names: in capitals, or left untranslated."""
    uses = _labels(translation.cues)
    names = [name for name in uses if _is_shouted(name) or name in labels]
    count = sum(len(uses[name]) for name in names)
    return count >= max(2, _SHARE_OF_LABELLED_CUES * len(translation.cues))


def _is_shouted(name: str) -> bool:
    """Mostly in capitals, as "McNAB" and "MAN on TV" are."""
    capitals = sum(map(str.isupper, name))
    return capitals > 1 and 2 * capitals > sum(map(str.isalpha, name))


def _is_caseless(name: str) -> bool:
    return name.lower() == name.upper()
