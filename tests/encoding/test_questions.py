import pytest
import torch
from helpers import row
from hypothesis import given
from hypothesis import strategies as st
from tiny_encoders import KINDS
from transformers import AutoTokenizer

import zp_hf
from zp_hf.decoding.qa import QACodec
from zp_hf.document import Span
from zp_hf.encoding.questions import Question, QuestionEncoder
from zp_hf.encoding.segmentation import segmenter_for
from zp_hf.models.qa import reduce_logits

LONG = "雨が降り、" * 60 + "傘を買った。" + "風が吹き、" * 60


def make(name, **settings):
    config = zp_hf.ZeroPronounQAConfig(word_segmenter=segmenter_for(name), **settings)
    tokenizer = AutoTokenizer.from_pretrained(name)
    return QuestionEncoder(tokenizer, config), QACodec(tokenizer, config), config


def round_trip(encoder, codec, config, questions):
    """Decode the logits of a model that is sure of the encoded targets."""
    windows, reduced = encoder.windows(questions), []
    for start in range(0, len(windows), 128):
        batch = {name: torch.from_numpy(a) for name, a in encoder.collate(windows[start : start + 128]).items()}
        assert batch["input_ids"].size(1) <= config.max_seq_length
        logits = [
            torch.zeros(mask.shape).scatter(1, target[:, None], 9.0).masked_fill(~mask, -torch.inf)
            for mask, target in ((batch[f"{end}_mask"], batch[f"{end}_positions"]) for end in ("start", "end"))
        ]
        reduced += reduce_logits(*logits, None).tolist()
    return [candidate.decide(0).clause for candidate in codec.candidates(windows, reduced)]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("marked", [True, False])
def test_any_span_of_any_text_comes_back_exact(encoder, kind, marked):
    tools = make(encoder(kind), mark_predicate=marked)

    @given(st.tuples(*(st.text("ましたをのｶﾞ㍿… a𩸽", min_size=size, max_size=6) for size in (0, 0, 1, 0, 0))))
    def check(parts):
        edges = [len("".join(parts[:count])) for count in range(1, 5)]
        context = "".join(parts)
        question = Question(
            context, context[edges[1] : edges[2]], Span(*edges[1:3]), (Span(edges[0], edges[3]),), "pro-SBJ"
        )
        assert round_trip(*tools, [question]) == [question.answers[0]]

    check()


@pytest.mark.parametrize("name", ["FacebookAI/xlm-roberta-base", "google-bert/bert-base-multilingual-cased"])
def test_keyaki_s_clauses_come_back_exact_with_real_tokenizers(corpora, name):
    questions = [Question.from_row(r) for rows in zp_hf.load_dataset("npcmj_zp").values() for r in rows]
    assert round_trip(*make(name), questions) == [next(iter(question.answers), None) for question in questions]


@pytest.mark.parametrize("marked", [True, False])
def test_a_clause_deep_in_a_long_context_is_found(encoder, marked):
    questions = [Question.from_row(row(LONG, "買っ", "傘を買った。")), Question.from_row(row(LONG, "吹き"))]
    assert round_trip(*make(encoder(), mark_predicate=marked, max_seq_length=48), questions) == [Span(300, 306), None]


def test_a_marked_predicate_needs_one_window_even_if_its_clause_is_longer(encoder):
    tools = make(encoder(), max_seq_length=48)
    question = Question.from_row(row(LONG, "買っ", LONG))
    assert len(tools[0].windows([question])) == 1
    assert round_trip(*tools, [question]) == [Span(0, len(LONG))]


@pytest.mark.parametrize(("marked", "expected"), [(True, [[3], [6]]), (False, [[], []])])
def test_only_the_marker_tells_equal_predicates_apart(encoder, marked, expected):
    questions, *_ = make(encoder("bert"), mark_predicate=marked)
    batch = questions.collate(questions.windows([Question.from_row(row("見て、見た", "見", start=s)) for s in (0, 3)]))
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
            {"id": "row", "context": "見た", "question": "見", "answers": {"text": [], "answer_start": []}},
            "has no 'predicate_start'",
        ),
    ],
)
def test_a_faulty_row_is_named(faulty, message):
    with pytest.raises(zp_hf.ZpError, match=f"row 'row'.*{message}"):
        Question.from_row(faulty)


def test_a_question_too_long_for_a_window_is_refused_not_cut(encoder):
    with pytest.raises(zp_hf.ZpError, match="max_seq_length"):
        make(encoder(), max_seq_length=48)[0].windows([Question(LONG, LONG[:100], Span(0, 100))])
