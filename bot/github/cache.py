"""A bounded cache that threads share."""

import threading
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from cachetools import TTLCache

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


class LockedTTLCache(Generic[Key, Value]):
    """A cache with a size, a lifetime and a lock. Keep in it only what a request can fetch again."""

    def __init__(self, size: int, seconds: float) -> None:
        self._values: TTLCache[Key, Value] = TTLCache(size, seconds)
        self._lock = threading.Lock()

    def get(self, key: Key) -> Value | None:
        with self._lock:
            return self._values.get(key)

    def put(self, key: Key, value: Value) -> Value:
        with self._lock:
            self._values[key] = value
        return value

    def forget(self, key: Key) -> None:
        with self._lock:
            self._values.pop(key, None)

    def get_or_load(self, key: Key, load: Callable[[], Value]) -> Value:
        """The remembered value, or else `load`'s. It runs unlocked, so that a slow request holds up no one else."""
        value = self.get(key)
        if value is None:
            return self.put(key, load())
        return value
