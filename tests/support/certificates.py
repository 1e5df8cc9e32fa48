"""A certificate authority for servers on loopback."""

import trustme

# What a server may present: all but the first must be refused.
GOOD, UNKNOWN_AUTHORITY, OTHER_HOST = "good", "unknown authority", "other host"


def issue(folder, kind=GOOD):
    """The authority that a client should trust, and a server's key with its certificate."""
    trusted = trustme.CA()
    signer = trustme.CA() if kind == UNKNOWN_AUTHORITY else trusted
    certificate = signer.issue_cert("other.example" if kind == OTHER_HOST else "127.0.0.1")
    trusted.cert_pem.write_to_path(folder / "authority.pem")
    certificate.private_key_and_cert_chain_pem.write_to_path(folder / "server.pem")
    return str(folder / "authority.pem"), str(folder / "server.pem")
