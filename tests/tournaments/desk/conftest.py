import pytest

from tests.support.desk import member


@pytest.fixture
def director(db, clock, client):
    """Signed in on `client`."""
    user = member("Director")
    client.force_login(user)
    return user
