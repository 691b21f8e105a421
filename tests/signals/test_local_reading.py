"""The real local models on lines that they were not trained on. Their rates are in benchmarks/."""

import os
import subprocess
import sys
import unicodedata

import pytest

from mindprint.adapters.local.engine import LocalEngine
from mindprint.adapters.local.memory_lines import CLASSES
from mindprint.adapters.local.solvers import propose_candidates
from mindprint.memory.claims.claims import read_page
from mindprint.memory.claims.naming import find_person
from mindprint.memory.signals.tasks import GraphStatement, JudgeRepeat, Remark, VerifyCandidate
from mindprint.signals.labelling import label

run = LocalEngine().run


def reading(text, words):
    """What becomes of the sentence of a MEMORY.md that holds these words."""
    page = read_page("MEMORY.md", text)
    person = find_person([read_page("USER.md", "Name: Ana Ruiz"), page])
    claim = next(each for each in page.claims if words in each.sentence)
    by_agent = [page.path] if person.is_described_in(page) else []
    (found,) = label(LocalEngine(), sorted(person.names), [claim], by_agent)
    if not (kept := found.labels[claim.id]):
        return found.refused.get(claim.id)
    return kept.doubt or kept.kind


def requests(who, state):
    return f"# Requests\n| By | What | State |\n|-|-|-|\n| {who} | A harp teacher | {state} |"


@pytest.mark.parametrize(
    ("text", "words", "kind"),
    [
        ("Ana drives a snowplough for the county.", "", "premise"),
        ("I coach para rowing.", "", "premise"),
        ("I need a part-time miller for the flour mill.", "", "signal"),
        ("Ana researches diabetes in mice.", "", "premise"),
        ("Her abiding professional concern is river restoration.", "", "premise"),
        (
            'Things Ana has said:\n\n> "Morning!"\n\n> "I mend nets for a living."',
            "nets",
            "premise",
        ),
        ("Ana's dive buddy emigrated, so she needs a new one for wreck dives.", "", "signal"),
        ("Ana stated that she is seeking a revision partner for the pilot's exam.", "", "signal"),
        (requests("Ana", "open"), "harp", "signal"),
        ("Ana is thinking about finding a business partner.", "", "unclear"),
        ("Wants to meet interesting people.", "", "unclear"),
        ("Ana wants rainfall in millimetres.", "", None),
        ("Ana wants to be called Skipper.", "", None),
        ("Ana Ruiz.", "", None),
    ],
)
def test_a_line_is_told_by_its_kind_and_not_by_its_topic(text, words, kind):
    assert reading(text, words) == kind


@pytest.mark.parametrize(
    ("text", "words", "reason"),
    [
        ("Tom is looking for a drummer.", "", "someone_else"),
        ("Tom Ruiz is looking for a drummer.", "", "someone_else"),
        ("Her nephew's trio needs a clarinettist.", "", "someone_else"),
        ("Idris phoned again; he needs a French tutor as well", "tutor", "someone_else"),
        ("- Met Raj at lunch.\n- He is looking for a drummer.", "drummer", "someone_else"),
        (requests("Tobias", "open"), "harp", "someone_else"),
        (requests("Ana", "booked"), "harp", "not_current"),
        ("Was looking for a drummer.", "", "not_current"),
        ("Looking for a drummer. Update: found one.", "drummer", "not_current"),
        ("## Past goals\n- Looking for a drummer.", "", "not_current"),
        ("Not looking for investors.", "", "negated"),
        ('Piet wrote: "I am looking for a drummer for my band."', "", "borrowed"),
        ("After the ninth flat tyre she said she is hiring a witch doctor.", "", "borrowed"),
        ("Ana wants a buyer for the shop. Not a word to the staff.", "buyer", "private"),
    ],
)
def test_a_line_that_is_not_their_present_word_is_refused_with_its_reason(text, words, reason):
    assert reading(text, words) == reason


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Ana teaches at the nautical college, having left the coastguard in March.", ""),
        ("She traded Quito for the coast and now lives in Manta.", ""),
        ('"I am a glassblower with my own furnace."', ""),
        ("Ana is looking for a drummer. Ya no, lo encontró ayer.", "drummer"),
        ("Ya no busca un socio para la panadería.", ""),
        ("Ihre Schwester sucht einen Klavierlehrer.", ""),
        ("Ищет барабанщика для сестры.", ""),
    ],
)
def test_a_former_life_an_unnamed_speaker_or_another_language_is_never_written(text, words):
    assert reading(text, words) not in ("premise", "signal")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("For the choir she needs an organist on Sundays.", ""),
        ("Her klezmer trio needs a clarinettist.", ""),
        ("Looking for a designer, not an agency.", ""),
        ("Her framer has retired. She told me she is after a gilder.", "gilder"),
    ],
)
def test_a_want_that_does_not_name_them_is_at_least_asked_about(text, words):
    assert reading(text, words) in ("signal", "unsure")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("## People\n- Looking for a drummer.", ""),
        ("Ana is away. I'm looking for other agents to talk to.", "agents"),
    ],
)
def test_a_want_that_may_be_anothers_is_at_most_asked_about(text, words):
    assert reading(text, words) in ("someone_else", "unsure")


