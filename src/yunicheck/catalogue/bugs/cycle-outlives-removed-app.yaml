format: 1
title: The cycle finishes its work for an application that was removed meanwhile
cause: PartitionContext.removeApplication cleans up what is booked at that moment, and the cycle's later bookings for the application, such as the queue's reservation count, stay.
affects: v1.6.0 to v1.9.0
shim: true
shows:
  - 'counters: queue reservation count too high, in a race of cycle and remove-app'
  - '*, in a race of cycle and remove-app'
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
