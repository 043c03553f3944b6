format: 1
title: Removing a victim's application during the preemption leaves the queue's preempting total below zero
cause: Preemptor.TryPreemption marks all victims, and only then adds each to its queue's total. A removal in between takes the marked victim off the total, and the queue is then not found to add it.
function: Preemptor.TryPreemption
harm: wrong-decision
affects: v1.8.0 to v1.9.0
shows:
  - 'ledgers: queue preempting too low, in a race of cycle and remove-app'
config:
  partitions:
    - name: default
      queues:
        - name: root
          submitacl: '*'
          queues:
            - {name: b}
            - {name: c, resources: {guaranteed: {memory: 2}}}
steps:
  - {op: add-node, node: n1, capacity: {memory: 1}}
  - {op: add-app, app: app1, queue: root.b}
  - {op: add-app, app: app2, queue: root.c}
  - {op: recover, app: app1, key: k1, size: {memory: 1}, node: n1}
  - {op: ask, app: app2, key: k2, size: {memory: 1}, age: 31}
  - {op: pause, goroutine: cycle, function: Queue.GetQueueByAppID}
  - {op: schedule}
  - {op: remove-app, app: app1}
  - {op: resume}
