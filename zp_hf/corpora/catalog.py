"""The corpora that have a name, and the user's own, as one kind of `Source`."""

import os
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path, PurePosixPath

from zp_hf.corpora.contents import Content, by_content, may_be_corpus_file
from zp_hf.corpora.download import PinnedCorpus
from zp_hf.corpora.splits import SPLIT_WORDS
from zp_hf.errors import ZpError
from zp_hf.files.sources import SourceFile, Wanted, digest, read_source

SAMPLE = "@sample"
"""Stands for the bundled sample wherever a source is asked for."""
SAMPLE_QUESTIONS = "@sample-questions"
"""Stands for the sample's questions about arguments, where `@sample` would give its trees."""


@cache
def _aozora_works() -> frozenset[str]:
    """These 439 works are in modern kana, and name no translator and no licence of their own."""
    return frozenset(Path(__file__).with_name("aozora_works.txt").read_text(encoding="utf-8").split())


KEYAKI = PinnedCorpus(
    "https://github.com/ajb129/KeyakiTreebank",
    commit="0750f5bb4ed8c87662355d803c84a738d438fd5d",
    digest="cdfd3df7f4fae007c4f92d82a15fc8b36f814b10f4038c1795d46f0730f56678",
    wanted=lambda path: path.parent.name == "treebank" and path.suffix == ".psd",
)
KWDLC = PinnedCorpus(
    "https://github.com/ku-nlp/KWDLC",
    commit="c6ae49d29eca4e1134c6676d682adf5ed6a25f5a",
    digest="1f41cd553c8413dff6a9302c077e946b93988adfb6ca433f4e79d4ec9dcc4b08",
    wanted=lambda path: (
        (path.parent.parent.name, path.suffix) == ("knp", ".knp") or path.parent.name == "split_for_pas"
    ),
)
WIKIPEDIA = PinnedCorpus(
    "https://github.com/ku-nlp/WikipediaAnnotatedCorpus",
    commit="7d87af5ebb4ddb5aca5b6b99f00d66cfa239c570",
    digest="61de03836a9578557cd0e215d0a117832626fc492fbecd59fb6780724684602d",
    wanted=lambda path: (
        (path.parent.parent.name, path.suffix) == ("knp", ".knp")
        or (path.parent.name == "id" and path.name in ("train.id", "dev.id", "test.id"))
    ),
)
JCRE3 = PinnedCorpus(
    "https://github.com/riken-grp/J-CRe3",
    commit="c3b0394eae86469adebe78b53749c05542803fa2",
    digest="8347b47daf628337e7e9493daf541644b9645288c2eee59a2139b6f0428f2b6c",
    wanted=lambda path: (
        path.parts[1:2] in (("textual_annotations",), ("transcriptions",), ("id",))
        and path.suffix in (".knp", ".txt", ".id")
        and not any(part.startswith("agreement") for part in path.parts)
    ),
)
JAQUAD = PinnedCorpus(
    "https://github.com/SkelterLabsInc/JaQuAD",
    commit="23f5d72cc273c49b35e2d9efe0f51757aa1770bd",
    digest="0a2d7d60df48492a74c865e655ab708b8e863d0ab2c934bef4b7d4d2115f2321",
    wanted=lambda path: path.match("data/*/jaquad_*.json"),
)
JSQUAD = PinnedCorpus(
    "https://github.com/yahoojapan/JGLUE",
    commit="6f071c09316baae89c3d083a90985b4b1cb9968c",
    digest="893f0d960ef6bd9fecc8fb6b82ece606356b038b021f754b997fd8262f91bdd1",
    wanted=lambda path: path.parent.name == "jsquad-v1.3" and path.name in ("valid-v1.3.json", "test-v1.3.json"),
)
PERSONA_CHAT = PinnedCorpus(
    "https://github.com/nu-dialogue/real-persona-chat",
    commit="28d0b6b3865b29cabc26c230a2db37cdf315e937",
    digest="fa4da3fca5340c7423035be6809af5739abcf76c8e61a1378ce92ad9afe60e1d",
    wanted=lambda path: path.match("real_persona_chat/dialogues/*.json"),
)
AOZORA = PinnedCorpus(
    "https://github.com/aozorahack/aozorabunko_text",
    commit="0984f7d",
    digest="8cd943c66284f7b7d8e0d169b6753e9b78f61c7b2f4d8b197e86a76e1e2bf204",
    wanted=lambda path: path.suffix == ".txt" and path.stem in _aozora_works(),
)


