"""The four systems of Gaur et al. 2021, to compare with. They may join unrelated answers."""

from collections import Counter
from collections.abc import Container, Mapping
from itertools import islice, pairwise

import networkx
import numpy as np
from ortools.linear_solver import pywraplp
from spacy.strings import hash_string
from spacy.tokens import Doc

from corpus.papers.summary_measures import is_content, words_of
from talkturn.dialogue import normalize, read
from talkturn.features.ngrams import KeyRows
from talkturn.summary.trigrams import linguistic_quality
from talkturn.summary.wordgraph import slice_numbers, textrank

ASKED, SAID = "<asked>", "<said>"
WORDING = {ASKED: "participant was asked", SAID: "the participant said"}
PATHS, SHORTEST_PATH = 50, 8

Words = list[str]


def paper_statements(doc: Doc, turns: Container[int]) -> list[Words]:
    """A statement for each question with its answer, and for each other sentence."""
    found = read(doc).utterances

    def words(indexes: list[int]) -> Words:
        text = " ".join(found.texts[index] for index in indexes if found.turns[index] in turns)
        return words_of(text)

    statements, paired = {}, set()
    for exchange in read(doc).exchanges:
        paired.update(exchange.questions + exchange.answer)
        if (asked := words(exchange.questions)) and (said := words(exchange.answer)):
            statements[exchange.questions[0]] = [ASKED, *asked, SAID, *said]
    for index in set(range(len(found))) - paired:
        if not found.is_filler[index] and (said := words([index])):
            statements[index] = [SAID, *said]
    return [statements[index] for index in sorted(statements)]


def written(statement: Words) -> str:
    return " ".join(WORDING.get(word, word) for word in statement) + "."


def semantic_scores(doc: Doc) -> dict[str, float]:
    return dict(zip((token.lower_ for token in doc), doc._.word_semantic_scores, strict=True))


def path_quality(path: Words, scores: Mapping[str, float]) -> float:
    keys = np.array([hash_string(normalize(word)) for word in path], dtype=np.uint64)
    words = KeyRows(keys, np.zeros(len(path), dtype=int), 1)
    return float(linguistic_quality(words, np.array([scores.get(word, 0) for word in path]))[0])


def sumbasic(statements: list[Words], words: int) -> list[Words]:
    """Nenkova and Vanderwende 2005: take the likeliest statement, and square its words' chances."""
    contents = [
        [w for w in statement if is_content(w) and w not in WORDING] for statement in statements
    ]
    counts = Counter(word for content in contents for word in content)
    chances = {word: count / counts.total() for word, count in counts.items()}
    left = {index for index, content in enumerate(contents) if content}
    chosen = []
    while left:
        best = max(
            sorted(left),
            key=lambda i: sum(map(chances.__getitem__, contents[i])) / len(contents[i]),
        )
        left.remove(best)
        if (length := len(written(statements[best]).split())) <= words:
            words -= length
            chosen.append(best)
            chances.update({word: chances[word] ** 2 for word in contents[best]})
    return [statements[index] for index in sorted(chosen)]


def graph_paths(statements: list[Words]) -> list[tuple[Words, float]]:
    """Filippova's (2010) shortest paths through one slice, each with its informativeness.

    Statements share the vertex of a content word, and that of a stop word after the same word.
    """
    numbers: dict[tuple[str, str, int], int] = {("", "start", 0): 0, ("", "end", 0): 1}
    walks = []
    for statement in statements:
        seen: Counter[tuple[str, str]] = Counter()
        walk = []
        for before, word in pairwise(["", *statement]):
            name = word, "" if is_content(word) else before
            seen[name] += 1
            walk.append(numbers.setdefault((*name, seen[name]), len(numbers)))
        walks.append([0, *walk, 1])
    edges = [edge for walk in walks for edge in pairwise(walk)]
    visits = Counter(vertex for walk in walks for vertex in walk)
    graph = networkx.DiGraph()
    for (source, target), count in Counter(edges).items():
        both = visits[source], visits[target]
        graph.add_edge(source, target, weight=sum(both) / (count * both[0] * both[1]))
    sources, targets = np.array(edges).T
    importance = textrank(sources, targets, len(numbers))
    paths = list(islice(networkx.shortest_simple_paths(graph, 0, 1, "weight"), PATHS))
    paths = [path for path in paths if len(path) - 3 >= SHORTEST_PATH] or paths
    words = [word for word, _, _ in numbers]
    return [([words[v] for v in path[1:-1]], importance[path[1:-1]].sum()) for path in paths]


def sliced_paths(statements: list[Words]) -> list[list[tuple[Words, float]]]:
    numbers = slice_numbers(len(statements))
    return [
        graph_paths([statements[index] for index in np.flatnonzero(numbers == number)])
        for number in np.unique(numbers)
    ]


def best_paths(
    slices: list[list[tuple[Words, float]]], semantic_scores: Mapping[str, float], words: int
) -> list[Words]:
    """The paper's ILP: at most one path from each slice, for the greatest sum of I * Q / |W|."""
    solver = pywraplp.Solver.CreateSolver("SCIP")
    taken, length = [], solver.Constraint(0, words)
    for paths in slices:
        one = solver.Constraint(0, 1)
        for path, informativeness in paths:
            variable = solver.BoolVar("")
            quality = path_quality([w for w in path if w not in WORDING], semantic_scores)
            solver.Objective().SetCoefficient(variable, informativeness * quality / len(path))
            one.SetCoefficient(variable, 1)
            length.SetCoefficient(variable, len(written(path).split()))
            taken.append((path, variable))
    solver.Objective().SetMaximization()
    solver.Solve()
    return [path for path, variable in taken if variable.solution_value() > 0.5]


def paper_summaries(
    statements: list[Words], semantic_scores: Mapping[str, float], words: int
) -> dict[str, list[Words]]:
    slices = sliced_paths(statements)
    extract = sumbasic(statements, max(words, sum(map(len, statements)) // 2))
    return {
        "SumBasic": sumbasic(statements, words),
        "ILP without knowledge": best_paths(slices, {}, words),
        "ILP over SumBasic": best_paths(sliced_paths(extract), {}, words),
        "KiAS as published": best_paths(slices, semantic_scores, words),
    }
