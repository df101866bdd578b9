"""`l10n-admin`, the operator's command."""
