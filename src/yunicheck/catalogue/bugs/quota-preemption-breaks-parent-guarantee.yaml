format: 1
title: Quota preemption in a child takes its parent under its guarantee
cause: Only the guarantee of the leaf that is trimmed is looked at, and none of a queue above it.
function: QuotaPreemptionContext.preemptVictims
harm: wrong-decision
affects: v1.8.0 to v1.9.0
shows:
  - 'preemption-useful: queue above a trimmed one left under its guarantee'
config:
  partitions:
    - name: default
      preemption: {quotapreemptionenabled: true}
      queues:
        - name: root
          submitacl: '*'
          queues:
            - name: p
              resources: {guaranteed: {memory: 4}}
              queues:
                - {name: a, resources: {max: {memory: 4}}, properties: {quota.preemption.delay: 5s, preemption.quota.delay: 5s}}
steps:
  - {op: add-node, node: n1, capacity: {memory: 10}}
  - {op: add-app, app: app1, queue: root.p.a}
  - {op: recover, app: app1, key: k1, size: {memory: 2}, node: n1}
  - {op: recover, app: app1, key: k2, size: {memory: 2}, node: n1}
  - op: reload
    config:
      partitions:
        - name: default
          preemption: {quotapreemptionenabled: true}
          queues:
            - name: root
              submitacl: '*'
              queues:
                - name: p
                  resources: {guaranteed: {memory: 4}}
                  queues:
                    - {name: a, resources: {max: {memory: 2}}, properties: {quota.preemption.delay: 5s, preemption.quota.delay: 5s}}
  - {op: ask, app: app1, key: k3, size: {memory: 2}}
  - {op: advance, seconds: 6}
  - {op: schedule}
