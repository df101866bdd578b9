from functools import partial

from l10n_identity.authentication import AuthenticationService
from l10n_identity.grants import GrantService
from l10n_identity.members import MemberService
from l10n_identity.names import NameService
from l10n_identity.service_accounts import ServiceAccountService
from l10n_identity.sessions import SessionService, delete_expired_sessions
from l10n_identity.settings import IdentitySettings
from l10n_identity.sign_in import SignInService
from l10n_identity.tenants import TenantService
from l10n_runtime.encryption import Vault
from l10n_runtime.service import Chore, Parts, Runtime, run_service


def build(runtime: Runtime) -> Parts:
    settings = IdentitySettings()
    provider = None
    if settings.oidc_issuer:
        from l10n_identity.oidc import Provider  # Here, as its libraries take 15 MiB.

        provider = Provider(settings)
    return Parts(
        handlers=[
            AuthenticationService(runtime.keyring, settings.session_idle_time),
            GrantService(),
            MemberService(),
            NameService(),
            ServiceAccountService(),
            SessionService(provider, settings.public_url),
            SignInService(provider, Vault(runtime.keyring), settings),
            TenantService(),
        ],
        chores=[Chore(600, partial(delete_expired_sessions, runtime.database))],
    )


if __name__ == "__main__":
    run_service("identity", build)
