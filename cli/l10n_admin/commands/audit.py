import json

import typer

from l10n_admin.connection import Operator
from l10n_proto.audit.v1 import log_pb2 as pb
from l10n_runtime.ids import NIL_ID

app = typer.Typer(help="Administer the audit log.", no_args_is_help=True)


@app.command()
def keys() -> None:
    """Print the public keys that sign checkpoints, as JSON for `l10n audit verify --key`."""
    # The keys are the same for every tenant.
    client = Operator.from_environment().client(NIL_ID)
    found = client.ask(pb.ListSigningKeysRequest(), pb.ListSigningKeysResponse).keys
    print(json.dumps({"keys": [{"key_id": key.key_id, "public_key": key.public_key} for key in found]}))
