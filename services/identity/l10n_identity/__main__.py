from l10n_identity.authentication import AuthenticationService
from l10n_identity.tenants import TenantService
from l10n_runtime.service import Parts, Runtime, run_service


def build(runtime: Runtime) -> Parts:
    return Parts(handlers=[AuthenticationService(runtime.keyring), TenantService()])


if __name__ == "__main__":
    run_service("identity", build)
