format: 1
shows:
  - 'no-crash: deadlock in cache.(*Task).shouldAppRelease < cache.(*Task).releaseAllocation, in a race of dispatcher and loop and delete-pod'
steps:
  - {op: add-pod, key: p1, size: {memory: 1}, app: job, queue: root.a}
  - {op: schedule, cycles: 2}
  - {op: pause, goroutine: loop, function: Task.handle}
  - {op: tick}
  - {op: pause, goroutine: dispatcher, function: Task.shouldAppRelease}
  - {op: delete-pod, key: p1}
  - {op: resume}
