format: 1
title: A queue that gets its first maximum, or has no pending ask, is not trimmed
see-also: [YUNIKORN-3249]
cause: Queue.setPreemptionTime starts the delay only for a maximum that was set before. Up to v1.8.0 only a cycle that visits the queue looks at it.
root-cause: The delay of quota preemption starts from how the maximum changed, not from the usage
function: Queue.setPreemptionTime
harm: wrong-decision
affects: v1.8.0 to v1.9.0
shows:
  - 'preemption-due: leaf over its quota not trimmed'
config:
  partitions:
    - name: default
      preemption: {quotapreemptionenabled: true}
      queues:
        - name: root
          submitacl: '*'
          queues:
            - {name: a, properties: {quota.preemption.delay: 2s, preemption.quota.delay: 2s}}
steps:
  - {op: add-node, node: n1, capacity: {memory: 2}}
  - {op: add-app, app: job, queue: root.a}
  - {op: recover, app: job, key: k1, size: {memory: 1}, node: n1}
  - {op: recover, app: job, key: k2, size: {memory: 1}, node: n1}
  - op: reload
    config:
      partitions:
        - name: default
          preemption: {quotapreemptionenabled: true}
          queues:
            - name: root
              submitacl: '*'
              queues:
                - {name: a, resources: {max: {memory: 1}}, properties: {quota.preemption.delay: 2s, preemption.quota.delay: 2s}}
  - {op: advance, seconds: 3}
  - {op: schedule}
