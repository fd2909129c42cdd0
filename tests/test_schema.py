from hypothesis import given
from hypothesis import strategies as st

from zp_hf.schema import PronounType, Role, ZeroPronoun, from_label, to_label

SPEAKER = ZeroPronoun(PronounType.SPEAKER, Role.SUBJECT)
OBJECT = ZeroPronoun(PronounType.PRO, Role.OBJECT)


def test_labels_are_sorted_and_three_pronouns_are_etc():
    cases = [[], [SPEAKER], [SPEAKER, OBJECT], [SPEAKER, OBJECT, OBJECT]]
    assert [to_label(case) for case in cases] == ["none", "speaker-SBJ", "pro-OBJ+speaker-SBJ", "etc"]


@given(st.lists(st.builds(ZeroPronoun, st.sampled_from(PronounType), st.sampled_from(Role)), max_size=2))
def test_a_label_keeps_up_to_two_pronouns(pronouns):
    assert sorted(map(repr, from_label(to_label(pronouns)))) == sorted(map(repr, pronouns))
