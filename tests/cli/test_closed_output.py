import os
import subprocess
import sys


def test_a_reader_that_has_gone_gets_no_traceback(repo):
    repo.commit({"a.py": "x = 1\n"})
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-I", "-m", "code_context", "graph"]
    done = subprocess.run(command, cwd=repo.path, stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, "")
