"""The words of a Document's sentences, with offsets into its unchanged text."""

import re
import unicodedata
from collections.abc import Sequence

from zp_hf.annotation import Annotation, index_at
from zp_hf.japanese.model_text import ModelText
from zp_hf.japanese.words import Word, is_auxiliary, opens_phrase, split_words
from zp_hf.prose.stripping import Stripped
from zp_hf.spans import OPAQUE, Markup, Span

_PAIRS = ("「」", "『』", "（）", "()", "“”", "【】")
_JOINERS = "・･‐-－ー〜～.．,，/／&＆+＋%％:：＝×々'’"
_EMPHASIS = "*_~"


class Wording:
    """A sentence is split into words when it is first asked about."""

    def __init__(self, document: Annotation) -> None:
        self._document, self._words = document, dict[int, list[Word]]()
        self._markup: Sequence[Markup] = document.markup or ()

    def around(self, offset: int) -> tuple[list[Word], int]:
        """Give the words of the sentence that a character is in, and the index of its own word."""
        if (number := index_at(self._document.sentences, offset)) not in self._words:
            prose = ModelText(self._document.text, self._markup, self._document.sentences[number])
            moved = (Word._make(prose.back(own.start, own.end, Word) + own[2:]) for own in split_words(prose.text))
            self._words[number] = [word for word in moved if word.start < word.end]
        return self._words[number], max(0, index_at(self._words[number], offset))

    def within(self, span: Span) -> list[Word]:
        """Give the words that a span touches."""
        words, first = self.around(span.start)
        return words[first : index_at(words, span.end - 1) + 1]

    def find(self, pattern: re.Pattern[str], sentence: Span) -> list[Span]:
        """Search a sentence's prose."""
        prose = ModelText(self._document.text, self._markup, sentence)
        return [Span(*prose.back(*match.span(), Span)) for match in pattern.finditer(prose.text)]

    def plain(self, span: Span) -> str:
        """Give a span's text without its markup, but with any code and addresses as they stand."""
        markup = [own for own in self._inside(span) if own.reads != OPAQUE]
        return Stripped(self._document.text, markup, span).text

    def noun_phrase(self, span: Span) -> str | None:
        """Give the words to copy for a span, or None unless it is a whole noun phrase that can stand anywhere."""
        words, first = self.around(span.start)
        if not (own := self.within(span)) or any(inner.reads.strip() for inner in self._inside(span)):
            return None
        after = words[first + len(own) : first + len(own) + 1]
        is_cut = after and (after[0].is_nominal or is_auxiliary(own[-1], after[0]))
        if own[-1].end != span.end or is_cut or not own[-1].is_nominal:
            return None
        while first and not opens_phrase(words, first) and words[first - 1].tags[1] != "括弧開":
            first -= 1
            own.insert(0, words[first])
        if own[0].is_function_word or own[0].pos in ("接尾辞", "空白"):
            return None
        text = self.plain(Span(own[0].start, span.end))
        spelt = unicodedata.normalize("NFC", text)
        marks = "".join(char for char in spelt if not (char.isalnum() or char in " 　" or char in _JOINERS))
        for pair in _PAIRS:
            marks = marks.replace(pair, "")
        is_list_marker = own[0].text.isdigit() and text.lstrip("0123456789").startswith((". ", ")"))
        return None if marks or is_list_marker or not (text[0].isalnum() or text[0] in "「『") else text

    def before(self, word: Word) -> int | None:
        """Give the place for words that go before this one, or None if they could change Markdown's emphasis.

        They go inside emphasis, since stars with a letter on each side may pair up otherwise.
        """
        offset, text = word.start, self._document.text
        index = index_at(self._markup, offset - 1)
        while index >= 0 and self._markup[index].end == offset and self._markup[index].opens:
            offset, index = self._markup[index].start, index - 1
        left, right = text[offset - 1 : offset] or " ", text[offset]
        is_unsafe = any(own in _EMPHASIS and not other.isalnum() for own, other in ((left, right), (right, left)))
        return None if left == "\\" or is_unsafe else offset

    def after(self, word: Word) -> int | None:
        """Give the place for words that go after this one, or None if markup or a mark of emphasis touches it."""
        index, right = index_at(self._markup, word.end), self._document.text[word.end : word.end + 1] or " "
        return None if right in _EMPHASIS or (index >= 0 and self._markup[index].start == word.end) else word.end

    def _inside(self, span: Span) -> Sequence[Markup]:
        return self._markup[index_at(self._markup, span.start - 1) + 1 : index_at(self._markup, span.end - 1) + 1]
