import random
import socket
from collections.abc import Container

HOST = "127.0.0.1"


def is_free(port: int) -> bool:
    try:
        socket.create_server((HOST, port)).close()
    except OSError:
        return False
    return True


def free_ports(count: int, reserved: Container[int] = ()) -> list[int]:
    """From below the range that outgoing connections draw on, so that none takes a port while its service restarts."""
    candidates = (port for port in random.sample(range(20_000, 32_000), 1000) if port not in reserved and is_free(port))
    return [next(candidates) for _ in range(count)]
