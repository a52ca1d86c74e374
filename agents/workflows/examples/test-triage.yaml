name: test-triage
description: Runs the tests, has an agent explain what fails or is slow, and proposes the lesson.
inputs:
  focus:
    default: the whole suite
    description: Which tests the agent looks at first
nodes:
  - id: tests
    # A failing suite is what the agent is here for, so it must not fail the node.
    run: make test || echo "The tests exited with status $?."

  - id: diagnose
    needs: [tests]
    prompt: |
      Below is the output of `make test`. Find the cause of each failure in the code, or, if all
      pass, of the slowest tests. Change nothing. Name files and lines.
      Start with: ${{ inputs.focus }}

      ${{ nodes.tests.output }}
    memory:
      recall: {query: flaky slow failing tests, limit: 5}

  - id: lesson
    needs: [diagnose]
    prompt: |
      From this diagnosis, state the one thing that the next person to touch these tests should
      know. Answer with two sentences at most, and nothing else.

      ${{ nodes.diagnose.output }}
    memory:
      writeback:
        kind: lesson
        text: ${{ nodes.lesson.output }}
        expiry: 90 days
