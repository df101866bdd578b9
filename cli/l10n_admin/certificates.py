"""A private authority, and the certificates with which the processes know each other."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from l10n_runtime.keyring import write_secret
from l10n_runtime.tls import host_name

RENEW_WITHIN = timedelta(days=90)
_AUTHORITY_LIFE, _LIFE = timedelta(days=20 * 365), timedelta(days=2 * 365)
_AUTHORITY = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "L10n services")])
_PEM = serialization.Encoding.PEM


def time_left(folder: Path) -> timedelta:
    return x509.load_pem_x509_certificate((folder / "tls.crt").read_bytes()).not_valid_after_utc - datetime.now(UTC)


def ensure_certificate(root: Path, process: str) -> bool:
    """Fills `root/<process>`, unless the certificate there has long to go. Returns whether it did."""
    folder, authority = root / process, root / "authority"
    if not (authority / "tls.crt").exists():
        key = ec.generate_private_key(ec.SECP256R1())
        draft = _draft(_AUTHORITY, key, _AUTHORITY_LIFE).add_extension(x509.BasicConstraints(True, 0), critical=True)
        _write(authority, key, draft.sign(key, hashes.SHA256()))
    authority_pem = (authority / "tls.crt").read_bytes()
    is_ours = (folder / "ca.crt").exists() and (folder / "ca.crt").read_bytes() == authority_pem
    if is_ours and time_left(folder) > RENEW_WITHIN:
        return False

    signer = serialization.load_pem_private_key((authority / "tls.key").read_bytes(), None)
    assert isinstance(signer, ec.EllipticCurvePrivateKey)
    key, name = ec.generate_private_key(ec.SECP256R1()), host_name(process)
    uses = [ExtendedKeyUsageOID.SERVER_AUTH, ExtendedKeyUsageOID.CLIENT_AUTH]
    draft = (
        _draft(x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, name)]), key, _LIFE)
        .add_extension(x509.BasicConstraints(False, None), critical=True)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName(name)]), critical=False)
        .add_extension(x509.ExtendedKeyUsage(uses), critical=False)
    )
    _write(folder, key, draft.sign(signer, hashes.SHA256()))
    write_secret(folder / "ca.crt", authority_pem)
    return True


def _draft(subject: x509.Name, key: ec.EllipticCurvePrivateKey, life: timedelta) -> x509.CertificateBuilder:
    now = datetime.now(UTC)
    return x509.CertificateBuilder(
        _AUTHORITY, subject, key.public_key(), x509.random_serial_number(), now - timedelta(hours=1), now + life
    )


def _write(folder: Path, key: ec.EllipticCurvePrivateKey, certificate: x509.Certificate) -> None:
    private = key.private_bytes(_PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    write_secret(folder / "tls.key", private)
    write_secret(folder / "tls.crt", certificate.public_bytes(_PEM))
