format: 1
title: A reservation whose ask, application or node goes while it is made stays on the books
cause: PartitionContext.reserve books it on the application and the node, then on the queue, then on the partition, each under another lock and after it last checked that they exist. A removal in between cleans up only what is booked so far.
root-cause: The cycle books its choice in steps, and a removal can come between them
function: PartitionContext.reserve
harm: lost-capacity
affects: v1.6.0 to v1.9.0
shows:
  - 'counters: queue reservation count too high, in a race of cycle and remove-app'
steps:
  - {op: add-node, node: n1, capacity: {memory: 4}}
  - {op: add-app, app: job, queue: root.a}
  - {op: recover, app: job, key: k1, size: {memory: 4}, node: n1}
  - {op: ask, app: job, key: k2, size: {memory: 1}, required-node: n1}
  - {op: add-node, node: n2, capacity: {memory: 4}}
  - {op: pause, goroutine: cycle, function: Queue.Reserve}
  - {op: schedule}
  - {op: remove-app, app: job}
  - {op: resume}
