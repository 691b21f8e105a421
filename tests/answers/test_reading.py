"""How the local engine reads a statement and a question."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mindprint.adapters.local.answering.leanings import leanings
from mindprint.adapters.local.answering.questions import alternatives, is_foreign, proposition
from mindprint.answers.statements import asserted


@pytest.mark.parametrize(
    ("statement", "towards", "against"),
    [
        ("I prefer tea over coffee.", ["tea"], ["coffee"]),
        ("I hate opera but I love jazz.", ["jazz"], ["opera"]),
        ("I don’t really enjoy opera because tickets are dear.", [], ["opera"]),
        ("I find opera tedious.", [], ["opera"]),
        ("Opera is not for me.", [], ["Opera"]),
        ("I have a nut allergy.", [], ["nut"]),
        ("I never skip breakfast.", ["breakfast"], []),
        ("I don't mind rain.", ["rain"], []),
        ("I avoid hotels that don't allow dogs.", ["allow dogs"], ["hotels"]),
        ("I used to love opera.", [], []),
        ("Rent the van instead of buying one.", ["Rent the van"], ["buying one"]),
    ],
)
def test_a_statement_splits_into_what_it_is_for_and_against(statement, towards, against):
    found = leanings(statement)

    assert (list(found.towards), list(found.against)) == (towards, against)


@pytest.mark.parametrize(
    ("question", "sides"),
    [
        ("Should we lease it or buy it?", ["lease it", "buy it"]),
        ("It is late. Should we wait?", ["wait", "do not wait"]),
        ("Can you suggest a book or a film?", []),
        ("What should we do?", []),
    ],
)
def test_a_question_may_hold_its_own_options(question, sides):
    assert alternatives(question) == sides


_WORDS = st.sampled_from('I not never like over but or should we it ? . , " “ ” > \n 茶'.split(" "))


@given(st.text(min_size=1) | st.lists(_WORDS, min_size=1).map(" ".join))
def test_any_text_can_be_read_and_no_part_is_invented(text):
    found = leanings(text)
    for reader in (proposition, alternatives, is_foreign, asserted):
        reader(text)

    flat = " ".join(text.replace("’", "'").split())
    assert all(part in flat for part in (*found.towards, *found.against))


@pytest.mark.parametrize(
    ("text", "foreign"),
    [
        ("Does Ana eat meat? Yes No", False),
        ("Café latte", False),
        ("Ich mag das nicht.", True),
        ("这个好吗", True),
    ],
)
def test_a_text_is_foreign_only_on_evidence(text, foreign):
    assert is_foreign(text) is foreign
