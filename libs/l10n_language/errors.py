class LanguageError(Exception):
    """Input that the language core refuses. Services answer it with 422 and this code."""

    def __init__(self, code: str, detail: str) -> None:
        super().__init__(f"{code}: {detail}")
        self.code, self.detail = code, detail
