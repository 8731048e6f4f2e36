import pytest

from e2e.conftest import ketch, nginx, no_local_searxng, serve, site  # noqa: F401
from places import MACHINE, unpack


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """This machine's tarball, unpacked."""
    return unpack(MACHINE, tmp_path_factory.mktemp("release"))