@dataclass(frozen=True)
class Source:
    """Files, with where they come from and on what terms, in words. `place` names the source in messages."""

    name: str
    place: str
    origin: str
    terms: str
    digest: str
    read: Callable[[], list[SourceFile]]
    unread: Sequence[PurePosixPath] = ()

    def take(
        self, contents: Collection[Content], notes: list[str], wanted: Wanted = lambda path: True
    ) -> dict[Content, list[SourceFile]]:
        """Give the `wanted` files of these kinds. A note counts the user's other files."""
        files = self.read()
        groups = by_content(file for file in files if wanted(file.path))
        taken = {file.path for content in contents for file in groups[content]}
        if self.name == "user" and (others := sorted({*self.unread, *(file.path for file in files)} - taken)):
            notes.append(f"Files passed over as no data of this kind: {len(others):,}, such as {others[0]}")
        return {content: groups[content] for content in contents}

    def record(self, config: str) -> dict[str, str]:
        """Say what a model that learns from this source keeps of it in its config."""
        return {"name": self.name, "config": config, "split": "train", "origin": self.origin, "terms": self.terms}


_PUBLIC = {
    "keyaki": (
        KEYAKI,
        "the Keyaki Treebank 1.1 (Butler, Yoshimoto, Hiyama, Horn, Nagasaki and Kubota, 2018), the open treebank that "
        "NPCMJ extends",
        "Keyaki's annotation is CC BY 4.0. Its texts belong to their authors and publishers, on terms that its "
        "metadata/ folder gives for each file; some reserve all rights or forbid commercial use.",
    ),
    "kwdlc": (
        KWDLC,
        "the Kyoto University Web Document Leads Corpus (Hangyo, Kawahara and Kurohashi, 2012)",
        "KWDLC is released for research, and names no licence.",
    ),
    "wikipedia": (
        WIKIPEDIA,
        "Kyoto University's Wikipedia Annotated Corpus",
        "The Wikipedia Annotated Corpus is CC BY-SA 4.0.",
    ),
    "jcre3": (JCRE3, "the dialogues of J-CRe3 (Ueda et al., 2024)", "J-CRe3 is CC BY-SA 4.0."),
    "jaquad": (JAQUAD, "JaQuAD (So, Byun, Kang and Cho, 2022)", "JaQuAD is CC BY-SA 3.0."),
    "jsquad": (JSQUAD, "JSQuAD, of JGLUE (Kurihara, Kawahara and Shibata, 2022)", "JSQuAD is CC BY-SA 4.0."),
    "persona-chat": (
        PERSONA_CHAT,
        "the chats of RealPersonaChat (Yamashita et al., 2023)",
        "RealPersonaChat is CC BY-SA 4.0, and must not be used to identify or imitate its speakers.",
    ),
    "aozora": (
        AOZORA,
        "439 works of Aozora Bunko, which its volunteers typed in and proofread",
        "Aozora Bunko's terms for works whose copyright has expired apply.",
    ),
}


def find_source(source: str | os.PathLike[str]) -> Source:
    """Open `@name`, or the files of a path. A public corpus is fetched only when it is read."""
    place = os.fspath(source)
    if place.startswith("@") and place[1:] in _PUBLIC:
        corpus, origin, terms = _PUBLIC[place[1:]]
        return Source(place[1:], place, origin, terms, corpus.digest, corpus.read)
    if place in (SAMPLE, SAMPLE_QUESTIONS):
        files, _ = read_source(Path(__file__).with_name("sample"), lambda path: path.suffix in (".psd", ".json"))
        files = [file for file in files if place == SAMPLE or file.path.name == "PAS-QA.json"]
        origin = (
            "the small model-written and model-labelled sample that comes with zp_hf, which serves only for trial runs"
        )
        return Source(place[1:], place, origin, "The sample is under the MIT licence.", digest(files), files.copy)
    if place.startswith("@") and not Path(place).exists():
        names = ", ".join(f"@{name}" for name in _PUBLIC)
        raise ZpError(f"there is no corpus {place}. Give a path, or one of {names} or {SAMPLE}.")
    files, unread = read_source(source, may_be_corpus_file)
    root = Path(os.path.abspath(Path(source).expanduser()))  # noqa: PTH100 (a link's own name counts)
    holder = root.parent if [file.path.name for file in files] == [root.name] and root.is_file() else root
    if (name := holder.name.partition(".")[0].lower()) in SPLIT_WORDS:
        files = [replace(file, path=name / file.path) for file in files]
    key = f"{digest(files)} {[file.path for file in files]} {unread}"  # folders choose splits
    terms = "The terms of that data and of its texts apply."
    return Source("user", place, "data that the user supplied", terms, key, files.copy, unread)
