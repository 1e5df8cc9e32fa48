"""Each seat's and each move's chance, from one viewer's view. `analysis.api` is the way in."""