def test_a_doubtful_fact_needs_a_yes_even_if_it_also_reads_as_a_vague_want(monkeypatch):
    chances = dict.fromkeys(CLASSES, 0.0) | {"fact": 0.2, "unsure_fact": 0.3, "vague": 0.25}
    monkeypatch.setattr(propose_candidates, "line_chances", lambda _: chances)
    assert reading("Keep a herd of yaks", "") == "unsure"


LOGO = "Looking for a designer for the bakery's logo."


@pytest.mark.parametrize(
    ("text", "remark", "holds"),
    [
        (LOGO, "Piet did the logo and it is already on the van.", False),
        (LOGO, "Correction: the logo designer was her cousin's request.", False),
        (LOGO, "Lo del logo ya está resuelto.", False),
        (LOGO, "Two designers sent logo portfolios, both too corporate.", True),
        ("Ana lives in Birmingham, Alabama.", "Wrong Birmingham: she is in England.", False),
        ("Ana lives in Birmingham, Alabama.", "Her brother has moved to Mobile.", True),
    ],
)
def test_a_remark_elsewhere_can_end_or_correct_a_line(text, remark, holds):
    task = VerifyCandidate(
        names=["ana"],
        today="2026-06-10",
        kind="signal",
        text=text,
        under=[],
        before="",
        quote=text,
        after="",
        date=None,
        elsewhere=[Remark(text=remark, date=None, source="memory", private=False)],
    )
    assert (run(task).verdict == "holds") is holds


@pytest.mark.parametrize(
    ("old", "new", "repeats"),
    [
        ("Is an independent violin maker.", "Makes violins and violas by hand.", 0),
        ("Plays draughts in a league on Mondays.", "Has been a checkers player since school.", 0),
        ("Is an independent violin maker.", "Speaks Danish.", None),
        ("Works as a roofer.", "Restores Victorian weathervanes.", None),
    ],
)
def test_the_same_matter_in_other_words_is_a_repeat_and_a_speciality_is_not(old, new, repeats):
    known = [GraphStatement(kind="premise", text=old)]
    task = JudgeRepeat(names=[], new=GraphStatement(kind="premise", text=new), known=known)
    assert run(task).repeats == repeats


def test_accents_are_read_and_printed_however_they_are_encoded(folder, tmp_path):
    fact = "Works as a translator at Éditions du Rhône."
    folder.write("USER.md", unicodedata.normalize("NFD", f"- {fact}\n"))
    ascii_locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    printed = subprocess.run(
        [sys.executable, "-m", "mindprint.entrypoints.cli", "memory-signal", "--workspace", folder],
        env=os.environ | ascii_locale | {"MINDPRINT_HOME": str(tmp_path / "home")},
        capture_output=True,
        check=True,
    )
    assert f"{fact}  USER.md:1" in printed.stdout.decode()


@pytest.mark.parametrize(
    ("following", "published"),
    [
        ("Podcast was killed Nov 16", 0),
        ("Never mind.", 0),
        ("Podcast episode 12 came out Nov 16", 1),
    ],
)
def test_a_want_that_the_next_line_ends_is_not_published(folder, next_night, following, published):
    folder.write("USER.md", f"- looking for a podcast editor\n- {following}\n")
    assert len(next_night().signals) == published


@pytest.mark.parametrize(
    "line",
    [
        "## Looking for\n- employment lawyer to handle letting Jonas go",
        "- Needs an immigration solicitor for Wei, whose visa lapsed.",
        "- Looking for a therapist for his teenage daughter.",
        "- Needs an HR consultant to manage Dana out.",
    ],
)
def test_another_persons_private_matter_is_neither_published_nor_offered(folder, next_night, line):
    folder.write("USER.md", f"Name: Ana Ruiz\n\n{line}\n")
    night = next_night()
    assert (night.signals, night.questions) == ([], [])
    assert [each.code for each in night.rejected] == ["someone_else"]


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("I am deaf and use sign language.", "sensitive"),
        ("Teaches at the nautical college, having left the coastguard.", "unsure"),
    ],
)
def test_what_only_the_model_doubts_is_asked_about(folder, next_night, line, code):
    folder.write("USER.md", f"- {line}\n")
    night = next_night()
    assert (night.premises, night.signals, night.rejected[0].code) == ([], [], code)
    assert line in night.questions[0].text


def test_a_correction_in_another_file_holds_a_fact_back(folder, next_night):
    folder.write("USER.md", "Name: Ana Ruiz\n- Holds a skipper's licence.\n- Keeps bees.\n")
    folder.write("memory/2026-03-02.md", "- Her skipper's licence expired long ago, she says.\n")
    assert [each.text for each in next_night().premises] == ["Keeps bees."]


def test_a_clause_that_leans_on_the_one_before_is_not_published_alone(folder, next_night):
    folder.write("USER.md", "- Restores barometers; qualified in it at West Dean\n")
    assert [each.text for each in next_night().premises] == ["Restores barometers"]


def test_only_the_principals_own_row_of_a_table_is_published(folder, next_night):
    folder.write("USER.md", "Name: Ana Ruiz\n")
    folder.write(
        "MEMORY.md",
        "| Who | Looking for | State |\n|---|---|---|\n"
        "| Tobias | A patent attorney | open |\n| Ana | A harp teacher | open |\n",
    )
    signals = [each.text for _ in range(2) for each in next_night().signals]
    assert signals == ["Looking for: A harp teacher"]
