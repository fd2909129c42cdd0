from itertools import chain

import pytest
import torch
from helpers import row, tensors
from hypothesis import given
from hypothesis import strategies as st
from tiny_encoders import KINDS
from transformers import AutoTokenizer

import zp_hf
from zp_hf.corpora.rows import with_predicate
from zp_hf.japanese.segmentation import segmenter_for
from zp_hf.models.annotator import annotated
from zp_hf.models.processing import Threshold
from zp_hf.models.qa.modeling import reduce_logits
from zp_hf.models.qa.processing import IdentifyingProcessor
from zp_hf.spans import Span

LONG = "雨が降り、" * 60 + "傘を買った。" + "風が吹き、" * 60


def make(name, **settings):
    config = zp_hf.ZeroPronounQAConfig(word_segmenter=segmenter_for(name), **settings)
    return IdentifyingProcessor(AutoTokenizer.from_pretrained(name), config)


def windows_of(processor, *rows):
    return processor.training_windows(processor.documents(rows))


def round_trip(processor, rows):
    """Decode the logits of a model that is sure of the encoded targets."""
    documents, outputs = processor.documents(rows), []
    windows = list(chain.from_iterable(by_document := processor.windows(documents)))
    for start in range(0, len(windows), 128):
        batch = tensors(processor, windows[start : start + 128])
        assert batch["input_ids"].size(1) <= processor.settings.max_seq_length
        logits = [
            torch.zeros(mask.shape).scatter(1, target[:, None], 9.0).masked_fill(~mask, -torch.inf)
            for mask, target in ((batch[f"{end}_mask"], batch[f"{end}_positions"]) for end in ("start", "end"))
        ]
        outputs += processor.decode_batch(windows[start : start + 128], reduce_logits(*logits, None))
    return [d.predicates[0].clause for d in annotated(processor, documents, by_document, outputs, True, Threshold(0))]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("marked", [True, False])
def test_any_span_of_any_text_comes_back_exact(encoder, kind, marked):
    tools = make(encoder(kind), mark_predicate=marked)

    @given(st.tuples(*(st.text("ましたをのｶﾞ㍿… a𩸽", min_size=size, max_size=6) for size in (0, 0, 1, 0, 0))))
    def check(parts):
        edges = [len("".join(parts[:count])) for count in range(1, 5)]
        context = "".join(parts)
        answers = {"text": [context[edges[0] : edges[3]]], "answer_start": [edges[0]]}
        asked = row(context, parts[2], context, start=edges[1]) | {"answers": answers}
        assert round_trip(tools, [asked]) == [Span(edges[0], edges[3])]

    check()


@pytest.mark.parametrize("name", ["FacebookAI/xlm-roberta-base", "google-bert/bert-base-multilingual-cased"])
def test_keyaki_s_clauses_come_back_exact_with_real_tokenizers(corpora, name):
    rows = [r for split in zp_hf.load_dataset("npcmj_zp").values() for r in split.to_list()]
    assert round_trip(make(name), rows) == [
        Span(r["clause_start"], r["clause_end"]) if r["label"] != "none" else None for r in rows
    ]


@pytest.mark.parametrize("marked", [True, False])
def test_a_clause_deep_in_a_long_context_is_found(encoder, marked):
    questions = [row(LONG, "買っ", "傘を買った。"), row(LONG, "吹き")]
    assert round_trip(make(encoder(), mark_predicate=marked, max_seq_length=48), questions) == [Span(300, 306), None]


def test_a_marked_predicate_needs_one_window_even_if_its_clause_is_longer(encoder):
    tools = make(encoder(), max_seq_length=48)
    question = row(LONG, "買っ", LONG)
    assert len(windows_of(tools, question)) == 1
    assert round_trip(tools, [question]) == [Span(0, len(LONG))]


@pytest.mark.parametrize(("marked", "expected"), [(True, [[3], [6]]), (False, [[], []])])
def test_only_the_marker_tells_equal_predicates_apart(encoder, marked, expected):
    processor = make(encoder("bert"), mark_predicate=marked)
    batch = processor.collate(windows_of(processor, *(row("見て、見た", "見", start=s) for s in (0, 3))))
    assert (batch["input_ids"][0] == batch["input_ids"][1]).all()  # [CLS] 見 [SEP] 見 て 、 見 た [SEP]
    assert [mask.nonzero()[0].tolist() for mask in batch["predicate_mask"]] == expected
    assert batch["token_type_ids"][0].tolist() == [0, 0, 0, 1, 1, 1, 1, 1, 1]


@pytest.mark.parametrize(
    ("faulty", "message"),
    [
        (row("本を見た", "見", start=0), "does not stand at offset 0"),
        (row("本を見た", "見", "本を"), "does not hold the predicate"),
        (row("本を見た", "見") | {"label": "pro-SBJ"}, "must go together"),
        (
            {
                "id": "row",
                "context": "見た",
                "question": "見",
                "answers": {"text": [], "answer_start": []},
                "label": "none",
            },
            "has no 'predicate_start'",
        ),
    ],
)
def test_a_faulty_row_is_named(faulty, message):
    with pytest.raises(zp_hf.ZpError, match=f"row 'row'.*{message}"):
        with_predicate(faulty)


def test_a_question_too_long_for_a_window_is_refused_not_cut(encoder):
    with pytest.raises(zp_hf.ZpError, match="max_seq_length"):
        windows_of(make(encoder(), max_seq_length=48), row(LONG, LONG[:100]))
