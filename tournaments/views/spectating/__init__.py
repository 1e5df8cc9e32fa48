"""The public's pages for an event: its bracket, standings, draws and proofs."""
