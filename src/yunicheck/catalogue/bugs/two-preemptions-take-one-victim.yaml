format: 1
title: Quota preemption and queue preemption take the same victim, and the RM hears of it twice
cause: Quota preemption runs beside the cycle. Allocation.MarkPreempted accepts an allocation that the cycle has marked since quota preemption listed its candidates.
function: Allocation.MarkPreempted
harm: wrong-decision
affects: v1.9.0
shim: true
shows:
  - 'rm-view: second release preempted, then preempted, in a race of spawned goroutine'
  - 'ledgers: queue preempting too high, in a race of spawned goroutine'
config:
  partitions:
    - name: default
      preemption: {quotapreemptionenabled: true}
      queues:
        - name: root
          submitacl: '*'
          queues:
            - {name: a, resources: {max: {memory: 1}}, properties: {quota.preemption.delay: 2s}}
            - {name: b, resources: {guaranteed: {memory: 4}}}
steps:
  - {op: add-node, node: n1, capacity: {memory: 2}}
  - {op: add-app, app: over, queue: root.a}
  - {op: recover, app: over, key: k1, size: {memory: 1}, node: n1}
  - {op: recover, app: over, key: k2, size: {memory: 1}, node: n1}
  - {op: add-app, app: owed, queue: root.b}
  - {op: ask, app: owed, key: k3, size: {memory: 2}}
  - {op: advance, seconds: 31}
  - {op: pause, goroutine: spawned, function: Queue.GetApplication}
  - {op: schedule}
  - {op: resume}
