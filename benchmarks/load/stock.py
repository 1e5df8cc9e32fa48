"""What `core.realtime.protocol` buys. Run as a module, this is the site on uvicorn's own."""

from typing import Any

import uvicorn

from benchmarks.load import scenes
from config import cli, server


async def protocol(tables: int, seconds: float) -> scenes.Figures:
    """The embedded site at saturation, with our protocol and without."""
    ours = await scenes.saturation("embedded", tables, seconds)
    stock = await scenes.saturation("stock", tables, seconds)
    figures = {
        f"{side}_{name}": run.get(name)
        for name in ("moves_per_second", "web_cpu_us_per_move")
        for side, run in (("ours", ours), ("stock", stock))
    }
    return figures | {"ratio": round(ours["moves_per_second"] / stock["moves_per_second"], 2)}


if __name__ == "__main__":
    configure = server.configure

    def configure_stock(*args: Any, **kwargs: Any) -> uvicorn.Config:
        config = configure(*args, **kwargs)
        config.ws = "websockets-sansio"
        return config

    server.configure = configure_stock
    cli.main()
