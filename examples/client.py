"""Asks for an approval with nothing but the standard library.

    SWARMDECK_URL=http://127.0.0.1:4747 SWARMDECK_TOKEN=swd_... python3 client.py

The standard library cannot check the receipt's Ed25519 signature, so this client takes the
server's word. Use HTTPS for a server on another machine.
"""

import http.client
import json
import os
import sys
import time
import urllib.error
import urllib.request
import uuid

URL = os.environ["SWARMDECK_URL"].rstrip("/")
HEADERS = {
    "Authorization": f"Bearer {os.environ['SWARMDECK_TOKEN']}",
    "Content-Type": "application/json",
}


def call(path: str, body: dict | None = None) -> dict:
    """Every call here is safe to repeat, so it waits through a restart of the server."""
    data = None if body is None else json.dumps(body).encode()
    request = urllib.request.Request(f"{URL}/v1/{path}", data, HEADERS)

    for _ in range(60):
        try:
            with urllib.request.urlopen(request, timeout=40) as response:
                return json.load(response)
        except urllib.error.HTTPError as error:
            if error.code < 500:
                sys.exit(f"Refused: {error.read().decode()}")
        except (OSError, http.client.HTTPException):
            pass
        time.sleep(1)

    sys.exit(f"Cannot reach {URL}")


def prune() -> None:
    print("Pruned the sessions")  # The real work goes here.


def main() -> None:
    request_id, attempt = str(uuid.uuid4()), str(uuid.uuid4())
    path = f"requests/{request_id}"

    answer = call(
        "requests",
        {
            "id": request_id,
            "title": "Prune old sessions",
            "command": "DELETE FROM sessions WHERE age > 90",
            "lease": True,
        },
    )
    print(f"Waiting for approval: {answer['url']}", file=sys.stderr)

    while answer["state"] == "pending":
        answer = call(f"{path}?wait=25")

    if answer["state"] != "approved":
        sys.exit(f"Not approved ({answer['state']}): {answer['reason']}")

    # This is refused if the approval was revoked, or if another process has used it.
    call(f"{path}/outcome", {"status": "started", "attempt": attempt})

    status = "failed"
    try:
        prune()
        status = "completed"
    finally:
        call(f"{path}/outcome", {"status": status, "attempt": attempt})


if __name__ == "__main__":
    main()
