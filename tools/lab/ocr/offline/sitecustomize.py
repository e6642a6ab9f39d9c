"""Ends a Python process before it looks up or connects to any host. Python imports it from PYTHONPATH."""

import os
import sys


def refuse_network(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname"):
        print(f"The lab is offline, and this run asked for the network: {event}", file=sys.stderr, flush=True)
        # PaddleX would catch an exception, and try the next host.
        os._exit(int(os.environ["LAB_NETWORK_STATUS"]))


sys.addaudithook(refuse_network)
