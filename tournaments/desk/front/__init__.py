"""The front desk: registering people, cash, imports and printed sheets."""
