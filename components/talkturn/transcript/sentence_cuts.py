"""Where sentences begin and which ones ask, in writing and in unpunctuated speech."""

import numpy as np
from spacy.strings import hash_string

_FILLERS = (
    "okay ok alright yeah yep um uh umm uhm er erm mm hmm mhm hm hmmm huh oh ah right sure "
    "great good perfect so and well now , - -- — . ... … !"
)
_CLASSES = {
    "stop": ". ? ! ... … .. .... ?! !? ?? !!",
    "mark": "? ?! !? ??",
    "closer": "” ’ ) ]",
    "filler": _FILLERS,
    "lead": f"{_FILLERS} but or then also",
    "fresh": "okay ok alright",
    "joiner": "and but so",
    "pronoun": "i you we he she they it my that there then",
    "auxiliary": "do does did is are was were have has had can could would will should",
    "subject": "you your it that there they he she i we this these those the any anyone anything",
    "asks_you": "do did are were have can could would",
    "you": "you",
    "wh": "what how when where why which who whereabouts",
    "after_wh": "about long much many often 's ’s kind sort else far come happened brings time",
    "any": "any anything anyone anybody anywhere",
    "request": "tell describe",
    "governs": "i we you to na 'll ’ll will 'd n't not know sure see me is of about on remember",
    "complement": "'m ’m am 's ’s is be been feel feeling doing are was 're not that it sleeping",
    "reply": "no nope yes not never",
}
_BITS = {name: 1 << position for position, name in enumerate(_CLASSES)}
# Unpunctuated speech is not cut into statements shorter than this.
SHORTEST_STATEMENT = 6
# "What kind of work do you do" is one question.
LONGEST_WH_PHRASE = 6


def _class_table() -> tuple[np.ndarray, np.ndarray]:
    bits: dict[int, int] = {}
    for name, words in _CLASSES.items():
        for key in map(hash_string, words.split()):
            bits[key] = bits.get(key, 0) | _BITS[name]
    keys = sorted(bits)
    return np.array(keys, dtype=np.uint64), np.array([bits[key] for key in keys])


_KEYS, _KEY_BITS = _class_table()


class Words:
    """The words of all turns in a row: `keys` are lower-case hashes, and `turns` is sorted."""

    def __init__(self, keys: np.ndarray, turns: np.ndarray) -> None:
        self.turns = turns
        changes = turns[1:] != turns[:-1]
        self.opens_turn = np.concatenate([[True], changes])
        found = np.searchsorted(_KEYS, keys) % len(_KEYS)
        bits = np.where(_KEYS[found] == keys, _KEY_BITS[found], 0)
        self._bits = {
            -1: np.concatenate([[0], bits[:-1] * ~changes]),
            0: bits,
            1: np.concatenate([bits[1:] * ~changes, [0]]),
        }
        self.unpunctuated = np.bincount(turns, self.are("stop"))[turns] == 0

    def are(self, *classes: str, at: int = 0) -> np.ndarray:
        """Whether each word, or its neighbour `at` -1 or 1 in the turn, is of these classes."""
        return self._bits[at] & sum(_BITS[name] for name in classes) != 0

    def question_openings(self) -> np.ndarray:
        """The words that would open a question, if they stood first."""
        return (
            self.are("auxiliary") & self.are("subject", at=1)
            | self.are("wh") & ~self.are("pronoun", at=1)
            | self.are("any", "request")
        )

    def sentence_starts(self) -> np.ndarray:
        after_stop = self.are("stop", at=-1)
        after_stop[1:] |= after_stop[:-1] & self.are("closer", at=-1)[1:]
        starts = self.opens_turn | after_stop & ~self.are("stop", "closer")
        if self.unpunctuated.any():
            self._cut_speech(starts)
        return np.flatnonzero(starts)

    def _cut_speech(self, starts: np.ndarray) -> None:
        positions = np.arange(len(starts))
        after_lead = self.are("lead", at=-1)
        asks_anywhere = ~self.are("governs", at=-1) & (
            self.are("asks_you") & self.are("you", at=1)
            | self.are("wh") & self.are("after_wh", "auxiliary", at=1)
        )
        last_wh = np.maximum.accumulate(np.where(self.are("wh"), positions, -1))
        wh_before = np.append(-1, last_wh[:-1])
        in_wh_phrase = (wh_before >= 0) & (positions - wh_before <= LONGEST_WH_PHRASE)
        in_wh_phrase &= self.turns[wh_before] == self.turns
        asks = self.question_openings() & after_lead | asks_anywhere & ~in_wh_phrase
        states = self.are("joiner") & self.are("pronoun", at=1)
        states |= self.are("fresh") & ~self.are("complement", "pronoun", at=-1)
        # A cut goes before the run of words like "okay and so" that leads up to it.
        stays = self.are("fresh", at=-1) & ~np.roll(self.opens_turn | after_lead | states, 1)
        run_start = np.maximum.accumulate(np.where(after_lead & ~stays, 0, positions))
        starts[run_start[asks & self.unpunctuated]] = True
        firm = np.append(np.flatnonzero(starts), len(starts))
        cuts = run_start[states & self.unpunctuated]
        after = np.searchsorted(firm, cuts, side="right")
        last = 0
        for cut, left, right in np.column_stack([cuts, firm[after - 1], firm[after]]).tolist():
            if cut - max(left, last) >= SHORTEST_STATEMENT and right - cut >= 3:
                starts[last := cut] = True

    def questions(self, starts: np.ndarray) -> np.ndarray:
        """Whether each sentence asks."""
        positions = np.arange(len(self.turns))
        ends = np.append(starts[1:], len(positions))
        first_word = np.minimum.reduceat(
            np.where(self.are("lead"), len(positions), positions), starts
        )
        has_word = first_word < ends
        first_word = np.where(has_word, first_word, starts)
        asks = np.logical_or.reduceat(self.are("mark"), starts)
        asks |= has_word & self.question_openings()[first_word]
        # "sleeping all right" is known for a question only by its reply.
        is_reply = self.opens_turn[starts] & self.are("reply")[first_word]
        asks[:-1] |= is_reply[1:] & (has_word & ~is_reply & self.unpunctuated[starts])[:-1]
        return asks
