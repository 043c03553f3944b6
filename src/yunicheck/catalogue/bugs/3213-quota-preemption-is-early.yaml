format: 1
title: A harmless cut of a maximum starts the clock, so a later real cut preempts before its delay
jira: YUNIKORN-3213
cause: Queue.setPreemptionTime sets the start time at any cut, without looking at the usage, and a later cut keeps it.
root-cause: The delay of quota preemption starts from how the maximum changed, not from the usage
function: Queue.setPreemptionTime
harm: wrong-decision
affects: v1.8.0
shows:
  - 'preemption-useful: quota preemption before its delay'
config:
  partitions:
    - name: default
      preemption: {quotapreemptionenabled: true}
      queues:
        - name: root
          submitacl: '*'
          queues:
            - {name: a, resources: {max: {memory: 8}}, properties: {quota.preemption.delay: 60s, preemption.quota.delay: 60s}}
steps:
  - {op: add-node, node: n1, capacity: {memory: 8}}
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
                - {name: a, resources: {max: {memory: 4}}, properties: {quota.preemption.delay: 60s, preemption.quota.delay: 60s}}
  - {op: advance, seconds: 55}
  - op: reload
    config:
      partitions:
        - name: default
          preemption: {quotapreemptionenabled: true}
          queues:
            - name: root
              submitacl: '*'
              queues:
                - {name: a, resources: {max: {memory: 1}}, properties: {quota.preemption.delay: 60s, preemption.quota.delay: 60s}}
  - {op: ask, app: job, key: k3, size: {memory: 1}}
  - {op: advance, seconds: 10}
  - {op: schedule}
