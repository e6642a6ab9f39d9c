"""Which addresses are fetched, and how."""

import io
import itertools
import socket
import time

import pytest

from bot.attachments.errors import InputError
from bot.attachments.fetch import MAX_REDIRECTS, Attachments
from bot.attachments.ocr.pictures import MAX_BYTES

ID = "0bec7adc-0000-4000-8000-c9a3186649b4"


def download(attachments, address, token=None):
    file = io.BytesIO()
    attachments.download(address, file, token, max_bytes=MAX_BYTES)
    return file.getvalue()


# These three only judge an address: nothing is fetched.
@pytest.mark.parametrize(
    ("address", "allowed"),
    [
        (f"https://github.com/user-attachments/assets/{ID}", True),
        (f"https://GitHub.com:443/user-attachments/assets/{ID}", True),
        (f"https://github.com/PaddlePaddle/Paddle/assets/123/{ID}", True),
        (f"https://user-images.githubusercontent.com/123/456-{ID}.png", True),
        (f"https://private-user-images.githubusercontent.com/123/456-{ID}.png?jwt=abc", True),
        (f"https://github-production-user-asset-6210df.s3.amazonaws.com/1/{ID}.png?X-Amz-Expires=300", True),
        ("https://github.com/user-attachments/files/123/train.log", True),
        ("https://github.com/PaddlePaddle/Paddle/files/123/%E6%97%A5%E5%BF%97.log", True),
        ("https://objects.githubusercontent.com/github-production-repository-file-5c1aeb/1/2?X-Amz-Expires=300", True),
        ("https://objects.githubusercontent.com/github-production-release-asset-2e65be/1/2", False),
        ("https://github.com/user-attachments/files/123/..%2F..%2Fsettings", False),
        ("https://github.com/example/project/raw/main/files/123/train.log", False),
        (f"http://github.com/user-attachments/assets/{ID}", False),
        (f"https://github.com:8443/user-attachments/assets/{ID}", False),
        (f"https://github.com.example.org/user-attachments/assets/{ID}", False),
        (f"https://github.com@example.org/user-attachments/assets/{ID}", False),
        (f"https://name:word@github.com/user-attachments/assets/{ID}", False),
        ("https://github.com/user-attachments/assets/../../settings", False),
        ("https://github.com/user-attachments/assets/..%2F..%2Fsettings", False),
        ("https://github.com/example/project/raw/main/shot.png", False),
        ("https://raw.githubusercontent.com/example/project/main/shot.png", False),
        ("https://camo.githubusercontent.com/abc", False),
        ("https://github-production-user-asset-000000.s3.amazonaws.com/1/shot.png", False),
        ("shot.png", False),
        ("C:\\Users\\user\\shot.png", False),
        ("https://[broken", False),
        ("https://github.com:port/", False),
        ("", False),
    ],
)
def test_addresses_on_github_com(address, allowed):
    assert Attachments("https://api.github.com").allows(address) is allowed


@pytest.mark.parametrize(
    ("address", "allowed"),
    [
        (f"https://git.example.org/user-attachments/assets/{ID}", True),
        (f"https://git.example.org/storage/user/5/files/{ID}", True),
        (f"https://media.git.example.org/user/5/files/{ID}", True),
        ("https://git.example.org/user-attachments/files/5/train.log", True),
        ("https://objects.githubusercontent.com/github-production-repository-file-5c1aeb/1/2", False),
        ("https://git.example.org/api/v3/user", False),
        (f"https://github.com/user-attachments/assets/{ID}", False),
    ],
)
def test_addresses_on_enterprise_server(address, allowed):
    assert Attachments("https://git.example.org/api/v3").allows(address) is allowed


@pytest.mark.parametrize(
    ("address", "allowed"),
    [
        (f"https://acme.ghe.com/user-attachments/assets/{ID}", True),
        ("https://acme.ghe.com/user-attachments/files/5/train.log", True),
        (f"https://objects-origin.acme.ghe.com/github-production-user-asset-6210df/1/2-{ID}.png?signed", True),
        ("https://acme.ghe.com/settings", False),
        ("https://api.acme.ghe.com/user-attachments/files/5/train.log", False),
        ("https://other.ghe.com/user-attachments/files/5/train.log", False),
        ("https://objects-origin.other.ghe.com/a", False),
    ],
)
def test_addresses_on_ghe_com(address, allowed):
    assert Attachments("https://api.acme.ghe.com").allows(address) is allowed


