"""A stand-in for GitHub: one stateful HTTP server on loopback, which the real PyGithub talks to."""

from tests.support.standin.deliveries import Delivery
from tests.support.standin.github import StandIn

__all__ = ["Delivery", "StandIn"]
