format: 1
title: The guarantee of a shared parent keeps a child from taking its own guarantee from its sibling
jira: YUNIKORN-3499
cause: What is left of the asking queue's guarantee is capped by what is left of its parent's, although a victim beneath the same parent leaves that parent's usage as it is.
function: QueuePreemptionSnapshot.GetRemainingGuaranteedResource
harm: wrong-decision
affects: v1.6.0 to v1.9.0
shows:
  - 'preemption-due: one victim beneath a parent that has its guarantee not taken, though enough alone'
config:
  partitions:
    - name: default
      queues:
        - name: root
          submitacl: '*'
          queues:
            - name: p
              resources: {guaranteed: {memory: 10}, max: {memory: 16}}
              queues:
                - {name: c1}
                - {name: c2, resources: {guaranteed: {memory: 10}}}
steps:
  - {op: add-node, node: n1, capacity: {memory: 16}}
  - {op: add-app, app: borrower, queue: root.p.c1}
  - {op: add-app, app: owner, queue: root.p.c2}
  - {op: recover, app: borrower, key: v1, size: {memory: 8}, node: n1}
  - {op: recover, app: owner, key: o1, size: {memory: 8}, node: n1}
  - {op: ask, app: owner, key: k1, size: {memory: 2}}
  - {op: advance, seconds: 31}
  - {op: schedule, cycles: 2}
