"""The typed Python client."""

from blobfish.sdk.client import Blobfish
from blobfish.sdk.errors import ApiError, BlobfishError, CredentialsError, NoCredential, NotReady, Unreachable

__all__ = ["ApiError", "Blobfish", "BlobfishError", "CredentialsError", "NoCredential", "NotReady", "Unreachable"]
