import os
import subprocess
import sys

SCRIPT = """
import time, coursekit as ck, coursekit._progress
coursekit._progress.DELAY_SECONDS = 0.2
print(sum(ck.progress_bar(range(5), "Short")))
for _ in ck.progress_bar(range(3), "Long"):
    time.sleep(0.15)
"""


def test_bar_appears_only_in_a_long_loop():
    environment = {name: value for name, value in os.environ.items() if name != "TQDM_DISABLE"}
    output = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, check=True, env=environment).stdout
    assert output.startswith(b"10") and b"Long" in output and b"Short" not in output
