"""Mutual TLS for gRPC. The folder's files are named as in a Kubernetes TLS secret."""

from pathlib import Path

import grpc

TLS_FILES = ("ca.crt", "tls.key", "tls.crt")


def host_name(process: str) -> str:
    """The name in its certificate, whatever address it is reached at."""
    return f"l10n-{process}"


def client_credentials(folder: Path) -> grpc.ChannelCredentials:
    return grpc.ssl_channel_credentials(*((folder / name).read_bytes() for name in TLS_FILES))


def server_credentials(folder: Path) -> grpc.ServerCredentials:
    authority, key, certificate = ((folder / name).read_bytes() for name in TLS_FILES)
    return grpc.ssl_server_credentials([(key, certificate)], authority, require_client_auth=True)
