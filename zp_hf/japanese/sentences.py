"""Split Japanese text into sentences, and tell where a line end parts none."""

import regex

from zp_hf.japanese.words import Word, ends_sentence, word_around
from zp_hf.spans import Sentence

_FEATURE = r"[\^＾_＿´｀∀ω▽°ﾟ゜;；><＞＜≧Д]"
_FACE = rf"(?=[^()（）]{{0,12}}{_FEATURE})[^()（）\p{{Han}}ぁ-ゖ\d。]{{2,13}}"
_FLOURISH = (
    rf"[(（](?:[笑泣汗爆涙怒]{{1,2}}|{_FACE})[)）][ノﾉゞ/／]?|(?<=[ぁ-ゖー])[wｗ]+(?![A-Za-zａ-ｚ])"
    r"|(?=[♪☆★♡♥\p{Emoji_Presentation}]|\p{Extended_Pictographic}\ufe0f)\X"
)
# A half-width ? or ! inside a word or an address is no stop, nor is a period inside a number or a name.
_STOP = r"[。｡]|(?<![0-9０-９A-ZＡ-Ｚ．])．(?![．a-zａ-ｚ])|(?<=[ぁ-ゖ])\.(?![.!-~])"
_CALL = r"[？！]|[?!](?![\"-&*->@-~])"
_POLITE = "(?<=(?:です|ます|ました|でした|ません|でしょう|ください|ましょう)(?:か|ね|よ|よね)?)"
_MARK = regex.compile(
    rf"(?:(?P<stop>{_STOP})|(?P<call>{_CALL})|(?P<flourish>{_FLOURISH})|(?P<pause>[…‥]|・{{3,}}|[ 　]))+\p{{M}}*"
    rf"|(?P<open>[「『（(【“])|(?P<close>[」』）)】”])|(?P<bare>{_POLITE})(?=\w)"
    r"|(?P<reply>(?<=[^\Wっ])(?=(?:はい|うん|ええ|へー|ふーん|あー)(?:うん)*[。、]))"
)
_PARTNERS = dict(zip("」』）)】”", "「『（（【“", strict=True))
_LIST_NUMBER = regex.compile(r"(?<=(?:^|[。\s])\d{1,2})[)）]")
_LINE = regex.compile(r"[^\r\n]+")
_BOUND_NOUN = regex.compile("こと|事|もの|よう|様|ため|為|際|場合|とき|時|旨|とおり|ところ|次第")
_CONTEXT = 16  # characters on each side of a place, from which its words are told
_ASIDE = 120  # characters. Brackets around more are split inside, wherever they stand.
_FULL_LINE = 25


def split_sentences(text: str) -> list[Sentence]:
    """Split at line ends, and wherever else a reader would. Spaces around a sentence belong to none."""
    sentences = []
    for line in _LINE.finditer(text):
        ends = [line.start() + end for end in _ends(line[0])]
        for start, end in zip([line.start(), *ends], [*ends, line.end()], strict=True):
            if words := text[start:end].strip():
                first = text.index(words[0], start)
                sentences.append(Sentence(first, first + len(words)))
    return sentences


def _ends(line: str) -> list[int]:
    ends: list[int] = []
    opened: dict[str, list[tuple[int, int]]] = {}  # where each open bracket stands, and how many ends came before it
    for mark in _MARK.finditer(line):
        start, end = mark.span()
        if mark["open"]:
            opened.setdefault(mark[0].replace("(", "（"), []).append((start, len(ends)))
        elif mark["close"]:
            if is_last := ends[-1:] == [start]:  # a stop's closing bracket is part of its sentence
                ends.pop()
            waiting = [] if _LIST_NUMBER.match(line, start) else opened.get(_PARTNERS[mark[0]], [])
            first, count = waiting.pop() if waiting else (None, len(ends))
            count = min(count, len(ends))
            opens_sentence = (
                first is None or not line[max(first - _ASIDE, ends[count - 1] if count else 0) : first].strip()
            )
            last = _last_word(line, start) if opens_sentence and mark[0] in "」』" else None
            is_speech = last is not None and (len(ends) > count or not last.is_nominal)
            if opens_sentence and (is_last or is_speech) and not _leans_back(line, end):
                ends.append(end)
            elif first is not None and end - first <= _ASIDE:  # only now is it known that they were inside a pair
                del ends[count:]
        elif _is_end(line, mark):
            ends.append(end)
    return ends


