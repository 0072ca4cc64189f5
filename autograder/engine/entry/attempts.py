"""The limit on graded attempts in 24 hours. Time is the submissions' own, never the clock's."""

from datetime import datetime, timedelta
from typing import Any

from autograder.cases.suite import Suite
from autograder.engine.reports.report import Report, Verdict

KEPT_SCORE = "The score of your last graded attempt"
DAY = timedelta(hours=24)


def refusal(suite: Suite, metadata: dict[str, Any]) -> Report | None:
    """If this attempt is one too many, a report that keeps the last score."""
    limit, now = suite.attempts_per_day, _time(metadata["created_at"])
    attempts = [attempt for attempt in metadata.get("previous_submissions") or [] if not _was_a_fault(attempt)]
    graded: list[tuple[datetime, float]] = []
    for time, score in sorted((_time(each["submission_time"]), float(each.get("score") or 0)) for each in attempts):
        # Refused attempts are listed too. Counting them would lock out a student who keeps trying.
        if time < now and len([earlier for earlier, _ in graded if time - earlier < DAY]) != limit:
            graded.append((time, score))
    recent = [time for time, _ in graded if now - time < DAY]
    if limit is None or len(recent) < limit:
        return None
    next_chance = (recent[-limit] + DAY + timedelta(minutes=1)).astimezone(now.tzinfo)
    note = (
        f"This submission was not graded: you have used your {limit} graded attempt{'s' * (limit > 1)} for 24 hours. "
        f"Your last score stands. Submit again from {next_chance:%Y-%m-%d %H:%M} (UTC{next_chance:%z}); the "
        "self-check in your kit has no limit."
    )
    shown = {check.visibility for part in suite.parts for check in part.checks}
    shown |= {question.visibility for question in suite.questions}
    # The total must stay as hidden as the most hidden check in it.
    visibility = next(each for each in ("hidden", "after_published", "after_due_date", "visible") if each in shown)
    kept = Verdict(KEPT_SCORE, graded[-1][1], visibility, passed=True, summary=note)
    return Report(suite.name, [note], [kept])


def _was_a_fault(attempt: dict[str, Any]) -> bool:
    extra_data = (attempt.get("results") or {}).get("extra_data") or {}
    return bool(attempt.get("autograder_error") or extra_data.get("grader_fault"))


def _time(text: str) -> datetime:
    return datetime.fromisoformat(text.replace("Z", "+00:00"))
