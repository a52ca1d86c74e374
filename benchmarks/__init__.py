"""`python -m benchmarks` measures Watchkeep, and fills the table of docs/performance.md.

suite/     a module for each benchmark, whose `measure(options)` yields `Figure`s
rig/       what they share: servers, clients, clocks
data/      made-up sessions, notes and transcripts, and LoCoMo's reader
peers/     the programs that Watchkeep is compared with
command/   running the benchmarks, and keeping their results
"""