def _is_end(line: str, mark: regex.Match[str]) -> bool:
    start, end = mark.span()
    if mark["stop"] or line[end : end + 1] in _PARTNERS:
        return bool(mark["stop"] or mark["call"])
    if mark["reply"] is not None:
        return (
            (before := _last_word(line, start)) is not None
            and before.pos != "感動詞"
            and _word_at(line, end) is not None
        )
    if mark["bare"] is not None:  # where stops are used, ます and ました may stand before a noun
        is_attributive = line.endswith(("ます", "ました"), 0, start) and "。" in line[end : end + _FULL_LINE]
        after = None if is_attributive else _word_at(line, end)
        return after is not None and not _leans_back(line, end) and not _BOUND_NOUN.fullmatch(after.text)
    if not mark["call"] and (line[start - 1 : start].isascii() or not _is_final(line, start)):
        return bool(mark["flourish"]) and start > 0 and mark[0][0] in "♪(（" and not _leans_back(line, end)
    return not _leans_back(line, end)


def _word_at(text: str, offset: int) -> Word | None:
    """Give the word that starts at an offset, or None if one runs across it."""
    first = max(0, offset - _CONTEXT)
    word = word_around(text[first : offset + _CONTEXT], offset - first)
    return word if word and word.start == offset - first else None


def _last_word(text: str, offset: int) -> Word | None:
    return word_around(before := text[max(0, offset - _CONTEXT) : offset], len(before) - 1)


def _is_final(text: str, offset: int) -> bool:
    return (word := _last_word(text, offset)) is not None and ends_sentence(word)


def _leans_back(text: str, offset: int) -> bool:
    """Whether what starts here needs the words before it, as a particle or a comma does."""
    if (word := _word_at(text, offset)) is None:
        return offset < len(text)
    is_link = text.startswith(
        ("でも", "では", "だが", "だから", "ですから", "ですが", "だって", "けれど", "じゃ"), offset
    )
    return (word.is_function_word and not is_link) or word.tags[1] in ("読点", "句点", "括弧閉")


def runs_on(before: str, after: str, wraps: bool) -> bool:
    """Whether a sentence goes on from one line into the next. With `wraps`, it does unless it looks finished."""
    if before.endswith(("。", "！", "？")):
        return False
    joined, last = before[-_CONTEXT:] + after[:_CONTEXT], _last_word(before, len(before))
    if last is None or not after or (last.pos == "補助記号" and last.text not in "、，,「『（"):
        return False
    first = _word_at(joined, len(joined) - len(after[:_CONTEXT]))
    if last.pos == "補助記号" or (first and not ends_sentence(last) and _leans_back(joined, first.start)):
        return True
    is_full = len(before) >= _FULL_LINE
    if first is None and (wraps or len(before) >= _CONTEXT):
        return True
    if ends_sentence(last):
        is_attributive = last.pos in ("形容詞", "動詞") or last.text in ("な", "た")
        is_polite = before.endswith(("ました", "でした", "ください", "下さい"))
        return is_full and "。" in after and is_attributive and not is_polite and not last.form.startswith("命令")
    is_open = last.tags[1] in ("格助詞", "係助詞", "接続助詞") or last.pos in ("連体詞", "接頭辞", "接続詞")
    return wraps or is_open or (is_full and "。" in before + after and abs(len(before) - len(after)) < 3)
