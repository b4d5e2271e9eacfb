"""Prints a page as Markdown, and asks you to step in if a login or a captcha is in the way.

Usage: python3 examples/client.py URL

It needs only the standard library: MCP on stdio is one JSON-RPC message to a line.
"""

import itertools
import json
import re
import subprocess
import sys
from pathlib import Path

PILLION = Path(__file__).resolve().parent.parent / "dist" / "pillion.js"


class Failure(Exception):
    pass


class Client:
    def __init__(self, server):
        self.server = server
        self.ids = itertools.count(1)
        about = {"name": "example", "version": "1"}
        self.request("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": about})
        self.send(method="notifications/initialized")

    def call(self, name, **arguments):
        result = self.request("tools/call", {"name": name, "arguments": arguments})
        text = result["content"][0]["text"]
        if result.get("isError"):
            raise Failure(text)
        return text

    def request(self, method, params):
        number = next(self.ids)
        self.send(id=number, method=method, params=params)
        for message in map(json.loads, self.server.stdout):
            if "method" in message or message.get("id") != number:
                continue
            if "error" in message:
                raise Failure(message["error"]["message"])
            return message["result"]
        raise Failure("Pillion ended before it answered")

    def send(self, **message):
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self.server.stdin, flush=True)


def read_page(client, url):
    lane = client.call("openLane", label="Python example")
    try:
        blocked = re.search(r"^blocked (.*)", client.call("navigate", lane=lane, url=url), re.MULTILINE)
        if blocked and json.loads(blocked[1])["kind"] != "denied":
            hand_over(client, lane)
        return client.call("read", lane=lane)
    finally:
        # A lane outlives its client.
        client.call("destroyLane", lane=lane)


def hand_over(client, lane):
    def show(seconds):
        reason = "Please get me past this page"
        return json.loads(client.call("showBrowser", lane=lane, reason=reason, until="unblocked", waitSeconds=seconds))

    handoff = show(0)
    print("Your turn:", handoff.get("url", "see the window that has opened"), file=sys.stderr)
    while handoff["state"] != "rehidden":
        handoff = show(50)
    if handoff["outcome"] not in ("unblocked", "done"):
        raise Failure(f"The handoff ended: {handoff['outcome']}")


def main():
    if len(sys.argv) != 2:
        print("usage: python3 examples/client.py URL", file=sys.stderr)
        sys.exit(2)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(["node", str(PILLION), "serve"], **pipes) as server:
        try:
            print(read_page(Client(server), sys.argv[1]))
        except Failure as failure:
            sys.exit(str(failure))


if __name__ == "__main__":
    main()
