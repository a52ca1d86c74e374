# Add this file for managed runs. Docker's default profiles keep bubblewrap from making user
# namespaces and mounting a new /proc. Servers try it too, before they queue a run.
services:
  worker: &bubblewrap
    security_opt: [seccomp=unconfined, apparmor=unconfined, systempaths=unconfined]
  server-1: *bubblewrap
  server-2: *bubblewrap
