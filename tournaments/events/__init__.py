"""An event's settings: checking and changing them, what they come to, and who may see them."""
