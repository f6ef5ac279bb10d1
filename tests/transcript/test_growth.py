"""Work and memory grow in line with the input, whatever its shape.

Work is counted as lines of Python run, and as characters that the tokenizer's patterns search.
"""

import random
import sys
import tracemalloc

import pytest

import talkturn

PIECES = [
    *("I take ", "sertraline ", "50 mg ", "twice a day ", "and ", "not ", "no ", "but ", "or "),
    *("chest pain", "I want to die", "I can't sleep", "my mother had ", "allergic to ", "um "),
    *("Do you drink? ", "Yes. ", "Sorry? ", "I will order a blood test ", ", ", ". ", "? ", " "),
    *("(", "[", "[laughs] ", "<", '"', ":", "-", "10:30 ", "\n", "\nDoctor: ", "\nPatient: "),
    *("Patient: ", "\nPatient ", "\nSpeaker {n}: ", "word{n} ", "{n} ", ">> ", "\n[0:05] "),
]
SHAPES = [
    "sertraline 50 mg ",
    "I take sertraline 50 mg twice a day, ",
    "I take sertraline 50 mg and ",
    "(",
    "[laughs] ",
    "\nSpeaker {n}: I feel tired.",
    "\nDoctor: Any chest pain, fever or cough?\nPatient: No.",
    "\nDoctor: Do you want to die?",
    "\nPatient: Mm-hm.",
    "no fever and ",
    "i feel hopeless i want to stop drinking ",
    *("".join(random.Random(seed).choices(PIECES, k=1 + seed % 5)) for seed in range(14)),
]
CHARACTERS, FACTOR = 2500, 4
# Linear growth gives FACTOR at most, and quadratic growth its square.
MOST = 1.3 * FACTOR


def text_of(shape, characters):
    repeats = (shape.format(n=n) for n in range(characters // len(shape)))
    return "Doctor: What do you take?\nPatient: " + "".join(repeats)


def lines_run(function, *arguments):
    lines = 0

    def count(frame, event, argument):
        nonlocal lines
        lines += 1
        return count

    before = sys.gettrace()
    sys.settrace(count)
    try:
        function(*arguments)
    finally:
        sys.settrace(before)
    return lines


def peak_bytes(function, *arguments):
    tracemalloc.start()
    try:
        function(*arguments)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.fixture(scope="module")
def nlp():
    return talkturn.load("sm")


@pytest.mark.parametrize("shape", SHAPES)
def test_the_whole_pipeline(nlp, shape):
    small, large = text_of(shape, CHARACTERS), text_of(shape, FACTOR * CHARACTERS)
    nlp(large)  # Caches and lazy imports are not the work to be counted.
    assert lines_run(nlp, large) < MOST * lines_run(nlp, small)
    assert peak_bytes(nlp, large) < MOST * peak_bytes(nlp, small) + 1e6


def test_the_counts_see_quadratic_growth():
    def pairs(size):
        return [(a, b) for a in range(size) for b in range(size)]

    for measure in (lines_run, peak_bytes):
        assert measure(pairs, FACTOR * 50) > MOST * measure(pairs, 50)


def test_the_tokenizer_searches_a_run_of_punctuation_in_pieces():
    def searched(size):
        tokenizer, lengths = talkturn.blank().tokenizer, []
        search = tokenizer.suffix_search
        tokenizer.suffix_search = lambda chunk: lengths.append(len(chunk)) or search(chunk)
        lengths.clear()
        tokenizer("".join(random.Random(0).choices("([{", k=size)))
        return sum(lengths)

    assert searched(FACTOR * 500) < MOST * searched(500)
