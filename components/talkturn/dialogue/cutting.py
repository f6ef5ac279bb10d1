"""Where sentences, utterances and clauses begin, and which ones ask."""

import numpy as np

from talkturn.dialogue.arrays import following, owners, previous
from talkturn.dialogue.punctuation import Punctuator, bundled_punctuator
from talkturn.dialogue.segments import Segments, any_in, only_fillers
from talkturn.dialogue.words import Words

# A sentence is not cut into utterances with fewer words than this.
SHORTEST_THOUGHT = 4
LONGEST_SENTENCE, ENDLESS = 50, 200
# Above these, the punctuator's logits cut a sentence, and make a question of it.
CUT_LOGIT, ASK_LOGIT = -0.5, -0.3
# What opening as a question adds.
OPENING_LOGIT = 1.0


def _imperatives(words: Words) -> np.ndarray:
    """ "Do your exercises" and "Had it for years" open as questions do."""
    is_verb = words.equal("do") | words.equal("have") | words.equal("had")
    return is_verb & ~words.are("personal", "any", at=1)


def _first_words(words: Words, firsts: np.ndarray) -> np.ndarray:
    """The first word of each segment after "okay, so, um", or else its first."""
    found = np.minimum.reduceat(np.where(words.is_said, np.arange(len(words)), len(words)), firsts)
    return np.where(found < len(words), found, firsts)


def _before_leads(words: Words, cuts: np.ndarray) -> np.ndarray:
    """Cuts moved back to before the "and, um, so" that leads up to them."""
    follows_lead = words.are("lead", at=-1) | words.shift(words.is_noise, -1)
    follows_lead |= words.are("pause", at=-1) & words.are("lead", at=-2)
    start = np.maximum.accumulate(np.where(follows_lead, 0, np.arange(len(words))))[cuts]
    return start + (words.are("pause")[start] & (start < cuts))


def _run_on(words: Words, starts: np.ndarray) -> np.ndarray:
    """The words of turns that have no full stop, and of long sentences that have no comma."""
    sentence = np.cumsum(starts) - 1
    no_commas = np.bincount(sentence, words.equal(",")) == 0
    is_long = (np.bincount(sentence) > LONGEST_SENTENCE) & no_commas
    return (np.bincount(words.turns, words.are("stop")) == 0)[words.turns] | is_long[sentence]


def _tags(words: Words) -> np.ndarray:
    """The "are you" that closes a turn."""
    closes = np.append(words.opens_turn[2:], [True, False])[-len(words) :]
    return (
        closes
        & words.are("auxiliary")
        & words.among(("you",), at=1)
        & ~words.are("pronoun", "wh", at=-1)
        & ~words.opens_turn
    )


def _bounded(words: Words, starts: np.ndarray) -> np.ndarray:
    """With a cut now and then where nothing else gave one, so that work stays linear."""
    firsts = np.flatnonzero(starts)
    ends = following(firsts, len(words))
    endless = np.flatnonzero(ends - firsts > ENDLESS)
    cuts = [np.arange(firsts[at], ends[at], ENDLESS) for at in endless.tolist()]
    return np.unique(np.concatenate([firsts, *cuts])) if cuts else firsts


def cut_sentences(
    words: Words, given: np.ndarray | None = None, punctuator: Punctuator | None = None
) -> Segments:
    """`given` marks the words at which another component has begun a sentence."""
    if not len(words):
        return Segments(words, words.tokens, words.opens_turn)
    attached = words.are("closer") & (words.starts == words.shift(words.ends, -1))
    stop = words.are("stop") & ~words.are("title", at=-1)
    after_stop = words.shift(stop, -1) | words.shift(stop, -2) & words.shift(attached, -1)
    starts = after_stop & ~words.are("stop", "pause") & ~attached
    starts |= words.opens_turn | after_stop & words.equal("-")
    run_on = _run_on(words, starts)
    if run_on.any():
        opens, asking = (punctuator or bundled_punctuator()).logits(words, run_on).T
        follows_word = (
            words.shift(np.cumsum(words.is_word), -1)
            > (np.cumsum(words.is_word) - words.is_word)[words.turn_starts[words.turns]]
        )
        is_glued = words.starts == words.shift(words.ends, -1)
        may_open = words.is_word & follows_word & ~is_glued & ~words.are("title", at=-1)
        starts |= run_on & may_open & ~_tags(words) & (opens > CUT_LOGIT)
    firsts = _bounded(words, starts if given is None else given | words.opens_turn)
    opening = _first_words(words, firsts)
    asks = (words.opens_question & ~_imperatives(words) | words.are("any"))[opening]
    if run_on.any():
        mean = np.add.reduceat(asking, firsts) / np.add.reduceat(words.is_word + 1e-6, firsts)
        is_clause = (words.are("wh") & words.are("pronoun", at=1))[opening]  # "When I bend".
        asks = np.where(
            run_on[firsts], mean + OPENING_LOGIT * (asks - 2 * is_clause) > ASK_LOGIT, asks
        )
        asks |= any_in(_tags(words) & run_on, firsts)
    return Segments(words, firsts, asks | any_in(words.are("question_mark"), firsts))


