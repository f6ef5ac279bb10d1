"""Agreement in the terminal."""

from typing import Any

from talkturn.cli.printing import print_table
from talkturn.report.formatting import number, printable
from talkturn.study.agreement_statistics import MIN_CONVERSATIONS, Estimate

FIGURES = {
    "agreement": "agreement",
    "cohen_kappa": "Cohen's kappa",
    "fleiss_kappa": "Fleiss' kappa",
    "macro_f1": "macro-F1",
}
SCALE_FIGURES = {
    "icc": "ICC(2,1)",
    "quadratic_weighted_kappa": "weighted kappa, quadratic",
    "linear_weighted_kappa": "linear",
    "agreement": "the same",
    "within_one_point": "within one point",
}


def _shown(estimate: Estimate) -> str:
    value, low, high = estimate["value"], estimate["low"], estimate["high"]
    return number(value, 3) + ("" if low is None else f" ({number(low, 2)} to {number(high, 2)})")


def _print_kappas(result: dict[str, Any]) -> None:
    print_table(
        ["", "turns", "conversations", *FIGURES.values()],
        (
            [role, part["turns"], part["conversations"], *(_shown(part[name]) for name in FIGURES)]
            for role, part in result["by_role"].items()
        ),
    )
    if (pairs := len(result["by_role"]["all"]["pairs"])) > 1:
        print(f"All but Fleiss' kappa are means over {pairs} pairs of raters.")
    print()


def print_agreement(result: dict[str, Any]) -> None:
    raters, against = result["raters"], result["against"]
    print(
        printable(f"Raters: {', '.join(raters)}" + (f"; each against {against}" if against else ""))
    )
    if "scales" in result:
        if "by_role" in result:
            print("If the numbers are points on a scale:")
        _print_scales(result["scales"])
    if "by_role" in result:
        if "scales" in result:
            print("\nIf the numbers are names of codes:")
        _print_codes(result)


def _print_scales(scales: dict[str, Any]) -> None:
    parts = []
    for name, scale in scales.items():
        pairs = scale["pairs"] if len(scale["pairs"]) > 1 else ()
        parts += [(name, scale), *((f"- {' and '.join(p['raters'])}", p) for p in pairs)]
    print_table(
        ["scale", "rated", *SCALE_FIGURES.values()],
        ([name, part["items"], *(_shown(part[n]) for n in SCALE_FIGURES)] for name, part in parts),
    )
    print(f"In brackets: 95% intervals, from resampling {MIN_CONVERSATIONS} conversations or more.")


def _print_codes(result: dict[str, Any]) -> None:
    raters, against, overall = result["raters"], result["against"], result["by_role"]["all"]
    print(f"Left out, for want of two codes: {result['turns_left_out']:,} turns")
    if overall["conversations"] < MIN_CONVERSATIONS:
        print(f"Intervals need {MIN_CONVERSATIONS} conversations or more.\n")
    else:
        print("In brackets: 95% intervals, from resampling conversations.\n")
    _print_kappas(result)
    if "among_the_others" in result:
        print("The others among themselves:")
        _print_kappas(result["among_the_others"])
    names = ("precision", "recall", "f1", "kappa")
    print_table(
        ["code", "support", *names],
        (
            [code, scores["support"], *(_shown(scores[name]) for name in names)]
            for code, scores in result["per_code"].items()
        ),
    )
    first, second = overall["pairs"][0]["raters"]
    sides = f"{first} in rows, {second} in columns"
    if len(raters) > 2:
        sides = f"the others in rows, {against} in columns" if against else "each pair both ways"
    print("\n" + printable(f"Confusion matrix: {sides}"))
    labels, counts = result["confusion"]["labels"], result["confusion"]["counts"]
    print_table(["", *labels], ([label, *row] for label, row in zip(labels, counts, strict=True)))
    print()
    print_table(
        ["conversation score", "conversations", "ICC(2,1)"],
        (
            [name, icc["conversations"], _shown(icc)]
            for name, icc in result["icc"].items()
            if icc["conversations"]
        ),
    )
