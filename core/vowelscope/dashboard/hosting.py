"""How the dashboard is served. The command passes this to the pages through the environment."""

import ipaddress
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

LOCAL_NAMES = ("localhost", "127.0.0.1", "::1")
_YES = (True, "true", "1")


@dataclass(frozen=True)
class Hosting:
    study: Path | None = None
    public_demo: bool = False
    allowed_emails: frozenset[str] = frozenset()  # with any, every page needs a login

    @classmethod
    def from_environment(cls) -> Hosting:
        study = os.environ.get("VOWELSCOPE_STUDY")
        allowed = os.environ.get("VOWELSCOPE_ALLOW", "")
        emails = frozenset(allowed.lower().replace(",", " ").split())
        return cls(Path(study) if study else None, os.environ.get("VOWELSCOPE_DEMO") == "1", emails)

    def admits(self, claims: Mapping[str, object]) -> bool:
        """Whether a login is of a listed address that its provider has verified."""
        return any(str(address).lower() in self.allowed_emails for address in _verified_addresses(claims))

    def to_environment(self) -> dict[str, str]:
        return {
            "VOWELSCOPE_STUDY": str(self.study or ""),
            "VOWELSCOPE_DEMO": str(int(self.public_demo)),
            "VOWELSCOPE_ALLOW": ",".join(self.allowed_emails),
        }


def _verified_addresses(claims: Mapping[str, object]) -> list[object]:
    from_entra = "tid" in claims and "email_verified" not in claims
    if not from_entra:
        return [claims.get("email")] if claims.get("email_verified") in _YES else []
    # Microsoft Entra verifies the name that people sign in with. Their `email` is set by their own organisation, which
    # for a guest is another one, so it counts only for members, or where `xms_edov` vouches for its domain.
    is_member = claims.get("idp") in (None, claims.get("iss"))
    vouched_for = claims.get("xms_edov", is_member) in _YES
    return [claims.get("preferred_username"), *([claims.get("email")] if vouched_for else [])]


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False
