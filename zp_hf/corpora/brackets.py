"""Parse bracketed trees, as CorpusSearch writes them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from zp_hf.errors import ZpError

MAX_DEPTH = 200

# A `;;` comment runs to the end of its line, and the braces of a COMMENT node may hold brackets.
_TOKEN = re.compile(r"(?P<skip>;;[^\r\n]*|\(COMMENT\s+\{[^{}]*\}\s*\))|[()]|[^\s()]+")
_LINE_END = re.compile(r"\r\n?|\n")


@dataclass(slots=True)
class Node:
    """A bracket. It holds words or other nodes; the outer wrapper of a tree may have no label."""

    label: str = ""
    children: list[Node | str] = field(default_factory=list)


def parse_trees(text: str, place: str) -> Iterator[Node]:
    """Yield the trees of a file. `place` names the file in errors."""

    def line(position: int) -> int:
        return len(_LINE_END.findall(text, 0, position)) + 1

    def error(position: int, message: str) -> ZpError:
        return ZpError(f"{place}, line {line(position)}: {message}")

    def unclosed(count: int) -> ZpError:
        return error(tree_start, f"the tree that starts here lacks {count} closing bracket(s). Add the missing ')'.")

    def closed_early(position: int) -> ZpError:
        start = line(wrapper_start if wrapper_start is not None else tree_start)
        return error(position, f"the tree that starts on line {start} has one ')' too many. Remove it.")

    stack: list[Node] = []
    tree_start = 0
    wrapper_start: int | None = None  # of the last `( (…` tree, until its ID is seen
    for match in _TOKEN.finditer(text):
        token = match[0]
        if match.lastgroup == "skip":
            continue
        if token == "(":
            if not stack:
                tree_start = match.start()
            elif not stack[-1].label and not stack[-1].children:
                if len(stack) > 1:  # the next tree's wrapper has opened inside this tree
                    raise unclosed(len(stack) - 1)
                wrapper_start = tree_start
            if len(stack) == MAX_DEPTH:
                raise error(tree_start, f"this tree is over {MAX_DEPTH} levels deep. Check its closing brackets.")
            stack.append(Node())
        elif token == ")":
            if not stack:
                raise closed_early(match.start())
            node = stack.pop()
            if node.label == "ID":  # it stands directly under the wrapper, so it shows which tree is at fault
                if not stack:
                    raise closed_early(match.start())
                if len(stack) > 1:
                    raise unclosed(len(stack) - 1)
                wrapper_start = None
            if stack:
                stack[-1].children.append(node)
            else:
                yield node
        elif not stack:
            raise error(match.start(), f"{token[:20]!r} stands outside any tree. Remove it, or put ';;' before it.")
        elif stack[-1].label or stack[-1].children:
            stack[-1].children.append(token)
        else:
            stack[-1].label = token
    if stack:
        raise unclosed(len(stack))
