format: 1
title: An ask whose freed room has gone to others never preempts again
cause: The mark that an ask has triggered a preemption is never taken away, and a marked ask is not tried.
function: Preemptor.CheckPreconditions
harm: hang
affects: v1.6.0 to v1.9.0
shows:
  - 'preemption-due: preemptor behind its one preemption waits for an hour'
config:
  partitions:
    - name: default
      queues:
        - name: root
          submitacl: '*'
          queues:
            - {name: a, resources: {guaranteed: {memory: 2}}}
            - {name: b}
steps:
  - {op: add-node, node: n1, capacity: {memory: 2}}
  - {op: add-app, app: owed, queue: root.a}
  - {op: add-app, app: holder, queue: root.b}
  - {op: recover, app: holder, key: v1, size: {memory: 1}, node: n1}
  - {op: recover, app: holder, key: v2, size: {memory: 1}, node: n1}
  - {op: ask, app: owed, key: k1, size: {memory: 1}, age: 31}
  - {op: schedule}
  - {op: release, key: v1}
  - {op: release, key: v2}
  - {op: recover, app: holder, key: v3, size: {memory: 1}, node: n1}
  - {op: recover, app: holder, key: v4, size: {memory: 1}, node: n1}
  - {op: schedule}
  - {op: advance, seconds: 3601}
  - {op: schedule, cycles: 3}
