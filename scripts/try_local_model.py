"""Run a model that is too weak for the job, and check that the run is `partial` and publishes no false claim.

    .venv/bin/python scripts/try_local_model.py CLONE BASE_URL

BASE_URL is an OpenAI-compatible server of your own, such as `llama-server -m MODEL.gguf --jinja -c 8192`.
CODE_CONTEXT_* variables override the limits below. The pages go to a temporary folder.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

COMMAND = (sys.executable, "-m", "code_context")
DEFAULTS = {"MODEL_ID": "local", "CONTEXT_WINDOW": "8192", "MAX_OUTPUT_TOKENS": "1024", "MAX_DURATION": "340"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clone")
    parser.add_argument("base_url")
    given = parser.parse_args()
    environment = {f"CODE_CONTEXT_{name}": value for name, value in DEFAULTS.items()} | dict(os.environ)
    with tempfile.TemporaryDirectory() as output:
        flags = ("--output-dir", output, "--provider", "openai", "--base-url", given.base_url)
        if status := subprocess.run([*COMMAND, "analyze", given.clone, *flags], env=environment).returncode:
            sys.exit(status)
        result = json.loads(Path(output, "analysis_result.json").read_bytes())
        pages = [Path(output, "CONTEXT.md"), *sorted(Path(output).glob("bundles/*.md"))]
        scores = [
            json.loads(subprocess.check_output([*COMMAND, "score", page, "--repo", given.clone, "--json"]))
            for page in pages
        ]
    citations = sum(score["citations"]["total"] for score in scores)
    false = sum(len(score["failures"]) for score in scores)
    print(f"{result['status']}: {len(pages)} pages, {citations} citations, {false} false claims")
    if not result["usage"]["output_tokens"]:
        sys.exit("The model finished no reply, so this shows nothing. Check the server, or raise the limits.")
    sys.exit(result["status"] != "partial" or false > 0)


if __name__ == "__main__":
    main()
