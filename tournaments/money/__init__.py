"""An event's money: payments, add-ons, prizes, payouts and cash."""
