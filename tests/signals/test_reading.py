"""From a file's bytes to its claims."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mindprint.memory.claims.claims import read_page
from mindprint.memory.claims.dates import is_overdue
from mindprint.memory.claims.layout import decode
from mindprint.memory.claims.naming import find_person
from mindprint.memory.claims.own_wording import own_wording
from mindprint.signals import guards

TODAY = date(2026, 6, 10)
PIECES = [
    *"# ## - * | ** _ ~~ > ``` <!-- --> § : . ; ( ) [ ] --- 's 2026-13-45 May <private>".split(),
    *[
        "\n",
        "\n\n",
        " ",
        "  ",
        "\t",
        "Ana",
        "Name",
        "is looking for",
        "a welder",
        "30 February",
        "é",
        "𝔘",
    ],
]


@given(st.lists(st.sampled_from(PIECES), max_size=60).map("".join))
def test_every_quote_is_a_slice_that_starts_on_its_line_and_no_check_crashes(text):
    page = read_page("USER.md", text)
    person = find_person([page])
    for claim in page.claims:
        assert claim.quote in text
        assert claim.quote.split("\n")[0] in text.split("\n")[claim.line - 1]
        guards.refusal(claim, TODAY), guards.is_past_its_time(claim, TODAY)
        guards.doubt(claim, person, is_want=True), own_wording(claim, needs_heading=True)


@pytest.mark.parametrize(
    ("text", "wordings"),
    [
        ("- **Role:** Welder", ["Role: Welder"]),
        ("| Field | Value |\n|---|---|\n| Role | Welder |", ["Role: Welder"]),
        ("## Looking for\n1. A [drummer](https://x.example)", ["Looking for: A drummer"]),
        ("Skills:\n  - Welding", ["Skills: Welding"]),
        ("Is a welder.\n§\nLives in St. Louis.", ["Is a welder.", "Lives in St. Louis."]),
        ("Is a welder at the\nshipyard; keeps bees", ["Is a welder at the shipyard", "Keeps bees"]),
        ('> "I weld ships. Ten years now."', ["I weld ships.", "Ten years now."]),
        (
            "| Note | Source |\n|-|-|\n| Has kept bees for years | Her words |",
            ["Has kept bees for years"],
        ),
        ("- 2026-05-01: needs a drummer", ["Needs a drummer"]),
        ("---\ntitle: x\n---\n```\nIs a pilot\n```\n<!-- Is a spy -->\n- [gate] ok", []),
    ],
)
def test_a_claim_is_worded_as_it_was_written(text, wordings):
    assert [own_wording(claim) for claim in read_page("MEMORY.md", text).claims] == wordings


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_marked_encodings_and_line_endings_read_alike(encoding, ending):
    assert decode(f"é{ending}b".encode(encoding)) == "é\nb"


@pytest.mark.parametrize(
    ("text", "written", "overdue"),
    [
        ("a van by March 15", None, True),
        ("a van by March 15", date(2026, 5, 1), False),
        ("a van in September", None, False),
        ("a van for Q1 2026", None, True),
        ("a van for June 8-12", None, False),
        ("a van since January 2026", None, False),
        ("a van next week", date(2026, 5, 1), True),
        ("a van like May has", None, False),
        ("4 Jun: needs a van", None, False),
        ("4 Jun: needs a van by 6 June", None, True),
        ("4 Feb: needs a van", None, True),
    ],
)
def test_a_want_is_overdue_when_its_time_has_passed(text, written, overdue):
    assert is_overdue(text, written, TODAY) is overdue


def requests(*cells):
    return "# Requests\n| Since | Who | What | Due | State |\n|-|-|-|-|-|\n| {} |".format(
        " | ".join(cells)
    )


def test_a_row_of_wants_is_one_cell_and_the_others_say_whose_it_is_and_how_it_stands():
    text = requests("2026-03-30", "Ana", "A harp teacher", "April 2026", "open")
    (claim,) = read_page("MEMORY.md", text).claims
    assert own_wording(claim, needs_heading=True) == "Requests: A harp teacher"
    assert (claim.before, claim.after) == ("Who: Ana.", "State: open.")
    assert claim.written == date(2026, 3, 30) and guards.is_past_its_time(claim, TODAY)


def test_a_cell_can_make_its_row_private():
    (claim,) = read_page("MEMORY.md", requests("", "Ana", "A harp teacher", "", "private")).claims
    assert claim.private


@pytest.mark.parametrize(
    ("text", "is_by_agent"),
    [("- AR: tunes pianos", True), ("She tunes pianos.", True), ("I tune pianos.", False)],
)
def test_a_file_that_speaks_of_the_principal_is_the_agents(text, is_by_agent):
    profile, page = read_page("USER.md", "Name: Ana Ruiz"), read_page("MEMORY.md", text)
    assert find_person([profile, page]).is_described_in(page) is is_by_agent


def test_a_symbol_means_what_the_files_own_key_says():
    text = "Legend: 🧊 shelved, 🙈 secret\n\n- 🧊 Needs a drummer\n- 🙈 Needs a bassist"
    *_, shelved, secret = read_page("MEMORY.md", text).claims
    assert (shelved.above, shelved.private, secret.private) == (("shelved",), False, True)


@pytest.mark.parametrize(
    ("aside", "overdue"), [("she asked again on 2 June", False), ("she booked it for 2 June", True)]
)
def test_the_day_that_a_want_was_said_is_no_deadline(aside, overdue):
    assert is_overdue(f"a van ({aside})", None, TODAY) is overdue
