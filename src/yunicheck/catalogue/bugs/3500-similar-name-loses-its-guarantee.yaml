format: 1
title: A queue whose name begins another's loses the protection of its guarantee
jira: YUNIKORN-3500
cause: QueuePreemptionSnapshot.GetRemainingGuaranteedResource tests for an ancestor with strings.HasPrefix, so root.a counts as one of root.ab.
function: QueuePreemptionSnapshot.GetRemainingGuaranteedResource
harm: wrong-decision
affects: v1.6.0 to v1.9.0
shim: true
shows:
  - 'preemption-useful: victim queue left under its guarantee'
config:
  partitions:
    - name: default
      queues:
        - name: root
          submitacl: '*'
          queues:
            - {name: a, resources: {guaranteed: {memory: 2}}}
            - {name: ab, resources: {guaranteed: {memory: 2}}}
steps:
  - {op: add-node, node: n1, capacity: {memory: 1}}
  - {op: add-app, app: within, queue: root.a}
  - {op: add-app, app: asker, queue: root.ab}
  - {op: recover, app: within, key: k1, size: {memory: 1}, node: n1}
  - {op: ask, app: asker, key: k2, size: {memory: 1}}
  - {op: advance, seconds: 31}
  - {op: schedule}
