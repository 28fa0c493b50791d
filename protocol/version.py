"""The version of the product, and of the wire protocol that it speaks."""

__version__ = "0.2.0"
PROTOCOL_VERSION = 1
