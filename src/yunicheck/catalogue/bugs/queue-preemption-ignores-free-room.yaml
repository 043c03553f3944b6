format: 1
title: Queue preemption takes two victims where one and the free room would do
cause: Preemptor.calculateAdditionalVictims adds victims while the guarantee lasts, and TryPreemption drops them only once the victims alone cover the ask.
root-cause: Victims are counted against the ask's size, not against what it lacks
function: Preemptor.TryPreemption
harm: wrong-decision
affects: v1.6.0 to v1.9.0
shows:
  - 'preemption-useful: queue preemption takes a needless victim'
config:
  partitions:
    - name: default
      queues:
        - name: root
          submitacl: '*'
          queues:
            - name: p
              queues:
                - {name: a}
            - name: pq
              queues:
                - {name: b, resources: {guaranteed: {memory: 3}}}
steps:
  - {op: add-node, node: n1, capacity: {memory: 8}}
  - {op: add-app, app: app1, queue: root.pq.b}
  - {op: add-app, app: app2, queue: root.p.a}
  - {op: recover, app: app2, key: k1, size: {memory: 1}, node: n1}
  - {op: recover, app: app2, key: k2, size: {memory: 1}, node: n1}
  - {op: recover, app: app2, key: k3, size: {memory: 2}, node: n1}
  - {op: recover, app: app2, key: k4, size: {memory: 1}, node: n1}
  - {op: recover, app: app2, key: k5, size: {memory: 1}, node: n1}
  - {op: recover, app: app1, key: k6, size: {memory: 1}, node: n1}
  - {op: ask, app: app1, key: k7, size: {memory: 2}, age: 31}
  - {op: schedule}