def cut_utterances(words: Words, sentences: Segments) -> Segments:
    """One complete thought each, as in MISC 2.5."""
    if not len(words):
        return sentences
    firsts, asks = _part_thoughts(words, sentences.firsts, np.array(sentences.is_question))
    lasts = following(firsts, len(words)) - 1
    opens_turn = words.opens_turn[firsts]
    minor = only_fillers(words, firsts, "yes_or_no")
    size = np.add.reduceat(words.is_word.astype(int), firsts)
    opening = _first_words(words, firsts)
    # As in "What else? What else would you like?".
    is_restated = words.are("wh")[opening] & asks & following(asks)
    is_restated &= words.norm_keys[opening] == following(words.norm_keys[opening])
    is_restated &= (size < SHORTEST_THOUGHT - 1) & ~following(opens_turn, True)
    false_start = words.are("trailing_off")[lasts] & (size < SHORTEST_THOUGHT) | is_restated
    # In "No. Is it my lungs?", the first sentence is an answer and no lead.
    answers = opens_turn & previous(asks & ~minor) & any_in(words.are("yes_or_no"), firsts)
    leads = (minor | false_start) & ~(answers & following(asks))
    order = np.arange(len(firsts))
    turn_ends = np.searchsorted(words.turns[firsts], words.turns[firsts], side="right")
    thought_follows = np.minimum.accumulate(np.where(leads, len(order), order)[::-1])[::-1]
    is_dependent = words.are("dependent")
    continues = (is_dependent[firsts] | is_dependent[opening] & ~asks) & (asks == previous(asks))
    joins = previous(leads) | (thought_follows >= turn_ends) | continues
    kept = np.flatnonzero(opens_turn | ~joins)
    # "Okay?" after advice does not make a question of it.
    asks = any_in(asks & ~minor, kept) | any_in(asks, kept) & ~any_in(~minor, kept)
    return Segments(words, firsts[kept], asks)


def _part_thoughts(
    words: Words, firsts: np.ndarray, asks: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Part a statement from the question that follows it, and "I want to" from "but I can't"."""
    owner = owners(firsts, len(words))
    opening = _first_words(words, firsts)
    states = ~(words.opens_question | words.are("any", "wh", "subordinator", "preface"))[opening]
    of_self = any_in(words.are("first_person"), firsts) & ~asks
    of_self &= ~any_in(words.are("second_person") & ~words.is_noise, firsts)
    questions = np.flatnonzero(words.opens_question & (asks & states)[owner])
    contrasts = np.flatnonzero(words.equal("but") & of_self[owner])
    if not len(questions) + len(contrasts):
        return firsts, asks
    questions = _before_leads(words, questions)
    questions = questions[words.are("pause", at=-1)[questions]]
    said, ends = np.append(0, np.cumsum(words.is_said)), following(firsts, len(words))
    found = dict(zip(firsts.tolist(), asks.tolist(), strict=True))
    last = -1
    for cut in sorted([*questions.tolist(), *contrasts.tolist()]):
        sentence = owner[cut]
        start = max(last, firsts[sentence])
        is_long = min(said[cut] - said[start], said[ends[sentence]] - said[cut] + 1)
        if is_long >= SHORTEST_THOUGHT and not (asks[sentence] and last > firsts[sentence]):
            found[start], found[cut], last = False, bool(asks[sentence]), cut
    cuts = sorted(found)
    return np.array(cuts), np.array([found[cut] for cut in cuts])


def cut_clauses(words: Words, sentences: Segments, utterances: Segments) -> Segments:
    """A clause starts at "but", "because" or "if", and wherever a new subject has its verb."""
    if not len(words):
        return sentences
    is_object = words.equal("you") | words.equal("it") | words.equal("there")
    subject = words.are("pronoun") & ~words.is_noise & (~is_object | words.are("verb", at=1))
    subject |= words.equal("that") & words.are("auxiliary", at=1) & words.are("pause", at=-1)
    after_break = words.are("pause", "joiner", at=-1)
    owned = words.are("first_person", "second_person") | words.equal("the")
    subject |= owned & after_break & (words.are("verb", at=2) | words.are("verb", at=3))
    opens = subject & (after_break | ~words.are("governs", at=-1))
    opens |= words.are("contrast") | words.equal(";") | words.equal("because")
    opens |= words.are("subordinator") & ~words.are("governs", at=-1)
    opens |= (
        words.are("subordinator") | words.equal("as") & words.are("pronoun", at=1)
    ) & after_break
    opens |= (
        (words.equal("just") | words.equal("only"))
        & words.are("pause", at=-1)
        & ~(words.shift(words.is_noise, -1))
    )
    opens |= words.equal("apart") | words.equal("other") & words.shift(words.equal("than"), 1)
    starts = np.zeros(len(words), dtype=bool)
    starts[_before_leads(words, np.flatnonzero(opens))] = True
    starts[sentences.firsts] = starts[utterances.firsts] = True
    firsts = np.flatnonzero(starts)
    sentence = owners(sentences.firsts, len(words))[firsts]
    # Advice that ends in ", okay?" is still asserted.
    tags = words.equal("?") & words.are("assent", at=-1) & words.are("pause", at=-2)
    tagged = any_in(tags, sentences.firsts)
    tagged &= ~(words.opens_question | words.are("any"))[_first_words(words, sentences.firsts)]
    asks = (np.array(sentences.is_question) & ~tagged)[sentence]
    asks &= np.array(utterances.is_question)[owners(utterances.firsts, len(words))[firsts]]
    return Segments(words, firsts, asks)
