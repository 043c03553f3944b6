format: 1
title: Quota preemption takes a queue under its guarantee in another type
cause: QuotaPreemptionContext.preemptVictims weighs a victim only in the types that are over the maximum.
function: QuotaPreemptionContext.preemptVictims
harm: wrong-decision
affects: v1.9.0
shim: true
shows:
  - 'preemption-useful: quota victim''s queue left under its guarantee'
config:
  partitions:
    - name: default
      preemption: {quotapreemptionenabled: true}
      queues:
        - name: root
          submitacl: '*'
          queues:
            - {name: b, resources: {max: {memory: 3}, guaranteed: {vcore: 3}}, properties: {quota.preemption.delay: 10s}}
steps:
  - {op: add-node, node: n1, capacity: {vcore: 1}}
  - {op: add-app, app: app1, queue: root.b}
  - {op: recover, app: app1, key: k1, size: {memory: 1, vcore: 1}, node: n1}
  - {op: recover, app: app1, key: k2, size: {memory: 2}, node: n1}
  - {op: recover, app: app1, key: k3, size: {memory: 1, vcore: 1}, node: n1}
  - {op: advance, seconds: 16}
  - {op: schedule}
