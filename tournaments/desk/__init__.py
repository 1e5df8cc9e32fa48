"""The staff's pages for running an event, inside Django admin, and the services behind them."""
