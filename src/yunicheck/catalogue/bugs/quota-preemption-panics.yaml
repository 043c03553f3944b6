format: 1
title: Quota preemption panics on a parent with nothing left to preempt
cause: setPreemptableResources leaves nil when victims already cover the excess, and getChildQueuesPreemptableResource reads it.
function: getChildQueuesPreemptableResource
harm: crash
affects: v1.8.0 to v1.9.0
shows:
  - 'no-crash: panic in objects.getChildQueuesPreemptableResource < objects.(*QuotaPreemptionContext).tryPreemption'
config:
  partitions:
    - name: default
      preemption: {quotapreemptionenabled: true}
      queues:
        - name: root
          submitacl: '*'
          queues:
            - name: p
              resources: {max: {memory: 4}}
              properties: {quota.preemption.delay: 2s, preemption.quota.delay: 2s}
              queues:
                - {name: a}
steps:
  - {op: add-node, node: n1, capacity: {memory: 4}}
  - {op: add-app, app: job, queue: root.p.a}
  - {op: recover, app: job, key: k1, size: {memory: 1}, node: n1}
  - {op: recover, app: job, key: k2, size: {memory: 1}, node: n1}
  - {op: ask, app: job, key: k3, size: {memory: 4}}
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
                  resources: {max: {memory: 1}}
                  properties: {quota.preemption.delay: 2s, preemption.quota.delay: 2s}
                  queues:
                    - {name: a}
  - {op: advance, seconds: 3}
  - {op: schedule}
  - {op: recover, app: job, key: k4, size: {memory: 1}, node: n1}
  - {op: advance, seconds: 3}
  - {op: release, key: k4}
  - {op: schedule}
