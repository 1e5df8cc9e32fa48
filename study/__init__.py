"""What the site does with `analysis`: the queue that runs it, and the pages that show it."""
