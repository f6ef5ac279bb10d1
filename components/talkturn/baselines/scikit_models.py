"""scikit-learn's estimators by name, and saving them without pickle."""

from collections.abc import Callable
from functools import partial
from typing import Any
from zipfile import ZIP_DEFLATED

from sklearn.calibration import CalibratedClassifierCV
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import RepeatedKFold
from sklearn.naive_bayes import BernoulliNB, MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier

from talkturn.baselines.class_topics import ClassTopics
from talkturn.errors import TalkturnError, import_extra

# CART with C4.5's criterion and J48's least leaf. Pruning is by cost, which J48's is not.
_tree = partial(
    DecisionTreeClassifier, criterion="entropy", min_samples_leaf=2, ccp_alpha=0.002, random_state=0
)
MODELS: dict[str, Callable[..., Any]] = {
    "majority": DummyClassifier,
    "logistic": partial(LogisticRegression, max_iter=300),
    "linear_svm": partial(LinearSVC, random_state=0),
    # With Platt's probabilities, which an HMM needs. These folds allow labels seen only once.
    "platt_svm": lambda **settings: CalibratedClassifierCV(
        MODELS["linear_svm"](**settings), cv=RepeatedKFold(n_splits=3, n_repeats=1, random_state=0)
    ),
    "svm": SVC,
    "binomial_bayes": BernoulliNB,
    "multinomial_bayes": MultinomialNB,
    "tree": _tree,
    "adaboost": partial(AdaBoostClassifier, _tree(), n_estimators=10, random_state=0),
    "forest": partial(RandomForestClassifier, n_estimators=300, random_state=0),
    "disclda": lambda **settings: make_pipeline(ClassTopics(**settings), MODELS["logistic"]()),
}
# What a saved estimator may hold besides the types that skops itself trusts.
TRUSTED = [
    "scipy.sparse._csr.csr_matrix",
    "sklearn.calibration._CalibratedClassifier",
    "sklearn.calibration._SigmoidCalibration",
    "sklearn.model_selection._split.KFold",
    "sklearn.model_selection._split.RepeatedKFold",
    "sklearn.tree._tree.Tree",
    "talkturn.baselines.class_topics.ClassTopics",
]


def build(model: str, settings: dict[str, Any]) -> Any:
    if model not in MODELS:
        raise TalkturnError(f"There is no model '{model}'. Choose from {', '.join(MODELS)}.")
    try:
        return MODELS[model](**settings)
    except TypeError as error:
        raise TalkturnError(f"The settings do not suit '{model}': {error}") from None


def to_bytes(estimator: Any) -> bytes:
    return import_extra("skops.io", extra="papers").dumps(estimator, compression=ZIP_DEFLATED)


def from_bytes(data: bytes) -> Any:
    return import_extra("skops.io", extra="papers").loads(data, trusted=TRUSTED)
