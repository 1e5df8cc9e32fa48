"""From a field and a director's choices to rounds and tables. Plain functions, no database."""
