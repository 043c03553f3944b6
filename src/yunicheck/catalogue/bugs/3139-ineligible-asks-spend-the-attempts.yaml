format: 1
title: Ten asks that may not preempt keep every ask behind them from preempting
jira: YUNIKORN-3139
cause: A cycle's budget of attempts is spent before an ask's preconditions are looked at.
function: Application.tryAllocate
harm: hang
affects: v1.6.0 to v1.7.0
shows:
  - 'preemption-due: one victim not taken, though enough alone'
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
  - {op: ask, app: owed, key: w1, size: {memory: 1}, priority: 1, may-preempt: false}
  - {op: ask, app: owed, key: w2, size: {memory: 1}, priority: 1, may-preempt: false}
  - {op: ask, app: owed, key: w3, size: {memory: 1}, priority: 1, may-preempt: false}
  - {op: ask, app: owed, key: w4, size: {memory: 1}, priority: 1, may-preempt: false}
  - {op: ask, app: owed, key: w5, size: {memory: 1}, priority: 1, may-preempt: false}
  - {op: ask, app: owed, key: w6, size: {memory: 1}, priority: 1, may-preempt: false}
  - {op: ask, app: owed, key: w7, size: {memory: 1}, priority: 1, may-preempt: false}
  - {op: ask, app: owed, key: w8, size: {memory: 1}, priority: 1, may-preempt: false}
  - {op: ask, app: owed, key: w9, size: {memory: 1}, priority: 1, may-preempt: false}
  - {op: ask, app: owed, key: w10, size: {memory: 1}, priority: 1, may-preempt: false}
  - {op: ask, app: owed, key: k1, size: {memory: 1}, age: 31}
  - {op: schedule}
