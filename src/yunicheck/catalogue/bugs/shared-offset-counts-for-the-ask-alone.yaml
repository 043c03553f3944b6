format: 1
title: A priority offset or fence above both queues counts for the preemptor but not for its victim
cause: Queue.findPreemptionFenceRoot applies each queue's own offset before its children are compared, and the way down does not apply it to the victims.
function: Queue.findPreemptionFenceRoot
harm: wrong-decision
affects: v1.6.0 to v1.9.0
shim: true
shows:
  - 'preemption-useful: victim of higher priority'
config:
  partitions:
    - name: default
      queues:
        - name: root
          submitacl: '*'
          queues:
            - name: p
              properties: {priority.offset: '5'}
              queues:
                - name: q
                  queues:
                    - {name: a}
                - {name: c, resources: {guaranteed: {gpu: 6}}, properties: {priority.offset: '-5'}}
steps:
  - {op: add-node, node: n1, capacity: {gpu: 1}}
  - {op: add-app, app: app1, queue: root.p.c}
  - {op: add-app, app: app2, queue: root.p.q.a}
  - {op: recover, app: app2, key: k1, size: {gpu: 1}, node: n1}
  - {op: ask, app: app1, key: k2, size: {gpu: 1}, age: 31}
  - {op: schedule}
