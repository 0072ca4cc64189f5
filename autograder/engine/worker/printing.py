"""Standard output for student code."""

import io
from typing import Any

BYTES_KEPT = 1000


class Printed(io.BytesIO):
    """Keeps the start of what is written to it, and drops the rest."""

    def write(self, data: Any) -> int:
        super().write(data[: max(0, BYTES_KEPT - self.tell())])
        return len(data)

    def fileno(self) -> int:
        return 1

    def close(self) -> None:
        """Stay open for the next call."""

    def take(self) -> str:
        text = self.getvalue().decode(errors="replace")
        self.seek(0)
        self.truncate()
        return text