@pytest.mark.parametrize(("token", "header"), [(None, None), ("secret", "token secret")])
def test_follows_a_redirect_and_keeps_its_signature_as_written(host, token, header):
    host.attach(b"picture", path="/storage/user/1/files/a")
    target = "/storage/user/1/files/a?Credential=key%2F2026%2Fs3&type=image%2Fpng"
    assert download(Attachments(host.url), host.redirect(target), token) == b"picture"
    assert host.requests[-1] == (target, header)


def test_the_token_does_not_follow_a_redirect_to_the_store_or_back(host, other_host):
    attachments = Attachments(host.url)
    attachments.stores = {("http", "127.0.0.1", other_host.server_port)}
    address = host.redirect(other_host.redirect(host.attach(b"picture")))
    assert download(attachments, address, "secret") == b"picture"
    assert [header for _, header in host.requests + other_host.requests] == ["token secret", None, None]


def test_another_host_is_never_asked(host, other_host):
    elsewhere = other_host.attach(b"picture")
    for address in (elsewhere, host.redirect(elsewhere), host.redirect(host.redirect(elsewhere + "?key=signed"))):
        with pytest.raises(InputError, match=r"assets/0 is not a GitHub attachment"):
            download(Attachments(host.url), address, "secret")
    assert other_host.requests == []


def test_a_redirect_to_another_page_of_github_is_refused(host):
    with pytest.raises(InputError, match="/login is not a GitHub attachment"):
        download(Attachments(host.url), host.redirect("/login"), "secret")
    assert len(host.requests) == 1


def test_a_loop_of_redirects_ends(host):
    with pytest.raises(InputError, match="redirected too often"):
        download(Attachments(host.url), host.redirect("/user-attachments/assets/0"))
    assert len(host.requests) == MAX_REDIRECTS + 1


def test_credentials_in_netrc_are_not_sent(host, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("default login name password word\n")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    download(Attachments(host.url), host.attach(b"picture"))
    assert host.requests[0][1] is None


@pytest.mark.parametrize(
    ("response", "problem"),
    [
        ({"status": 404}, "status 404"),
        ({"status": 302}, "status 302"),
        ({"status": 302, "headers": {"Location": "http://[broken"}}, "failed"),
        ({"body": [None], "headers": {"Content-Length": MAX_BYTES + 1}}, "larger than 10 MB"),
        ({"body": [bytes(MAX_BYTES), b"x", None]}, "larger than 10 MB"),
        ({"body": [b"half"], "headers": {"Content-Length": 8}}, "failed"),
    ],
    ids=["missing", "no target", "broken target", "declared too large", "endless", "cut short"],
)
def test_bad_responses(host, response, problem):
    with pytest.raises(InputError, match=problem):
        download(Attachments(host.url), host.attach(**response))


def test_a_stalled_download_is_given_up(host):
    with pytest.raises(InputError, match=r"took more than 0\.2 s"):
        download(Attachments(host.url, seconds=0.2), host.attach([b"start", None]))


def test_a_download_that_trickles_is_given_up(host):
    drops = (time.sleep(0.02) or b"x" for _ in itertools.count())
    with pytest.raises(InputError, match=r"took more than 0\.2 s"):
        download(Attachments(host.url, seconds=0.2), host.attach(drops))


def test_a_proxy_is_used(host, other_host, monkeypatch):
    address = host.attach(b"direct")
    other_host.attach(b"by proxy", path=address)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("http_proxy", other_host.url)
    assert download(Attachments(host.url), address) == b"by proxy"


def test_a_refused_connection():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unheard.getsockname()[1]}"
        with pytest.raises(InputError, match="download failed"):
            download(Attachments(url), f"{url}/user-attachments/assets/0")
