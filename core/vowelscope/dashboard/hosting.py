"""How the dashboard is served. The command passes this to the pages through the environment."""

import ipaddress
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

LOCAL_NAMES = ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True)
class Hosting:
    study: Path | None = None
    public_demo: bool = False
    allowed_emails: frozenset[str] = frozenset()  # with any, every page needs a login

    @classmethod
    def from_environment(cls) -> Hosting:
        study, allowed = os.environ.get("VOWELSCOPE_STUDY"), os.environ.get("VOWELSCOPE_ALLOW", "")
        emails = frozenset(allowed.lower().replace(",", " ").split())
        return cls(Path(study) if study else None, os.environ.get("VOWELSCOPE_DEMO") == "1", emails)

    def admits(self, claims: Mapping[str, object]) -> bool:
        """Whether a login is of a listed address that its provider has verified."""
        verified = claims.get("email_verified") in (True, "true")
        return verified and str(claims.get("email")).lower() in self.allowed_emails

    def to_environment(self) -> dict[str, str]:
        return {
            "VOWELSCOPE_STUDY": str(self.study or ""),
            "VOWELSCOPE_DEMO": str(int(self.public_demo)),
            "VOWELSCOPE_ALLOW": ",".join(self.allowed_emails),
        }


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False
