format: 1
title: Preemption deadlocks when it cancels an old reservation of its own application
jira: YUNIKORN-3318
cause: Preemptor.initWorkingState calls Application.UnReserve, which takes the lock that the cycle already holds.
function: Preemptor.initWorkingState
harm: hang
affects: v1.8.0
shows:
  - 'no-crash: deadlock in objects.(*Application).UnReserve < objects.(*Preemptor).initWorkingState.func1'
config:
  partitions:
    - name: default
      queues:
        - name: root
          submitacl: '*'
          queues:
            - {name: a, resources: {guaranteed: {memory: 4}}}
            - {name: b}
steps:
  - {op: add-node, node: n1, capacity: {memory: 2}}
  - {op: add-node, node: spare, capacity: {memory: 1}}
  - {op: add-app, app: low, queue: root.b}
  - {op: add-app, app: job, queue: root.a}
  - {op: recover, app: low, key: v1, size: {memory: 1}, node: n1}
  - {op: ask, app: job, key: k1, size: {memory: 2}, may-preempt: false}
  - {op: advance, seconds: 3}
  - {op: schedule}
  - {op: ask, app: job, key: k2, size: {memory: 2}, priority: 1}
  - {op: advance, seconds: 7300}
  - {op: schedule}
