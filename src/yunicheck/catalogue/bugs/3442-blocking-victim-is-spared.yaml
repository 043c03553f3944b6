format: 1
title: The core cuts the victim list short of the one that the predicates need gone
jira: YUNIKORN-3442
cause: Preemptor.TryPreemption keeps victims only until their sizes cover the ask, whatever index the predicates gave.
root-cause: Victims are counted against the ask's size, not against what it lacks
function: Preemptor.TryPreemption
harm: wrong-decision
affects: v1.6.0 to v1.9.0
shows:
  - 'preemption-useful: queue preemption leaves what the predicates need gone'
config:
  partitions:
    - name: default
      queues:
        - name: root
          submitacl: '*'
          queues:
            - {name: a, resources: {guaranteed: {memory: 2}}}
            - {name: b}
steps:
  - {op: add-node, node: n1, capacity: {memory: 2}}
  - {op: add-app, app: over, queue: root.b}
  - {op: add-app, app: under, queue: root.a}
  - {op: recover, app: over, key: blocker, size: {memory: 1}, node: n1}
  - {op: advance, seconds: 1}
  - {op: recover, app: over, key: other, size: {memory: 1}, node: n1}
  - {op: ask, app: under, key: k1, size: {memory: 1}}
  - {op: refuse, key: k1, node: n1, while: blocker}
  - {op: advance, seconds: 31}
  - {op: schedule}
