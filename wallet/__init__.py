"""The double-entry ledger, and the ways money gets in and out."""
