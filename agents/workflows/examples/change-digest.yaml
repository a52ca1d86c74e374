name: change-digest
description: Sums up recent commits, checks them against what the team has kept, and notes what moved.
inputs:
  since:
    default: 1 week ago
    description: How far back to look, as git log takes it
nodes:
  - id: commits
    run: git log --since=${{ inputs.since }} --no-merges --shortstat --format='%h %an - %s'

  - id: conventions
    needs: [commits]
    prompt: |
      These commits landed since ${{ inputs.since }}. Read those that matter with `git show`, and
      list each place where one departs from a convention that you were given. Change nothing.

      ${{ nodes.commits.output }}
    memory:
      recall: {query: conventions and constraints, limit: 10}

  - id: digest
    needs: [commits]
    prompt: |
      Tell a teammate who was away what these commits changed about working in this project.
      Answer with three sentences at most, and nothing else.

      ${{ nodes.commits.output }}
    memory:
      writeback:
        kind: fact
        text: ${{ nodes.digest.output }}
        expiry: 2 weeks
