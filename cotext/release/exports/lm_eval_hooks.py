"""What the tasks of cotext call in lm-evaluation-harness. It is copied beside them."""

import json
from pathlib import Path
from typing import Any


def load(file: str, **_: Any) -> Any:
    """From this folder, wherever it has been moved."""
    from datasets import Dataset, DatasetDict

    with Path(__file__).with_name(file).open(encoding="utf-8") as lines:
        return DatasetDict(test=Dataset.from_list([json.loads(line) for line in lines]))


def contrastive_credit(doc: dict[str, Any], results: list[tuple[float, bool]]) -> dict[str, float]:
    """A candidate that is listed twice counts once, and those that tie share the point."""
    best = max(log_prob for log_prob, _ in results)
    scored = zip(doc["candidates"], results, strict=True)
    winners = {candidate for candidate, (log_prob, _) in scored if log_prob == best}
    return {"acc": (doc["candidates"][doc["correct"]] in winners) / len(winners)}
