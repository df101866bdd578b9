import argparse
import platform
import random
import shutil
import sys
import tempfile
import time
from pathlib import Path

from tests.chaos.trial import Trial, chaos_stack

parser = argparse.ArgumentParser(prog="make chaos", description="Kills programs under load, on a stack of its own.")
parser.add_argument("--kills", type=int, default=120)
parser.add_argument("--seed", type=int, default=random.randrange(10**6), help="chooses the work and the kills")
parser.add_argument("--minutes", type=float, default=20, help="fail if the kills take longer")
arguments = parser.parse_args()


def show(title, counts):
    print(f"{title}: {counts.total():,} ({', '.join(f'{name} {count:,}' for name, count in sorted(counts.items()))})")


folder = Path(tempfile.mkdtemp(prefix="l10n-chaos-"))
print(f"Seed {arguments.seed}, on {platform.machine()}. If it fails, the logs stay in {folder}/data/logs.", flush=True)
with chaos_stack(folder) as stack:
    trial, began = Trial(stack, arguments.seed), time.monotonic()
    trial.run(arguments.kills, arguments.minutes * 60)
    seconds, faults = time.monotonic() - began, trial.faults()

show(f"Kills in {seconds:.0f} s", trial.killer.kills)
print(f"JetStream stores deleted: {trial.killer.stores_deleted}")
show("Acknowledged writes", trial.total(lambda client: client.done))
show("Requests sent again", trial.total(lambda client: client.api.retries))
print(f"Slowest refusal: {max(client.api.slowest_refusal for client in trial.clients):.1f} s")
print(f"Longest wait for an answer, with retries: {max(client.api.longest_wait for client in trial.clients):.1f} s")
print(f"Looks for a half-applied import: {trial.looks:,}")
print(f"Audit events matched to their requests: {trial.audit_events:,}")
if faults:
    sys.exit(f"Not as acknowledged: {', '.join(faults)}")
print("Nothing was lost, doubled or half applied.")
shutil.rmtree(folder)
