"""Starts a real `tdlab serve` on a free loopback port, for tests and benchmarks."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self, TypeVar

import httpx
from websockets.sync.client import connect

Found = TypeVar("Found")


def eventually(condition: Callable[[], Found | None], seconds: float = 60) -> Found:
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Nothing happened in {seconds} seconds.")
        time.sleep(0.02)
    return found


class Server:
    def __init__(
        self,
        data_dir: Path,
        *flags: str,
        port: int = 0,
        command: tuple[str, ...] = (sys.executable, "-m", "tdlab_server"),
        environment: dict[str, str] | None = None,
        is_own_group: bool = False,
    ) -> None:
        data_dir.mkdir(parents=True, exist_ok=True)
        self.log = data_dir / "stderr.log"
        options = ["--no-browser", "--port", str(port), "--data-dir", str(data_dir), *flags]
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                [*command, "serve", *options],
                stdout=subprocess.PIPE,
                stderr=log,
                cwd=data_dir,
                env=os.environ | (environment or {}),
                encoding="utf-8",
                start_new_session=is_own_group,
            )
        assert self.process.stdout
        greeting = self.process.stdout.readline()
        assert greeting, self.log.read_text(encoding="utf-8")
        self.url = greeting.split()[-1].rstrip("/")
        self.port = int(self.url.rpartition(":")[2])
        self.token = (environment or {}).get("TDLAB_TOKEN")
        self.http = self.client(self.token)

    def client(self, token: str | None) -> httpx.Client:
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return httpx.Client(base_url=self.url, headers=headers, timeout=120, trust_env=False)

    def share(self, kind: str, *paths: str, **fields: Any) -> Any:
        sharing = {"kind": kind, "targets": [path.rpartition("/")[2] for path in paths], **fields}
        return self.http.post("/api/shares", json=sharing).raise_for_status().json()

    def show(self, share: Any, path: str, **fields: Any) -> Any:
        """Have a class follow a run."""
        showing = {"run": path.rpartition("/")[2], **fields}
        reply = self.http.put(f"/api/shares/{share['id']}/showing", json=showing)
        return reply.raise_for_status().json()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def stop(self) -> None:
        self.http.close()
        self.process.terminate()
        self.process.communicate(timeout=30)

    def wait_for_workers(self, count: int) -> None:
        """With an empty cache, all but the first wait for every kernel to be compiled."""
        eventually(lambda: self.get("/api/health")["workers"] >= count, seconds=300)

    def get(self, path: str, **query: Any) -> Any:
        return self.http.get(path, params=query).raise_for_status().json()

    def start(self, spec: dict[str, Any], **query: Any) -> str:
        """Start a run, and return its path."""
        run = self.http.post("/api/runs", json=spec, params=query).raise_for_status().json()
        return f"/api/runs/{run['id']}"

    def finish(self, spec: dict[str, Any], **query: Any) -> str:
        return self._finished(self.start(spec, **query))

    def _finished(self, path: str) -> str:
        run = self.get(path, wait=100)
        assert run["status"] == "finished", run
        return path

    def start_sweep(self, spec: dict[str, Any], **query: Any) -> str:
        sweep = self.http.post("/api/sweeps", json=spec, params=query).raise_for_status().json()
        return f"/api/sweeps/{sweep['id']}"

    def finish_sweep(self, spec: dict[str, Any], **query: Any) -> str:
        return self._finished(self.start_sweep(spec, **query))

    def control(self, path: str, action: str, **fields: Any) -> Any:
        reply = self.http.post(f"{path}/control", json={"action": action, **fields})
        return reply.raise_for_status().json()

    def stream(self, path: str, query: str = "", **options: Any) -> Any:
        return connect(
            f"{self.url.replace('http', 'ws')}{path}/stream?{query}", proxy=None, **options
        )
