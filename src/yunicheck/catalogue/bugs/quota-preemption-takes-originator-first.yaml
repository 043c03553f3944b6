format: 1
title: Quota preemption takes originators and tasks that opted out first, not last
jira: YUNIKORN-3445
cause: SortAllocationsBasedOnAsk puts the highest score first, and scoreAllocationBasedOnAsk raises the score of exactly those tasks.
function: SortAllocationsBasedOnAsk
harm: wrong-decision
affects: v1.9.0
shim: true
shows:
  - 'preemption-useful: quota preemption takes a victim against its kind'
config:
  partitions:
    - name: default
      preemption: {quotapreemptionenabled: true}
      queues:
        - name: root
          submitacl: '*'
          queues:
            - name: p
              queues:
                - name: q
                  properties: {quota.preemption.delay: 2s}
                  resources: {max: {memory: 2}}
                  queues:
                    - {name: a}
steps:
  - {op: add-node, node: n1, capacity: {memory: 1}}
  - {op: add-app, app: app1, queue: root.p.q.a}
  - {op: recover, app: app1, key: k1, size: {memory: 2}, node: n1}
  - {op: recover, app: app1, key: k2, size: {memory: 2}, originator: true, node: n1}
  - {op: advance, seconds: 3}
  - {op: schedule}
