"""Help that leads with the usual, and the habits of other tools."""

import pytest
from conftest import refusal, run
from shipped import commands


@pytest.mark.parametrize("command", sorted(commands()))
def test_help_leads_with_examples_and_fits_two_screens(command):
    text = run(command, "--help").stdout.decode()
    assert text.index(f"Examples:\n  lanecrypt {command}") < text.index("Usual options:")
    assert len(text.splitlines()) <= 56


@pytest.mark.parametrize(
    ("words", "pointer"),
    [
        ("enc -d", "lanecrypt decrypt FILE"),
        ("decrypt -in x", "name the input by itself"),
        ("encrypt --format gpg", "--format openpgp"),
        ("convert --new-format pgp", "--new-format openpgp"),
        ("convert -R x", "--new-recipients-file"),
    ],
)
def test_a_habit_gets_the_right_pointer(words, pointer):
    assert pointer in refusal(*words.split(), status=2)
