import gc
import weakref

from tables.sockets.consumer import TableSocket
from tests.support.waiting import wait_for


def test_a_table_that_everybody_has_left_is_freed_without_a_collection(game, monkeypatch):
    _, ada, ben = game
    parts, receive = [], TableSocket.receive

    async def noting(socket, *message):
        protocol = socket._send_now.__self__
        parts.extend(map(weakref.ref, (socket, socket.room, protocol, protocol.conn)))
        await receive(socket, *message)

    monkeypatch.setattr(TableSocket, "receive", noting)
    gc.disable()
    try:
        ada.move("bet 500")
        ben.my_turn()
        ada.move("bet 500")
        assert ada.next("refused")
        ben.move("bet 500")
        ada.my_turn()
        for player in (ada, ben):
            player.socket.close()
        assert len(parts) == 12
        wait_for(lambda: not any(part() for part in parts), "the sockets to be freed")
    finally:
        gc.enable()
