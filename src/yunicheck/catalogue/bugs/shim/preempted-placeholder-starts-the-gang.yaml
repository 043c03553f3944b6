format: 1
title: A gang runs short of its members once one of its placeholders is preempted
cause: In newAppState, any release that the core asks for takes a Reserving application to Running.
function: newAppState
harm: wrong-decision
affects: shim v1.8.0 to v1.9.0
shim: true
shows:
  - 'gangs: hard gang runs short, with a placeholder released'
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
  - {op: add-pod, key: p1, size: {memory: 1}, app: app1, queue: root.b, gang: {size: {memory: 2}, members: 2, style: hard}}
  - {op: schedule, cycles: 3}
  - {op: add-pod, key: p2, size: {memory: 1}, app: app2, queue: root.a}
  - {op: advance, seconds: 31}
  - {op: schedule, cycles: 6}
