format: 1
title: A small victim is taken although a later, larger one is enough alone
see-also: [YUNIKORN-3460]
cause: The preemptors add victims in order until the ask fits, and never look back at whether the earlier ones are still needed.
function: Preemptor.TryPreemption
harm: wrong-decision
affects: v1.6.0 to v1.9.0
shim: true
shows:
  - 'preemption-useful: queue preemption takes a needless victim'
config:
  partitions:
    - name: default
      queues:
        - name: root
          submitacl: '*'
          queues:
            - {name: a, resources: {guaranteed: {vcore: 2}}}
            - {name: b}
steps:
  - {op: add-node, node: n1, capacity: {memory: 4}}
  - {op: add-app, app: app1, queue: root.a}
  - {op: add-app, app: app2, queue: root.b}
  - {op: recover, app: app2, key: k1, size: {memory: 1}, node: n1}
  - {op: recover, app: app2, key: k2, size: {memory: 2}, node: n1}
  - {op: recover, app: app2, key: k3, size: {memory: 1}, node: n1}
  - {op: ask, app: app1, key: k4, size: {memory: 2}, age: 31}
  - {op: schedule}
