import json
from datetime import UTC
from typing import Annotated
from uuid import UUID

import typer

from l10n_admin.commands.tenant import AsJson
from l10n_admin.connection import Operator
from l10n_proto.identity.v1 import sessions_pb2 as pb


def sign_in_link(
    tenant: UUID,
    email: str,
    admin: Annotated[bool, typer.Option("--admin", help="Add the member if need be, and grant org_admin.")] = False,
    minutes: Annotated[int, typer.Option(min=1, max=7 * 24 * 60, help="How long the link works.")] = 60,
    as_json: AsJson = False,
) -> None:
    """Print a link that signs a member in once, for use while no OpenID Connect provider is configured."""
    request = pb.CreateSignInLinkRequest(email=email, make_admin=admin, valid_minutes=minutes)
    link = Operator.from_environment().client(str(tenant)).ask(request, pb.CreateSignInLinkResponse)
    if as_json:
        expires_at = link.expires_at.ToDatetime(UTC).isoformat()
        print(json.dumps({"url": link.url, "member_id": link.member_id, "expires_at": expires_at}))
    else:
        print(link.url)
