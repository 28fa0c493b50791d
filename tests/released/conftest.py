from tests.server.conftest import no_faults

__all__ = ["no_faults"]
