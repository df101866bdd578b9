"""What a caller is told when a call ends without an answer of ours."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest

from l10n_proto.catalog.v1.files_pb2 import UploadFileRequest, UploadFileResponse
from l10n_runtime.errors import DomainError
from l10n_runtime.rpc import errors_of, method_answering, open_channel


def statuses_of_uploads(ended_with, parts, count):
    """The server ends each call before it reads a part."""
    method = method_answering(UploadFileResponse)
    _, service, name = method.path.split("/")
    handler = grpc.stream_unary_rpc_method_handler(lambda _, context: context.abort(ended_with, ""))

    async def upload_all(address):
        statuses = set()
        async with open_channel(grpc.aio, "catalog", address, None) as channel:
            for _ in range(count):
                with pytest.raises(DomainError) as raised, errors_of(UploadFileResponse):
                    await method.bind(channel)([UploadFileRequest(chunk=b" " * 65536)] * parts, timeout=10)
                statuses.add(raised.value.status)
        return statuses

    with ThreadPoolExecutor(1) as threads:
        server = grpc.server(threads, [grpc.method_handlers_generic_handler(service, {name: handler})])
        port = server.add_insecure_port("127.0.0.1:0")
        server.start()
        try:
            return asyncio.run(upload_all(f"127.0.0.1:{port}"))
        finally:
            server.stop(0).wait()


def test_an_outage_in_the_middle_of_an_upload_can_be_retried():
    assert statuses_of_uploads(grpc.StatusCode.UNAVAILABLE, parts=64, count=200) == {503}


def test_any_other_end_is_a_failure_whose_cause_is_logged(capfd):
    assert statuses_of_uploads(grpc.StatusCode.UNIMPLEMENTED, parts=0, count=1) == {500}
    assert '"peer":"catalog","grpc_code":"UNIMPLEMENTED"' in capfd.readouterr().err
