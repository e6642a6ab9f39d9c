"""A repository's files as Git's objects."""

from dataclasses import dataclass
from hashlib import sha1


class Link(str):
    """As a file's content, it makes a symbolic link to this path."""


@dataclass
class Item:
    sha: str
    mode: str
    content: bytes | None = None


def objects(files):
    """Every file and folder by its path. The root's is empty."""
    items, folders = {}, {}
    for path, text in sorted(files.items()):
        content = text.encode() if isinstance(text, str) else text
        items[path] = Item(sha1(content).hexdigest(), "120000" if isinstance(text, Link) else "100644", content)
        for depth in range(path.count("/") + 1):
            folders.setdefault("/".join(path.split("/")[:depth]), sha1()).update(f"{path} {items[path].sha}".encode())
    return items | {path: Item(digest.hexdigest(), "040000") for path, digest in folders.items()}


def commit_of(files):
    return sha1(objects(files)[""].sha.encode()).hexdigest()


def listing(files, sha, recursive):
    """A tree's entries as REST has them, or None if there is no such tree."""
    items = objects(files)
    folder = next((path for path, item in items.items() if sha in (item.sha, path or "HEAD")), None)
    if folder is None:
        return None
    prefix = f"{folder}/".lstrip("/")
    inside = {path.removeprefix(prefix): item for path, item in items.items() if path and path.startswith(prefix)}
    return [
        {"path": path, "mode": item.mode, "sha": item.sha}
        | ({"type": "tree"} if item.content is None else {"type": "blob", "size": len(item.content)})
        for path, item in sorted(inside.items())
        if recursive or "/" not in path
    ]
