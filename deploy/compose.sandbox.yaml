# Add this file for managed runs. Docker's default profiles keep bubblewrap from making user
# namespaces and mounting a new /proc.
services:
  worker:
    security_opt: [seccomp=unconfined, apparmor=unconfined, systempaths=unconfined]
