format: 1
title: A queue preempts from its sibling although the guarantee that they share is met
cause: Preemptor.calculateVictimsByNode takes the victim off the shared parent first, and only then asks whether the preemptor is under its guarantee.
function: Preemptor.calculateVictimsByNode
harm: wrong-decision
affects: v1.6.0 to v1.9.0
shim: true
shows:
  - 'preemption-useful: victim for a queue that has its guarantee'
config:
  partitions:
    - name: default
      queues:
        - name: root
          submitacl: '*'
          queues:
            - name: pq
              resources: {guaranteed: {memory: 4}}
              queues:
                - {name: b, resources: {guaranteed: {memory: 3}}}
                - {name: c}
steps:
  - {op: add-node, node: n1, capacity: {memory: 4}}
  - {op: add-app, app: app1, queue: root.pq.b}
  - {op: recover, app: app1, key: k1, size: {memory: 1}, node: n1}
  - {op: recover, app: app1, key: k2, size: {memory: 3}, node: n1}
  - {op: add-app, app: app2, queue: root.pq.c}
  - {op: ask, app: app2, key: k3, size: {memory: 1}, age: 31}
  - {op: schedule}
