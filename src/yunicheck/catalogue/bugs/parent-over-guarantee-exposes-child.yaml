format: 1
title: A queue within its guarantee loses a task because its parent is over its own
cause: QueuePreemptionSnapshot.GetRemainingGuaranteedResource takes the lesser of a queue's remainder and its parent's.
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
            - name: p
              queues:
                - name: q
                  resources: {guaranteed: {memory: 1}}
                  queues:
                    - {name: a, resources: {guaranteed: {memory: 1}}}
                    - {name: b}
                - {name: c, resources: {guaranteed: {memory: 4}}}
steps:
  - {op: add-node, node: n1, capacity: {memory: 2}}
  - {op: add-app, app: app1, queue: root.p.q.a}
  - {op: add-app, app: app2, queue: root.p.c}
  - {op: add-app, app: app3, queue: root.p.q.b}
  - {op: recover, app: app3, key: k1, size: {memory: 1}, node: n1}
  - {op: recover, app: app1, key: k2, size: {memory: 1}, node: n1}
  - {op: ask, app: app2, key: k3, size: {memory: 1}, age: 31}
  - {op: schedule}
