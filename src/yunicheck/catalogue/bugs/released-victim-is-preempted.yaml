format: 1
title: A victim that is released after it was chosen stays counted as preempting
cause: Allocation.MarkPreempted refuses only what the core itself has released. For one that the RM has stopped since the candidates were listed, the queue's preempting total goes up and nothing takes it down.
affects: v1.9.0
shim: true
shows:
  - 'ledgers: queue preempting too high, in a race of *'
config:
  partitions:
    - name: default
      preemption: {quotapreemptionenabled: true}
      queues:
        - name: root
          submitacl: '*'
          queues:
            - {name: a, resources: {max: {memory: 2}}, properties: {quota.preemption.delay: 2s}}
steps:
  - {op: add-node, node: n1, capacity: {memory: 2}}
  - {op: add-app, app: app1, queue: root.a}
  - {op: ask, app: app1, key: k1, size: {memory: 1}}
  - {op: ask, app: app1, key: k2, size: {memory: 1}}
  - {op: schedule, cycles: 2}
  - {op: recover, app: app1, key: k3, size: {memory: 1}, node: n1}
  - {op: advance, seconds: 3}
  - {op: pause, goroutine: spawned, function: Allocation.IsReleased}
  - {op: schedule}
  - {op: release, key: k3}
  - {op: resume}
