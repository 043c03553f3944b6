format: 1
title: A queue that has all of its guarantee preempts for a type that it is not guaranteed
cause: Preemptor.checkPreemptionQueueGuarantees uses FitInActual, by which an ask fits a guarantee that has none of its types.
function: Preemptor.checkPreemptionQueueGuarantees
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
            - name: p
              queues:
                - {name: a}
                - {name: b, resources: {guaranteed: {vcore: 2}}, properties: {preemption.delay: 1s}}
steps:
  - {op: add-app, app: app1, queue: root.p.b}
  - {op: add-app, app: app2, queue: root.p.a}
  - {op: ask, app: app1, key: k1, size: {vcore: 2}, priority: 1}
  - {op: ask, app: app2, key: k2, size: {memory: 1}, priority: 1}
  - {op: advance, seconds: 1}
  - {op: ask, app: app1, key: k3, size: {memory: 1}, priority: 1, age: 1}
  - {op: add-node, node: n1, capacity: {memory: 1, vcore: 2}}
  - {op: schedule, cycles: 3}
