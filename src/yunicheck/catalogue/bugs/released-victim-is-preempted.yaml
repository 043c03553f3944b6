format: 1
title: A victim that is released after it was chosen stays counted as preempting
cause: Allocation.MarkPreempted refuses only what the core itself has released. For one that the RM has stopped since the candidates were listed, the queue's preempting total goes up and nothing takes it down.
function: Allocation.MarkPreempted
harm: wrong-decision
affects: v1.6.0 to v1.9.0
shows:
  - 'ledgers: queue preempting too high, in a race of cycle and release'
config:
  partitions:
    - name: default
      queues:
        - name: root
          submitacl: '*'
          queues:
            - name: p
              queues:
                - {name: a, resources: {guaranteed: {vcore: 3}}}
                - {name: b}
steps:
  - {op: add-node, node: n1, capacity: {vcore: 1}}
  - {op: add-app, app: app1, queue: root.p.b, user: user1}
  - {op: add-app, app: app2, queue: root.p.a, user: user1}
  - {op: ask, app: app2, key: k1, size: {vcore: 1}}
  - {op: recover, app: app1, key: k2, size: {vcore: 1}, node: n1}
  - {op: advance, seconds: 31}
  - {op: pause, goroutine: cycle, function: Preemptor.calculateAdditionalVictims}
  - {op: schedule}
  - {op: release, key: k2}
  - {op: resume}
