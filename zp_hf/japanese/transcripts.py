"""Find the turns of a conversation that was typed as text: a transcript, or a mail with the replies that it quotes."""

import re
from itertools import groupby

from zp_hf.prose.plain import QUOTE_MARKS
from zp_hf.spans import Turn

_NAME = r"[^\s:：【】「」『』、。，．！？!?/]{1,15}"
_LABEL = re.compile(
    rf"(?:^|(?<=[\r\n]))[ \t　]*(?:【(?P<boxed>{_NAME}(?:[ 　]{_NAME})?)】[:：]?"
    # A colon between digits is in a time, and one before slashes in an address.
    rf"|(?P<plain>{_NAME}(?:[ 　]{_NAME})?)[ 　]{{0,2}}(?!(?<=\d)[:：]\d\d(?![円個人件台枚]))[:：](?![/\\]))"
)
# What stands before a colon in notes, forms and mail headers.
_HEADING = re.compile(
    r"[※＊*・●■◆#＃>＞\-–].*|[\d\W]+|(?:注|例|図|表|注意|注記|注釈|補足|備考|参考|参照|追伸|追記|重要|警告|メモ|ヒント"
    r"|出典|ステップ|件名|宛先|差出人|住所|電話|会場|議題|議事|お知らせ|出席者|参加者|欠席者"
    r"|.*(?:日時|日付|期限|期間|時間|場所|目的|理由|原因|対策|結果|結論|概要|内容|対象|方法|手順|料金|価格|事項|条件|点)"
    r"|subject|from|to|cc|bcc|date|re|fwd?|ps|tel|fax|url|e?-?mail|note|step) ?\d*",
    re.IGNORECASE,
)
_LINES_PER_TURN = 8  # with more, the labels are chance lines of prose
_SPOKEN_END = re.compile("[ぁ-ゖー〜。．！？!?…♪」）)]$")


SENDER, QUOTED = "sender", ">"
"""The speakers of a mail: whoever sends it, and a mark for each level of quoting."""
_QUOTING = re.compile(
    rf"(?:^|(?<=[\r\n]))(?:(?P<marks>{QUOTE_MARKS})"
    r"|(?P<rule>-{2,} ?(?:(?:original|forwarded) message|(?:元の|転送)メッセージ) ?-{2,}))",
    re.IGNORECASE,
)
_DEEPEST = 100  # rules, which would otherwise make each name longer than the last without end
_LINE_END = re.compile(r"[\r\n]|\Z")


def find_turns(text: str) -> list[tuple[int, Turn]]:
    """Give each turn, with the start of its label, which is 0 in a mail. Prose has none."""
    return _labelled_turns(text) or _mail_turns(text)


def _mail_turns(text: str) -> list[tuple[int, Turn]]:
    """Lines that are quoted alike make one turn. All below a rule that opens an earlier mail is quoted once more."""
    parts, end, depth = [], 0, 0
    for match in _QUOTING.finditer(text):
        parts.append(_turn(text, end, match.start(), QUOTED * depth or SENDER))
        end, depth = match.end(), min(depth + bool(match["rule"]), _DEEPEST)
        if match["marks"]:
            end = next(_LINE_END.finditer(text, end)).start()
            parts.append(_turn(text, match.end(), end, QUOTED * (depth + sum(map(match["marks"].count, ">＞")))))
    parts += [_turn(text, end, len(text), QUOTED * depth or SENDER)] * bool(parts)
    runs = (list(run) for _, run in groupby((own for own in parts if own.start < own.end), lambda own: own.speaker))
    return [(0, Turn(run[0].start, run[-1].end, run[0].speaker)) for run in runs]


def _turn(text: str, start: int, end: int, speaker: str) -> Turn:
    words = text[start:end]
    start += len(words) - len(words.lstrip())
    return Turn(start, start + len(words.strip()), speaker)


def _labelled_turns(text: str) -> list[tuple[int, Turn]]:
    """A turn runs on to the next label.

    A text is a transcript if it has two labels, and if speakers recur or most turns end as speech does.
    """
    labels = [label for label in _LABEL.finditer(text) if not _HEADING.fullmatch(label["boxed"] or label["plain"])]
    turns = []
    for label, limit in zip(labels, [*(label.start() for label in labels[1:]), len(text)], strict=False):
        turns.append((label.start(), _turn(text, label.end(), limit, label["boxed"] or label["plain"])))
    spoken = sum(bool(_SPOKEN_END.search(text, max(turn.start, turn.end - 1), turn.end)) for _, turn in turns)
    alternates = len(turns) > 2 and 1 < len({turn.speaker for _, turn in turns}) < len(turns)
    is_dense = len(turns) > 1 and len(text[turns[0][0] :].splitlines()) <= _LINES_PER_TURN * len(turns)
    return turns if is_dense and (2 * spoken > len(turns) or alternates) else []
