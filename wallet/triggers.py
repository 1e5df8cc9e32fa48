"""The database's own guard on the ledger, which holds against any code or SQL.

SQLite has no deferred triggers, so the order of writing does their job on both databases: lines
go in first, and their transaction's row then seals them. That row is refused unless they add up
to zero, no line may follow it, and the deferred foreign key refuses lines that were never sealed.
"""

from core.triggers import Guard, append_only

TABLES = ("wallet_account", "wallet_line", "wallet_transaction")
APPEND_ONLY = "The ledger is append-only"

GUARDS = [
    *(guard for table in TABLES for guard in append_only(table, APPEND_ONLY)),
    Guard(
        "wallet_line",
        "INSERT",
        APPEND_ONLY,
        'EXISTS (SELECT 1 FROM wallet_transaction WHERE "key" = NEW.transaction_id)',
    ),
    Guard(
        "wallet_transaction",
        "INSERT",
        "A transaction needs lines that add up to zero",
        'COALESCE((SELECT SUM(amount) FROM wallet_line WHERE transaction_id = NEW."key"), 1) <> 0',
    ),
]
