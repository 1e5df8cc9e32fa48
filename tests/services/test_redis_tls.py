"""Each of the site's three Redis clients, against a server that speaks only TLS."""

import asyncio
import runpy
import socket

import pytest
from celery import Celery
from channels_redis.utils import create_pool, decode_hosts
from django.conf import settings
from kombu.exceptions import OperationalError
from redis import Redis, RedisError
from redis.asyncio import Redis as AsyncRedis

from config import local_services
from tests.support import certificates

pytestmark = pytest.mark.services


class TlsRedis(local_services.Redis):
    def __init__(self, folder, certificate):
        super().__init__(folder)
        self.url = self.url.replace("redis:", "rediss:")
        self.command += ["--port", "0", "--tls-port", str(self.port), "--tls-auth-clients", "no"]
        self.command += ["--tls-cert-file", certificate, "--tls-key-file", certificate]

    def answers(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


def broker(made):
    app = Celery(set_as_current=False, fixups=[])
    app.config_from_object(made, namespace="CELERY")
    with app.connection_for_write() as connection:
        connection.default_channel.client.ping()


def cache(made):
    with Redis.from_url(made["CACHES"]["default"]["LOCATION"]) as client:
        client.ping()


def layer(made):
    async def ping():
        (host,) = decode_hosts(made["CHANNEL_LAYERS"]["default"]["CONFIG"]["hosts"])
        async with AsyncRedis.from_pool(create_pool(host)) as client:
            await client.ping()

    asyncio.run(ping())


@pytest.mark.parametrize(
    ("kind", "query", "connects"),
    [
        (certificates.GOOD, "", True),
        (certificates.UNKNOWN_AUTHORITY, "", False),
        (certificates.OTHER_HOST, "", False),
        (certificates.GOOD, "?ssl_ca_certs={authority}", True),
        (certificates.OTHER_HOST, "?ssl_ca_certs={authority}", False),
        (certificates.UNKNOWN_AUTHORITY, "?ssl_cert_reqs=none", True),
    ],
)
def test_every_client_checks_the_certificate(tmp_path, monkeypatch, kind, query, connects):
    authority, certificate = certificates.issue(tmp_path, kind)
    if not query:
        monkeypatch.setenv("SSL_CERT_FILE", authority)
    try:
        server = TlsRedis(tmp_path, certificate)
    except local_services.MissingProgramError as error:
        pytest.skip(str(error))
    monkeypatch.setenv("REDIS_URL", server.url + query.format(authority=authority))
    made = runpy.run_path(settings.BASE_DIR / "config/settings/services.py")
    with server:
        for client in (broker, cache, layer):
            if connects:
                client(made)
            else:
                with pytest.raises((RedisError, OperationalError), match="certificate verify"):
                    client(made)
