"""Guess, without a dictionary, the part of an inflected phrase that the treebanks take as its predicate."""

import re

from zp_hf.spans import Span

_REACH = 40  # characters from the end; the search takes the square of this
_ENDINGS = (
    "ま[すしせ]|な[いかくけが]|ず|ば(?![なれせし])|にく[いく]|やす[いく]|いただ|くださ|すぎ|$",
    "(?<=[っんいし])[てで]|[てで](?![るてたれらず]|な[いかく]|ま[すしせ])",  # but the て of 捨てる is part of its stem
    "[ただ](?![なせれずわだ])",
    "(?<=[うくぐすつぬぶむるい])(?:[とのんがべ]|から|けど|こと|よう|そう|はず|つもり|なら)",
    "(?<=[かがさたなばわら])[れせ]|(?<=[ぁ-ゖ])られ",
    "な$",
)
_STEM = re.compile(
    # A noun before する or a copula,
    "[^ぁ-ゖ]{2,}(?=[しすさせでなだにの][ぁ-ゖ]*$)"
    # or else the last word that is not in hiragana, with a compound verb's first half, and its kana up to an ending.
    "|(?:(?:[一-鿿][いきぎしちびみりえけげせめれっ])?[^ぁ-ゖ]+|^[ぁ-ゖ])[ぁ-ゖ]*?"
    f"(?=(?:{'|'.join(_ENDINGS)})[ぁ-ゖ]*$)"
)


def guess_stem(phrase: str) -> Span:
    """Give the stem's offsets in the phrase, or the whole phrase's if it has none."""
    stem = _STEM.search(phrase, max(0, len(phrase) - _REACH))
    return Span(*stem.span()) if stem else Span(0, len(phrase))
