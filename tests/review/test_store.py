import pytest
from helpers import analysis, no_file_over
from hypothesis import given, settings
from hypothesis import strategies as st

from zp_hf import ZpError
from zp_hf.review.store import Review, StaleError, open_review, read_reviewed
from zp_hf.review.verdicts import Filler, Verdict, verdict_in
from zp_hf.spans import Span

ATE, SISTER = Span(11, 13), Filler(True, 0, 1)


@pytest.fixture
def review(tmp_path):
    with open_review(analysis(tmp_path), None) as review:
        yield review


def test_the_least_sure_comes_first(review):
    asked = [(review.documents[own.document].text_of(own.predicate), own.case) for own in review.doubts]
    assert asked == [("食べ", "ガ"), ("経", "ヲ"), ("食べ", "ヲ"), ("忘れ", "ガ"), ("買っ", "ヲ"), ("買っ", "ガ")]


def test_only_what_was_decided_is_stored(review, tmp_path):
    before = (tmp_path / "texts.jsonl").read_bytes()
    review.decide(0, ATE, None, Verdict(cases={"ガ": SISTER, "ニ": None}))
    (stored,) = read_reviewed(tmp_path / "texts.reviewed.jsonl")
    (predicate,) = stored.predicates
    assert {case: [a.text for a in own] for case, own in predicate.by_case().items()} == {"ガ": ["姉"], "ニ": []}
    assert (stored.partial, stored.nouns, stored.entities, predicate.clause) == (True, None, None, None)
    assert [review.is_open(doubt) for doubt in review.doubts[:3]] == [False, True, True]
    assert (tmp_path / "texts.jsonl").read_bytes() == before


VERDICTS = st.none() | st.just(Verdict(is_predicate=False))
VERDICTS |= st.builds(Verdict, st.just(True), st.dictionaries(st.sampled_from("ガヲ"), st.sampled_from([None, SISTER])))


@settings(max_examples=25)
@given(st.lists(st.tuples(st.sampled_from([ATE, Span(5, 7), Span(9, 11)]), VERDICTS), min_size=1, max_size=6))
def test_a_new_process_finds_each_last_verdict_and_undoing_all_leaves_nothing(tmp_path_factory, steps):
    paths = analysis(folder := tmp_path_factory.mktemp("review")), folder / "decisions.jsonl"
    standing, done = {}, []
    for span, verdict in steps:
        Review(*paths).decide(0, span, standing.get(span), verdict)
        done.append((span, verdict, standing.get(span)))
        standing[span] = verdict
    review = Review(*paths)
    assert {span: verdict_in(review.reviewed(0), span) for span in standing} == standing
    for step in reversed(done):
        review.decide(0, *step)
    assert (paths[1].read_text(), review.count()) == ("", 0)


def test_a_decision_made_without_seeing_a_later_one_overwrites_nothing(review):
    review.decide(0, ATE, None, first := Verdict(cases={"ガ": SISTER}))
    with pytest.raises(StaleError):
        review.decide(0, ATE, None, Verdict(cases={"ヲ": None}))
    assert verdict_in(review.reviewed(0), ATE) == first


@pytest.mark.parametrize(
    ("span", "cases", "message"),
    [
        (Span(12, 14), {}, "overlap the predicate 食べ"),
        (Span(8, 10), {}, "in no one sentence"),
        (ATE, {"ガ": Filler(True, 7, 10)}, "lies in one sentence"),
        (ATE, {"ガ": Filler(True, 11, 13)}, "not its own predicate"),
        (ATE, {"ガ": Filler(True, exophor="cat")}, "exophor 'cat'"),
        (ATE, {"ヘ": None}, "no case 'ヘ'"),
    ],
)
def test_an_impossible_decision_is_refused(review, span, cases, message):
    with pytest.raises(ZpError, match=message):
        review.decide(0, span, None, Verdict(cases=cases))
    assert not review.output.exists()


def test_a_full_disk_keeps_the_earlier_decisions_and_claims_no_new_one(review):
    review.decide(0, ATE, None, Verdict(cases={"ガ": SISTER}))
    with no_file_over(50), pytest.raises(ZpError, match="no room"):
        review.decide(0, Span(5, 7), None, Verdict(is_predicate=False))
    assert (review.count(), read_reviewed(review.output)) == (1, [review.reviewed(0)])


def test_decisions_about_texts_that_a_new_analysis_lacks_are_kept(review, tmp_path):
    review.decide(0, ATE, None, Verdict(cases={"ガ": SISTER}))
    (second := tmp_path / "second.jsonl").write_bytes((tmp_path / "texts.jsonl").read_bytes().splitlines()[1])
    Review(second, review.output).decide(0, Span(37, 38), None, Verdict(is_predicate=False))
    assert [own.id for own in read_reviewed(review.output)] == ["bread", "<b>"]


def test_no_other_file_and_no_other_process_is_written_over(review, tmp_path):
    source = tmp_path / "texts.jsonl"
    for output, message in ((None, "another `zp-hf review`"), (source, "not the file of decisions")):
        with pytest.raises(ZpError, match=message), open_review(source, output):
            pass
