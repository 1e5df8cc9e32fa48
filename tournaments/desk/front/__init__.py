"""The front desk's pages: players, cash, imports and printed sheets."""
