from l10n_identity.authentication import AuthenticationService
from l10n_identity.grants import GrantService
from l10n_identity.members import MemberService
from l10n_identity.service_accounts import ServiceAccountService
from l10n_identity.settings import IdentitySettings
from l10n_identity.tenants import TenantService
from l10n_runtime.service import Parts, Runtime, run_service


def build(runtime: Runtime) -> Parts:
    settings = IdentitySettings()
    return Parts(
        handlers=[
            AuthenticationService(runtime.keyring, settings.session_idle_time),
            GrantService(),
            MemberService(),
            ServiceAccountService(),
            TenantService(),
        ]
    )


if __name__ == "__main__":
    run_service("identity", build)
