format: 1
shows:
  - 'ledgers: queue allocated too high, in a race of cycle and delete-pod'
steps:
  - {op: add-pod, key: p1, size: {memory: 1}, app: job, queue: root.a}
  - {op: schedule, cycles: 3}
  - {op: add-node, node: n1, capacity: {memory: 4}}
  - {op: pause, goroutine: cycle, function: PartitionContext.allocate}
  - {op: schedule}
  - {op: delete-pod, key: p1}
  - {op: resume}
