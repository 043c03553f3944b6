format: 1
shows:
  - 'ledgers: application allocated too high, in a race of remove-node and resize'
steps:
  - {op: add-node, node: n1, capacity: {memory: 4}}
  - {op: add-pod, key: p1, size: {memory: 1}, app: job, queue: root.a}
  - {op: schedule, cycles: 3}
  - {op: pause, goroutine: handler, function: PartitionContext.IsQuotaPreemptionEnabled}
  - {op: resize, key: p1, size: {memory: 2}}
  - {op: remove-node, node: n1}
  - {op: resume}
