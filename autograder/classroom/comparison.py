"""Find a student's earlier score. A resubmission has a new name, so it goes by who they are."""

from dataclasses import dataclass, field

from autograder.classroom.export import Entry, Student


def keys_of(student: Student) -> list[tuple[str, str]]:
    """What identifies them, the surest first. Two students may share a name."""
    keys = [("email", student.email.casefold()), ("sid", student.sid)]
    sure = [key for key in keys if key[1]]
    return sure if sure or not student.name else [("name", student.name)]


@dataclass
class Earlier:
    entries: dict[str, Entry]  # by submission
    title: str
    by_student: bool = True  # an export's scores belong to these very submissions
    _index: dict[tuple[str, str], list[str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name, entry in self.entries.items():
            for key in (key for student in entry.students for key in keys_of(student)):
                self._index.setdefault(key, []).append(name)

    def submissions_of(self, student: Student, submission: str) -> list[str]:
        same = [submission] if submission in self.entries else []
        if not self.by_student:
            return same
        found = next((self._index[key] for key in keys_of(student) if key in self._index), [])
        if found:
            return same if submission in found else found
        is_anonymous = not keys_of(student) or not any(map(keys_of, self.entries.get(submission, Entry()).students))
        return same if is_anonymous else []
