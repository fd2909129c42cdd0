import pytest

from zp_hf.encoding.alignment import recover_offsets, token_of_each_character


@pytest.mark.parametrize(
    ("offsets", "length", "expected"),
    [
        ([(0, 1), (0, 1), (1, 3)], 3, [1, 2, 2]),  # a bare ▁ overlaps the first token
        ([(0, 1), (3, 4)], 6, [0, 1, 1, 1, 1, 1]),  # spaces between and after
        ([(0, 0), (0, 2)], 2, [1, 1]),
    ],
)
def test_every_character_gets_a_token(offsets, length, expected):
    assert token_of_each_character(offsets, length).tolist() == expected


@pytest.mark.parametrize(
    ("text", "tokens", "expected"),
    [
        # The second ﾞ is in no token's spelling, so it goes with the next.
        ("ｶﾞｲﾄﾞを㍿に", ["ガイ", "##ド", "を", "株式", "会社", "に"], [0, 0, 0, 1, 2, 2, 4, 5]),
        ("𩸽𩸽を 焼いた", ["[UNK]", "を", "焼い", "た"], [0, 0, 1, 2, 2, 2, 3]),
        ("ＡB…だ", ["▁", "ab", ".", ".", ".", "だ"], [1, 1, 4, 5]),
        ("の鯖のの", ["の", "[UNK]", "の", "の"], [0, 1, 2, 3]),
        ("見た鯖", ["見", "た", "<0xE9>", "<0xAF>", "<0x96>"], [0, 1, 4]),
    ],
)
def test_offsets_are_recovered_through_normalisation_and_unknown_words(text, tokens, expected):
    assert token_of_each_character(recover_offsets(text, tokens, "[UNK]"), len(text)).tolist() == expected
