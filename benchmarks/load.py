"""Load from wrk."""

import json
import re
import subprocess
import tempfile
from dataclasses import dataclass, field

CONNECTIONS = 32


@dataclass
class Load:
    url: str
    headers: dict = field(default_factory=dict)
    body: str | None = None

    def run(self, seconds):
        """The number of calls answered, and their rate. Any error voids the run."""
        with tempfile.NamedTemporaryFile("w", suffix=".lua") as script:
            script.write("" if self.body is None else f'wrk.method = "POST"\nwrk.body = {json.dumps(self.body)}\n')
            script.flush()
            headers = [f"-H{name}: {value}" for name, value in self.headers.items()]
            command = ["wrk", "-t1", f"-c{CONNECTIONS}", f"-d{seconds}s", "-s", script.name, *headers, self.url]
            report = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        if "Non-2xx" in report or "Socket errors" in report:
            raise SystemExit(f"The run is void: some calls failed.\n{report}")
        return int(re.search(r"(\d+) requests in", report)[1]), float(re.search(r"Requests/sec:\s+([\d.]+)", report)[1])
